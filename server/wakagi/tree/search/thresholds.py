"""Candidate thresholds. The threshold used is the threshold printed."""

import numpy as np

from wakagi.tree.arrays import Floats

_FIRST_DIGITS = 6
# Up to here a float holds the digits, and the power of ten, exactly.
_EXACT_DIGITS, _EXACT_POWER = 14, 22
_TENS = np.array([float(10**power) for power in range(_EXACT_POWER + 1)])


def midpoints(below: Floats, above: Floats, steps: Floats | float = 0.0) -> Floats:
    """The threshold halfway between each pair of neighbouring values."""
    return round_thresholds(below / 2 + above / 2, below, above, steps)


def round_thresholds(points: Floats, below: Floats, above: Floats, steps: Floats | float) -> Floats:
    """Each point rounded up to a multiple of its variable's step, or shortened if that step is 0."""
    thresholds = _shorten(points, below, above)
    if np.count_nonzero(steps):
        multiples = np.ceil(points / np.where(steps, steps, 1)) * steps + 0.0  # never -0.0
        return np.where(steps, multiples, thresholds)
    return thresholds


def _shorten(points: Floats, below: Floats, above: Floats) -> Floats:
    """Rounds to six significant digits, or as many more as stay strictly between the neighbours."""
    size = np.abs(points)
    places = _FIRST_DIGITS - 1 - np.floor(np.log10(size + (size == 0))).astype(np.intp)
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
    return above + 0.0  # never -0.0
