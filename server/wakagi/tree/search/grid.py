"""The grid of candidate thresholds, worked out exactly from the decimal forms of a node's least and most."""

import math
from bisect import bisect_right
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

import numpy as np

from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.search.context import CumulativeSums, SearchContext
from wakagi.tree.search.thresholds import round_thresholds

GRID_STEPS = 24
_STEPS = range(1, GRID_STEPS + 1)
# Floats settle on which side of a point a value lies, unless it is within this share of a step.
_TOUCHING = 1e-6
# That holds for a range that is at least this share of its values, and not near the limits of a float.
_NARROWEST, _TINY, _HUGE = 1e-7, 1e-290, 1e290


def _decimal_ratio(value: float) -> tuple[int, int]:
    return Decimal(repr(value)).as_integer_ratio()


def _grid(least: float, most: float) -> Callable[[int], float]:
    """A function from a step to the least float whose decimal form is not below that exact point."""
    (low, low_scale), (high, high_scale) = _decimal_ratio(least), _decimal_ratio(most)
    low, high, scale = low * high_scale, high * low_scale, low_scale * high_scale * GRID_STEPS

    def point_at(step: int) -> float:
        exact = low * (GRID_STEPS - step) + high * step
        point = exact / scale
        printed, printed_scale = _decimal_ratio(point)
        return point if printed * scale >= exact * printed_scale else math.nextafter(point, math.inf)

    return point_at


@lru_cache(maxsize=4096)
def grid_points(least: float, most: float) -> tuple[float, ...]:
    return tuple(map(_grid(least, most), _STEPS))


def grid_thresholds(least: Floats, most: Floats, below: Floats, above: Floats, steps: Floats) -> Floats:
    """For each range, its lowest grid point between the two neighbouring values."""
    grids = map(_grid, least.tolist(), most.tolist())
    points = [
        point_at(_STEPS[bisect_right(_STEPS, value, key=point_at)])
        for point_at, value in zip(grids, below.tolist(), strict=True)
    ]
    return round_thresholds(np.array(points), below, above, steps)


def grid_cuts(context: SearchContext, cumulative: CumulativeSums) -> Ints:
    """The flat indexes of the positions that have a grid point between them and the next."""
    data, frontier = context.data, context.frontier
    cells = frontier.rows.take(cumulative.positions)
    offsets = cumulative.columns * data.rows
    cells += offsets if offsets.shape[1] == 1 else frontier.spread(offsets)
    values = data.values.take(cells)
    feature_starts = np.arange(0, values.size, context.size)[:, None]
    firsts, lasts = feature_starts + frontier.starts, feature_starts + context.last_filled(cumulative)
    least, most = values.take(firsts), values.take(lasts)
    usable = (least < most) & ~data.is_category[cumulative.columns]

    with np.errstate(all="ignore"):
        width, size = most - least, np.maximum(-least, most)
        unsure = (width < size * _NARROWEST) | (size < _TINY) | (size > _HUGE)
        steps = values - frontier.spread(least)
        steps *= frontier.spread(GRID_STEPS / width)
        steps += _TOUCHING
        # How many points each value has reached.
        reached = np.floor(steps).ravel()
        touching = (steps.ravel() - reached < 2 * _TOUCHING).nonzero()[0]
    pairs, touched = firsts.ravel().searchsorted(touching, "right") - 1, values.take(touching)
    unsure.ravel()[pairs[(touched != least.take(pairs)) & (touched != most.take(pairs))]] = True
    unsure &= usable
    for first, last in zip(firsts[unsure].tolist(), lasts[unsure].tolist(), strict=True):
        part = values.ravel()[first : last + 1]
        points = np.array(grid_points(float(part[0]), float(part[-1])))
        reached[first : last + 1] = points.searchsorted(part, "right")
    return (reached[1:] > reached[:-1]).nonzero()[0]
