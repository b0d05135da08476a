"""Gain curves over their data, thinned to the chart's own resolution. A node's are drawn in one pass."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from wakagi.charts.paths import ACROSS, DOWN, spell
from wakagi.charts.scales import Scale
from wakagi.charts.strips import Strip, strips
from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.node_search import Curve

LEFT, RIGHT = 72, 576
FLOOR = 202


@dataclass(slots=True)
class CurveChart:
    x: Scale
    gain: Scale
    line: str
    strip: Strip


def x_scale(values: Floats, right: int = RIGHT) -> Scale:
    return Scale(values.item(0), values.item(-1), LEFT, right)


def curve_charts(
    curves: list[Curve], target: Array, top_gain: float | None, right: int = RIGHT
) -> list[CurveChart]:
    """Each curve must have a cut. `target` is by row of the table. With no `top_gain`, no line is drawn."""
    scales = [x_scale(curve.values, right) for curve in curves]
    sizes = [len(curve.rows) for curve in curves]
    places = [scale(curve.values) for scale, curve in zip(scales, curves, strict=True)]
    xs = np.rint(np.concatenate(places)).astype(np.int64)
    rows = np.concatenate([curve.rows for curve in curves])
    if top_gain is None:
        gain, lines, top = Scale(0, 1, 18, 12), [""] * len(curves), 36
    else:
        baseline = 78 if target.dtype.kind == "f" else 112
        gain, top = Scale(0, top_gain, baseline, 12), baseline + 16
        lines = _step_lines(xs, np.concatenate([curve.gains for curve in curves]), sizes, gain)
    drawn = zip(scales, lines, strips(xs, rows, target.take(rows), sizes, top, FLOOR), strict=True)
    return [CurveChart(x, gain, line, strip) for x, line, strip in drawn]


def _step_lines(xs: Ints, gains: Floats, sizes: list[int], scale: Scale) -> list[str]:
    """Within one unit of width the highest gain is drawn; from there on, the gain of the gap that follows."""
    is_edge = np.ones(len(xs) + 1, bool)
    np.not_equal(xs[1:], xs[:-1], out=is_edge[1:-1])
    edges = is_edge.nonzero()[0]
    firsts = edges[:-1]
    levels = np.concatenate([np.maximum.reduceat(gains, firsts), gains.take(edges[1:] - 1)])
    heights = scale.whole(np.minimum(np.maximum(levels, 0), scale.most))
    peaks, gaps = heights[: len(firsts)], heights[len(firsts) :]
    ends = edges.searchsorted(list(accumulate(sizes, initial=0))).tolist()
    steps = [ACROSS.take(xs.take(firsts)), DOWN.take(peaks) * (peaks != gaps), DOWN.take(gaps)]
    lines = spell(steps, [stop - start for start, stop in pairwise(ends)])
    # No gap follows the last value, so each line ends at zero, as it begins.
    return [f"M{LEFT} {scale.start}{line}" for line in lines]
