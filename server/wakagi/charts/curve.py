"""Gain curves over their data, thinned to the chart's own resolution."""

from dataclasses import dataclass

import numpy as np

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
    """A chart of each curve, which must have a cut; no line without `top_gain`. `target` is by table row."""
    scales = [x_scale(curve.values, right) for curve in curves]
    places = [scale.whole(curve.values) for scale, curve in zip(scales, curves, strict=True)]
    if top_gain is None:
        gain, lines, top = Scale(0, 1, 18, 12), [""] * len(curves), 36
    else:
        baseline = 78 if target.dtype.kind == "f" else 112
        gain, top = Scale(0, top_gain, baseline, 12), baseline + 16
        lines = [_step_line(xs, curve.gains, gain) for xs, curve in zip(places, curves, strict=True)]
    rows = np.concatenate([curve.rows for curve in curves])
    under = strips(np.concatenate(places), rows, target.take(rows), list(map(len, places)), top, FLOOR)
    return [CurveChart(x, gain, line, strip) for x, line, strip in zip(scales, lines, under, strict=True)]


def _step_line(xs: Ints, gains: Floats, scale: Scale) -> str:
    """The path of a gain curve: at each x its highest gain, then the gain of the gap that follows."""
    lasts = np.append((xs[1:] != xs[:-1]).nonzero()[0], len(xs) - 1)
    levels = np.array([np.maximum.reduceat(gains, np.append(0, lasts[:-1] + 1)), gains.take(lasts)])
    steps = zip(xs.take(lasts).tolist(), *scale.whole(levels.clip(0, scale.most)).tolist(), strict=True)
    line = "".join([f"H{x}V{gap}" if peak == gap else f"H{x}V{peak}V{gap}" for x, peak, gap in steps])
    # No gap follows the last value, so the line ends at zero, as it begins.
    return f"M{LEFT} {scale.start}{line}"
