"""Array types, and the few segment operations that the package shares."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
# Gives each row or candidate its node's value.
Spread: TypeAlias = Callable[[Array], Array]

# Temporaries of about this many elements stay in the processor's cache, yet repay the cost of each call.
BLOCK = 131_072

# Where indexes are sure to be in range, `take` is given a mode, which spares it a check and a buffer.

# Freeing one large block teaches glibc to keep such temporaries instead of mapping fresh pages for each.
np.empty(30 << 20, np.uint8)
# To broadcast over rows shorter than half its buffer, numpy copies them, which takes longer than the sums.
np.setbufsize(1024)


def filled(size: int, value: float) -> Array:
    """np.full, at a third of its fixed cost."""
    array: Array = np.empty(size, type(value))
    array.fill(value)
    return array


def starts_of(sizes: Ints) -> Ints:
    """Where each segment begins when segments of these sizes lie end to end."""
    return np.add.accumulate(sizes) - sizes


def blocks(lanes: int, width: int) -> list[slice]:
    step = max(1, BLOCK // max(width, 1))
    if step >= lanes > 0:
        return [slice(0, lanes)]
    return [slice(first, min(first + step, lanes)) for first in range(0, lanes, step)]
