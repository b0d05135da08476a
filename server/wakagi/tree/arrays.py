"""Array types, and the few segment operations that the package shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

# Temporaries of about this many elements stay in the processor's cache.
BLOCK = 65_536

# Freeing one large block teaches glibc to keep such temporaries instead of mapping fresh pages for each.
np.empty(30 << 20, np.uint8)


def starts_of(sizes: Ints) -> Ints:
    """Where each segment begins when segments of these sizes lie end to end."""
    return sizes.cumsum() - sizes


def blocks(lanes: int, width: int) -> list[slice]:
    step = max(1, BLOCK // max(width, 1))
    return [slice(first, min(first + step, lanes)) for first in range(0, lanes, step)]
