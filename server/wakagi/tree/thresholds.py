"""Candidate thresholds. The threshold used is the threshold printed."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from wakagi.tree.arrays import Floats, Ints

GRID_STEPS = 24
_FIRST_DIGITS = 6
# Up to here a float holds the digits, and the power of ten, exactly.
_EXACT_DIGITS, _EXACT_POWER = 14, 22
_TENS = np.array([float(10**power) for power in range(_EXACT_POWER + 1)])


def midpoints(below: Floats, above: Floats) -> Floats:
    return shorten(below / 2 + above / 2, below, above)


def shorten(points: Floats, below: Floats, above: Floats) -> Floats:
    """Rounds to six significant digits, or as many more as stay strictly between the neighbours."""
    size = np.abs(points)
    places = _FIRST_DIGITS - 1 - np.floor(np.log10(size + (size == 0))).astype(np.int64)
    up, down = _TENS.take(places, mode="clip"), _TENS.take(-places, mode="clip")
    # The nudge makes a decimal half round away from zero, as it does by hand, whichever way its float fell.
    rounded = np.floor(size * up / down * (1 + 2e-15) + 0.5) * down / up
    short: Floats = np.copysign(rounded, points) + 0.0
    outside = (short <= below) | (np.maximum(short, points) >= above)
    unsettled = (outside | (np.abs(places) > _EXACT_POWER)).nonzero()[0]
    if len(unsettled):
        cases = zip(*(part[unsettled].tolist() for part in (points, below, above)), strict=True)
        short[unsettled] = [_shorten_one(*case) for case in cases]
    return short


def _shorten_one(point: float, below: float, above: float) -> float:
    if point < above:
        for digits in range(_FIRST_DIGITS, 18):
            nudged = point * (1 + 5e-16) if digits <= _EXACT_DIGITS else point
            short = float(f"{nudged:.{digits}g}")
            if below < short < above:
                return short
    return above


@lru_cache(maxsize=4096)
def grid_points(least: float, most: float) -> tuple[float, ...]:
    """For each exact grid point, the least float whose decimal form is not below it."""
    start = Fraction(repr(least))
    step = (Fraction(repr(most)) - start) / GRID_STEPS
    points = []
    for index in range(1, GRID_STEPS + 1):
        exact = start + index * step
        point = float(exact)
        points.append(point if Fraction(repr(point)) >= exact else math.nextafter(point, math.inf))
    return tuple(points)


def grid_ranks(distinct: Floats, least: Floats, most: Floats) -> Ints:
    """For each range and grid point, how many of the distinct values lie below the point."""
    shares = np.arange(1, GRID_STEPS + 1) / GRID_STEPS
    points = least[:, None] * (1 - shares) + most[:, None] * shares
    slack = 1e-15 * np.maximum(np.abs(least), np.abs(most))[:, None]
    ranks = distinct.searchsorted(points - slack)
    ranks[:, -1] = distinct.searchsorted(most)
    # Floats settle every point but those that all but touch a value.
    touching = distinct.take(ranks[:, :-1], mode="clip") <= points[:, :-1] + slack
    for index in (touching.any(axis=1) & (least < most)).nonzero()[0].tolist():
        ranks[index] = distinct.searchsorted(grid_points(float(least[index]), float(most[index])))
    return ranks


def grid_thresholds(least: Floats, most: Floats, below: Floats, above: Floats) -> Floats:
    """For each range, its lowest grid point between the two neighbouring values."""
    points = [
        next(point for point in grid_points(low, high) if point > value)
        for low, high, value in zip(least.tolist(), most.tolist(), below.tolist(), strict=True)
    ]
    return shorten(np.array(points), below, above)
