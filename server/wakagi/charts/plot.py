"""A pair of axes, and lines drawn on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wakagi.charts import clock, marks
from wakagi.charts.figures import percent, whole
from wakagi.charts.scales import Scale, multiples, round_step
from wakagi.table.kinds.cells import Cells
from wakagi.tree.arrays import Array

LEFT = 130  # the usual margin for the upward axis and its name
BOTTOM = 96  # and for the axis across

Ticks = list[tuple[int, str]]  # a label across may have several lines


@dataclass(frozen=True, slots=True)
class Plot:
    """In half-pixels, as the gain charts are, so that whole numbers draw smoothly."""

    x: Scale
    y: Scale
    x_ticks: Ticks
    y_ticks: Ticks
    width: int
    height: int

    def line(self, xs: Array | Sequence[float], ys: Array | Sequence[float], pattern: str = " %d %d") -> str:
        points = marks.repeat(
            pattern, self.x.whole(np.asarray(xs, float)), self.y.whole(np.asarray(ys, float))
        )
        return "M" + points if pattern.startswith(" ") and points else points

    def without_y_ticks(self) -> "Plot":
        return replace(self, y_ticks=[])

    def points(self, xs: Array | Sequence[float], ys: Array | Sequence[float]) -> str:
        return self.line(xs, ys, "M%d %dh0")


def padded(least: float, most: float, share: float = 0.05) -> tuple[float, float]:
    margin = (most / 2 - least / 2) * 2 * share or abs(most) * share or 1
    return max(least - margin, -1.79e308), min(most + margin, 1.79e308)


def frame(
    across: tuple[float, float],
    up: tuple[float, float],
    width: int = 1100,
    height: int = 720,
    *,
    cells: tuple[Cells | None, Cells | None] = (None, None),
    left: int = LEFT,
    bottom: int = BOTTOM,
) -> Plot:
    """`cells` are those that each axis measures, in whose form it is labelled."""
    x, y = Scale(*across, left, width - 24), Scale(*up, height - bottom, 20)
    return Plot(
        x, y, clock.ticks(x, cells[0], width // 130), clock.ticks(y, cells[1], height // 110), width, height
    )


def score_plot(
    counts: Sequence[int],
    scores: Sequence[float],
    *,
    shares: bool,
    target: Cells | None = None,
    width: int = 1100,
    height: int = 560,
) -> Plot:
    """Scores against a count, such as depth: percentages if `shares`, or else errors in the `target`."""
    low, high = padded(min(scores), max(scores), 0.08)
    plot = frame(padded(min(counts), max(counts), 0.03), (low, high), width, height, cells=(None, target))
    step = max(1, int(round_step((max(counts) - min(counts)) / (width // 84))))
    x_ticks = [
        (round(plot.x(count)), whole(count))
        for count in range(-(-min(counts) // step) * step, max(counts) + 1, step)
    ]
    if shares:
        y_ticks = _share_ticks(plot.y, height // 110)
    else:
        y_ticks = [(at, label) for at, label in plot.y_ticks if low >= 0 or at <= round(plot.y(0))]
    return Plot(plot.x, plot.y, x_ticks, y_ticks, plot.width, plot.height)


def rate_plot() -> Plot:
    """One rate against another, each from 0% to 100%."""
    x, y = Scale(0, 1, LEFT + 10, 640), Scale(0, 1, 440, 20)
    return Plot(x, y, _share_ticks(x, 2), _share_ticks(y, 2), 700, 440 + BOTTOM)


def _share_ticks(scale: Scale, most_count: int) -> Ticks:
    step = max(round_step((scale.most - scale.least) / most_count), 0.001)
    shares = (round(index * step, 3) for index in multiples(max(scale.least, 0), min(scale.most, 1), step))
    return [(round(scale(share)), percent(share)) for share in shares]
