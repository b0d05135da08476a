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
_PITCH = 12  # from one piled mark to the next
_ZOOMS = (1.5, 1.2, 1, 0.75)


@dataclass(slots=True)
class Strip:
    classes: list[tuple[str, str]]  # a colour and a path for each
    specks: str = ""
    target: Scale | None = None  # for regression
    zoom: float | None = None  # the scale of marks that are piled up
    places: tuple[Ints, Ints, Ints] | None = None  # rows, xs and ys, where rows are drawn one by one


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
        return [_scatter(xs[part], rows[part], target[part], top, bottom) for part in parts]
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
    return [
        Strip(
            marks.clouds(xs[part], ys[part], target[part]), places=(rows[::stride][part], xs[part], ys[part])
        )
        for part in parts
    ]


def piles(x: Scale, levels: Floats, rows: Ints, target: Array, top: int, bottom: int) -> Strip:
    """Each level's rows, class by class: a pile of marks or, when they are many, a stacked bar."""
    if target.dtype.kind == "f":
        return _scatter(x.whole(scattered(levels, rows)), rows, target, top, bottom)
    slots, classes, room = (levels - x.least).astype(np.intp), int(target.max()) + 1, 0.7 * (x(1) - x(0))
    counts = np.bincount(slots * classes + target, minlength=int(x.most - x.least) * classes)
    counts = counts.reshape(-1, classes)
    sizes, middles = counts.sum(axis=1), x(np.arange(x.least, x.most) + 0.5)
    for zoom in _ZOOMS:
        across = -(-int(sizes.max()) // int((bottom - top) / zoom / _PITCH))
        if across * _PITCH * zoom <= room:
            order = np.lexsort((target, slots))
            slots = slots[order]
            ups, places = np.divmod(np.arange(len(slots)) - (sizes.cumsum() - sizes)[slots], across)
            xs = middles[slots] / zoom + (places - (across - 1) / 2) * _PITCH
            xs, ys = np.rint([xs, bottom / zoom - (ups + 0.5) * _PITCH]).astype(np.intp)
            drawn = (rows[order], (xs * zoom).astype(np.intp), (ys * zoom).astype(np.intp))
            return Strip(marks.clouds(xs, ys, target[order]), zoom=zoom, places=drawn)
    tops = bottom - np.ceil(counts.cumsum(axis=1) * ((bottom - top) / sizes.max()))
    floors, width = np.column_stack([np.full(len(tops), bottom), tops]), max(1, round(min(room, 90)))
    bar = f"M%d %dh{width}V%dh-{width}z"
    return Strip(
        [
            (marks.colour(label), marks.repeat(bar, middles - width / 2, tops[:, label], floors[:, label]))
            for label in np.unique(target).tolist()
        ]
    )


def scattered(slots: Floats, rows: Ints) -> Floats:
    """A place for each row across its slot, which is one unit wide."""
    return slots + 0.2 + rows * 0.754878 % 1 * 0.6


def _scatter(xs: Ints, rows: Ints, target: Floats, top: int, bottom: int) -> Strip:
    y = Scale(float(target.min()), float(target.max()), bottom - 4, top)
    ys = y.whole(target)
    return Strip([], marks.specks(xs, ys, 7), y, places=(rows, xs, ys))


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
