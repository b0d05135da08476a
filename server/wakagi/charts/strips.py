"""Strip plots of rows, drawn under a curve or inside a node."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from wakagi.charts import marks
from wakagi.charts.scales import Scale
from wakagi.tree.arrays import Array, Floats, Ints

MOST_DOTS = 400
_MOST_LINES = 6
_BIN = 6


@dataclass(slots=True)
class Strip:
    classes: list[tuple[str, str]]  # a colour and a path for each
    specks: str = ""
    target: Scale | None = None  # for regression


def strips(
    xs: Ints, rows: Ints, target: Array, sizes: list[int], top: int, bottom: int, most_dots: int = MOST_DOTS
) -> list[Strip]:
    """Each class on a line of its own, as dots or, when they are many, as a histogram.

    The arrays hold the strips end to end, `sizes` rows for each.
    """
    if not len(xs):
        return [Strip([]) for _ in sizes]
    parts = [slice(*edges) for edges in pairwise(accumulate(sizes, initial=0))]
    if target.dtype.kind == "f":
        return [_scatter(xs[part], target[part], top, bottom) for part in parts]
    labels = np.bincount(target).nonzero()[0].tolist()
    height = (bottom - top) / min(len(labels), _MOST_LINES)
    if max(sizes) > most_dots and len(labels) <= _MOST_LINES:
        return [_histograms(xs[part], target[part], labels, top, height) for part in parts]
    stride = -(-max(sizes) // most_dots)
    lines = np.searchsorted(labels, target[::stride]) % _MOST_LINES
    # A row's height within its line is fixed by its number, so the dots never jump about.
    jitter = (rows[::stride] * 40503 & 0xFFFF) * (max(height - 11, 0) / 0x10000)
    xs, ys, target = xs[::stride], (lines * height + jitter + (top + 5)).astype(np.intp), target[::stride]
    parts = [slice(-(-part.start // stride), -(-part.stop // stride)) for part in parts]
    return [Strip(marks.clouds(xs[part], ys[part], target[part])) for part in parts]


def _scatter(xs: Ints, target: Floats, top: int, bottom: int) -> Strip:
    y = Scale(float(target.min()), float(target.max()), bottom - 4, top)
    return Strip([], marks.specks(xs, y.whole(target), 7), y)


def _histograms(xs: Ints, target: Ints, labels: list[int], top: int, height: float) -> Strip:
    left = int(xs.min())
    bins = (int(xs.max()) - left) // _BIN + 1
    counts = np.bincount(target * bins + (xs - left) // _BIN, minlength=(labels[-1] + 1) * bins)
    heights = counts.reshape(-1, bins) * ((height - 1) / counts.max())
    return Strip(
        [
            (marks.colour(label), marks.histogram(heights[label], left - 3, _BIN, round(top + height * line)))
            for line, label in enumerate(labels, 1)
        ]
    )
