"""Array types, and the few array operations that the package shares."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Indexes, sizes and counts. They have 32 bits in a browser, so a product of two may overflow.
Ints: TypeAlias = NDArray[np.intp]
# Keys and sums that need 64 bits on every machine. Never used as indexes.
Int64s: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
# Turns a value for each node into a value for each of its rows or candidates.
Spread: TypeAlias = Callable[[Array], Array]

# Temporaries of about this many elements stay in the processor's cache, yet repay the cost of each call.
BLOCK = 131_072


def pack_keys(high: Ints, low: Ints) -> Int64s:
    """One key for each pair of indexes, which sorts by `high` and then by `low`."""
    return high.astype(np.int64) << 32 | low


def unpack_keys(keys: Int64s) -> tuple[Ints, Ints]:
    return (keys >> 32).astype(np.intp), (keys & 0xFFFFFFFF).astype(np.intp)


def starts_of(sizes: Ints) -> Ints:
    """Where each segment begins when segments of these sizes lie end to end."""
    return np.add.accumulate(sizes) - sizes


def evenly(count: int, most: int) -> slice:
    """A slice that takes up to `most` of `count` items, evenly spaced from the first."""
    return slice(None, None, max(1, math.ceil(count / most)))


def blocks(count: int, width: int) -> list[slice]:
    """Slices that divide a count × width array into parts of about BLOCK elements."""
    step = max(1, BLOCK // max(width, 1))
    return [slice(first, min(first + step, count)) for first in range(0, count, step)]
