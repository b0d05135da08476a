"""One bar for each category of a variable: its classes, or the mean of its targets."""

from typing import NamedTuple

import numpy as np

from wakagi.charts import marks
from wakagi.charts.scales import Scale
from wakagi.table.texts import Rows
from wakagi.tree.data import Dataset


class CategoryBar(NamedTuple):
    name: str | None
    rows: int
    parts: list[tuple[str, int, int]]  # by class, or one as long as the mean
    mean: float | None


def category_bars(data: Dataset, rows: Rows, column: str, most: int) -> tuple[dict[int, CategoryBar], int]:
    """The bars of the `most` largest categories among the rows, by code, and how many others there are."""
    at = data.index[column]
    codes, target = data.values[at].take(rows).astype(np.intp), data.target.take(rows)
    sizes, means = np.bincount(codes), Scale(float(target.min()), float(target.max()), 20, marks.BAR)
    names, present = list(data.variables[at].code_of), int(np.count_nonzero(sizes))
    bars = {}
    for code in (-sizes).argsort(kind="stable")[: min(present, most)].tolist():
        own = target[codes == code]
        mean = None if data.class_count else float(own.mean())
        parts = marks.bar(np.bincount(own).tolist()) if mean is None else [("plain", 0, round(means(mean)))]
        bars[code] = CategoryBar(names[code], len(own), parts, mean)
    return bars, present - len(bars)
