"""The impurity of class counts, and the gain of a split."""

from operator import mul

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.rules import TIE, Criterion


def class_impurity(counts: Array, criterion: Criterion, rows: Ints | None = None) -> Floats:
    """The impurity of each row of class counts. `rows` saves adding them up."""
    rows = counts.sum(axis=-1) if rows is None else rows
    impurity: Floats
    if criterion == "gini":
        pairs = np.square(rows, dtype=np.int64)
        impurity = (pairs - np.vecdot(counts, counts, dtype=np.int64)) / pairs
    elif criterion == "error":
        impurity = (rows - counts.max(axis=-1)) / rows
    else:
        impurity = (counts * np.log2(rows[..., None] / np.maximum(counts, 1))).sum(axis=-1) / rows
    return impurity


def gain_of(impurity: float, child_rows: list[int], child_impurities: list[float]) -> float:
    """The parent's impurity less its children's, weighted by their rows; rounding noise gives 0."""
    left_over = sum(map(mul, child_rows, child_impurities))
    gain = impurity - left_over / max(sum(child_rows), 1)
    return gain if gain > TIE * impurity else 0.0
