"""A gain curve over its data, thinned to the chart's own resolution."""

from dataclasses import dataclass

import numpy as np

from wakagi.charts import marks
from wakagi.charts.scales import Scale
from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.offers import Curve

LEFT, RIGHT = 72, 576
FLOOR = 202
MOST_DOTS = 400
_MOST_LANES = 6


@dataclass(frozen=True, slots=True)
class Strip:
    """The rows themselves, under a curve or inside a node."""

    dots: list[tuple[str, str]]
    hills: list[tuple[str, str]]
    specks: str = ""
    target: Scale | None = None  # for regression


@dataclass(frozen=True, slots=True)
class CurveChart:
    x: Scale
    gain: Scale
    line: str
    strip: Strip


def x_scale(values: Floats, right: int = RIGHT) -> Scale:
    return Scale(float(values[0]), float(values[-1]), LEFT, right)


def curve_chart(curve: Curve, target: Array, top_gain: float | None, right: int = RIGHT) -> CurveChart:
    """`target` holds each row's class or number. With no `top_gain`, only the rows are drawn."""
    if top_gain is None:
        x = x_scale(curve.values, right)
        return CurveChart(
            x, Scale(0, 1, 18, 12), "", strip(x.whole(curve.values), curve.rows, target, 36, FLOOR)
        )
    baseline = 78 if target.dtype.kind == "f" else 112
    x, gain = x_scale(curve.values, right), Scale(0, top_gain, baseline, 12)
    xs = x.whole(curve.values)
    return CurveChart(
        x, gain, _step_line(xs, curve.gains, gain), strip(xs, curve.rows, target, baseline + 16, FLOOR)
    )


def _step_line(xs: Ints, gains: Floats, scale: Scale) -> str:
    """Within one unit of width the highest gain is drawn; from there on, the gain of the gap that follows."""
    lasts = (xs[1:] != xs[:-1]).nonzero()[0]
    if not len(lasts):
        return f"M{LEFT} {scale.start}H{xs[-1]}"
    firsts = np.concatenate([[0], lasts + 1])
    peaks = scale.whole(np.maximum(np.maximum.reduceat(gains, firsts), 0))
    gaps = scale.whole(np.maximum(gains[lasts], 0))
    start = f"M{LEFT} {gaps[0]}"
    if (peaks[:-1] == gaps).all() and peaks[-1] == scale.start:
        return start + marks.repeat("V%dH%d", gaps, xs[firsts[1:]])
    return start + marks.repeat("V%dV%dH%d", peaks[:-1], gaps, xs[firsts[1:]]) + f"V{peaks[-1]}"


def strip(xs: Ints, rows: Ints, target: Array, top: int, bottom: int, most_dots: int = MOST_DOTS) -> Strip:
    """Each class on a line of its own, as dots or, when they are many, as a histogram."""
    if not len(xs):
        return Strip([], [])
    if target.dtype.kind == "f":
        y = Scale(float(target.min()), float(target.max()), bottom - 4, top)
        return Strip([], [], marks.specks(xs, y.whole(target), 7), y)
    present = np.bincount(target) > 0
    lane_count = min(int(np.count_nonzero(present)), _MOST_LANES)
    lanes = (present.cumsum() - 1) % lane_count
    height = (bottom - top) / lane_count
    if len(xs) > most_dots and np.count_nonzero(present) <= _MOST_LANES:
        step, left = 6, int(xs.min())
        bins = (int(xs.max()) - left) // step + 1
        counts = np.bincount(target * bins + (xs - left) // step, minlength=len(present) * bins).reshape(
            -1, bins
        )
        heights = counts * ((height - 1) / counts.max())
        hills = [
            (
                marks.colour(label),
                marks.histogram(heights[label], left - 3, step, round(top + height * (lane + 1))),
            )
            for lane, label in enumerate(present.nonzero()[0].tolist())
        ]
        return Strip([], hills)
    every = slice(None, None, -(-len(xs) // most_dots))
    # A row's height within its line is fixed by its number, so the dots never jump about.
    jitter = rows[every] * 0.618034 % 1 * max(height - 11, 0)
    ys = top + 5 + lanes[target[every]] * height + jitter
    return Strip(marks.clouds(xs[every], ys.astype(np.int64), target[every]), [])
