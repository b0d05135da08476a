"""Gain curves over their data, thinned to the chart's own resolution."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wakagi.charts import marks
from wakagi.charts.scales import Scale
from wakagi.charts.strips import Strip, piles, strips
from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.node_search import Curve

LEFT, RIGHT, WIDE_RIGHT = 72, 576, 756
FLOOR = 202
# The size of the small curve that stands for a variable on one line.
SPARK_WIDTH, SPARK_HEIGHT = 120, 20
_SPARK_STEP = 2


@dataclass(slots=True)
class CurveChart:
    x: Scale
    gain: Scale
    line: str
    strip: Strip
    bars: Sequence[tuple[int, float]] = ()  # an ordered variable's thresholds, with their gains

    def bar(self, threshold: float, gain: float) -> str:
        """The path of one cut's gain, which shows even when that is zero."""
        half = max(1, min(8, round((self.x(1) - self.x(0)) / 4)))
        top = min(round(self.gain(min(gain, self.gain.most))), self.gain.start - 1)
        return f"M{round(self.x(threshold)) - half} {self.gain.start}V{top}h{2 * half}V{self.gain.start}z"


def x_scale(values: Floats, right: int = RIGHT, *, is_ordered: bool = False) -> Scale:
    """Level k fills the axis from k to k + 1, so that threshold k stands between two levels."""
    return Scale(values.item(0), values.item(-1) + is_ordered, LEFT, right)


def _gain_scale(target: Array, top_gain: float | None) -> tuple[Scale, int]:
    """The gain axis, and the y at which the data begins."""
    if top_gain is None:
        return Scale(0, 1, 18, 12), 36
    baseline = 78 if target.dtype.kind == "f" else 112
    return Scale(0, top_gain, baseline, 12), baseline + 16


def curve_charts(
    curves: list[Curve], target: Array, top_gain: float | None, right: int = RIGHT
) -> list[CurveChart]:
    """A chart of each curve, which must have a cut; no line without `top_gain`. `target` is by table row."""
    if not curves:
        return []
    scales = [x_scale(curve.values, right) for curve in curves]
    places = [scale.whole(curve.values) for scale, curve in zip(scales, curves, strict=True)]
    gain, top = _gain_scale(target, top_gain)
    lines = [
        "" if top_gain is None else _step_line(xs, curve.gains, gain)
        for xs, curve in zip(places, curves, strict=True)
    ]
    rows = np.concatenate([curve.rows for curve in curves])
    under = strips(np.concatenate(places), rows, target.take(rows), list(map(len, places)), top, FLOOR)
    return [CurveChart(x, gain, line, strip) for x, line, strip in zip(scales, lines, under, strict=True)]


def level_chart(curve: Curve, target: Array, top_gain: float | None, right: int = RIGHT) -> CurveChart:
    """An ordered variable: a bar between each two levels, over each level's pile of rows."""
    x = x_scale(curve.values, right, is_ordered=True)
    gain, top = _gain_scale(target, top_gain)
    chart = CurveChart(x, gain, "", piles(x, curve.values, curve.rows, target.take(curve.rows), top, FLOOR))
    if top_gain is not None:
        thresholds = np.arange(int(x.least) + 1, int(x.most))
        gains = curve.gains.take(curve.values.searchsorted(thresholds) - 1)
        chart.bars = [bar for bar in zip(thresholds.tolist(), gains.tolist(), strict=True) if bar[1] > -1e-9]
        chart.line = "".join(chart.bar(*bar) for bar in chart.bars)
    return chart


def spark(curve: Curve, top_gain: float) -> str:
    """The path of a small curve. Each step has the highest gain of the cuts that it covers."""
    scale = Scale(curve.values.item(0), curve.values.item(-1), 0, SPARK_WIDTH)
    edges = scale.value_at(np.arange(0, SPARK_WIDTH, _SPARK_STEP))
    firsts = (curve.values.searchsorted(edges, "right") - 1).clip(0)
    return _spark_line(np.maximum.reduceat(curve.gains, firsts), top_gain)


def flat_spark(gain: float, top_gain: float) -> str:
    """Categories have no order to draw a curve along."""
    return _spark_line(np.array([gain]), top_gain)


def _spark_line(gains: Floats, top_gain: float) -> str:
    ys = Scale(0, top_gain, SPARK_HEIGHT, 0).whole(gains.clip(0, top_gain))
    starts = np.append(0, (ys[1:] != ys[:-1]).nonzero()[0] + 1)
    steps = marks.repeat("H%dV%d", starts * _SPARK_STEP, ys.take(starts))
    return f"M0 {SPARK_HEIGHT}{steps}H{SPARK_WIDTH}V{SPARK_HEIGHT}"


def _step_line(xs: Ints, gains: Floats, scale: Scale) -> str:
    """The path of a gain curve: at each x its highest gain, then the gain of the gap that follows."""
    lasts = np.append((xs[1:] != xs[:-1]).nonzero()[0], len(xs) - 1)
    levels = np.array([np.maximum.reduceat(gains, np.append(0, lasts[:-1] + 1)), gains.take(lasts)])
    steps = zip(xs.take(lasts).tolist(), *scale.whole(levels.clip(0, scale.most)).tolist(), strict=True)
    line = "".join([f"H{x}V{gap}" if peak == gap else f"H{x}V{peak}V{gap}" for x, peak, gap in steps])
    # No gap follows the last value, so the line ends at zero, as it begins.
    return f"M{LEFT} {scale.start}{line}"
