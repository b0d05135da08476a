"""What is known of a node before it is split: its size, impurity and prediction."""

from dataclasses import dataclass
from operator import mul

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.rules import TIE, Criterion


def class_impurity(counts: Array, criterion: Criterion, rows: Ints | None = None) -> Floats:
    """The impurity of each row of class counts. `rows` saves adding them up."""
    rows = counts.sum(axis=-1) if rows is None else rows
    impurity: Floats
    if criterion == "gini":
        pairs = rows * rows
        impurity = (pairs - np.vecdot(counts, counts)) / pairs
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


@dataclass(slots=True, eq=False)
class Summary:
    """One entry for each node."""

    rows: Ints
    impurity: Floats
    prediction: Array  # a class index, or the mean
    counts: Ints  # nodes × classes; no classes for regression

    def select(self, nodes: Ints) -> "Summary":
        parts: tuple[Array, ...] = (self.rows, self.impurity, self.prediction, self.counts)
        return Summary(*(part.take(nodes, axis=0) for part in parts))


def summarise(data: Dataset, frontier: Frontier, criterion: Criterion) -> Summary:
    target = data.target.take(frontier.rows)
    weights, starts, node_count = frontier.weights, frontier.starts, len(frontier.sizes)
    rows = frontier.sizes if weights is None else np.add.reduceat(weights, starts)
    if data.class_count is not None:
        size = node_count * data.class_count
        if node_count > 1:
            target += frontier.spread(np.arange(0, size, data.class_count))
        if weights is None:
            counts = np.bincount(target, minlength=size)
        else:
            # bincount would add the weights as floats, which takes twice as long.
            counts = np.zeros(size, np.int64)
            np.add.at(counts, target, weights)
        counts = counts.reshape(node_count, data.class_count)
        impurity = class_impurity(counts, criterion, rows)
        return Summary(rows, impurity, counts.argmax(1), counts)

    def mean_of(values: Floats) -> Floats:
        total: Floats = np.add.reduceat(values if weights is None else values * weights, starts)
        return total / rows

    # Measuring from the node's least value keeps a constant exact and a large offset harmless.
    least = np.minimum.reduceat(target, starts)
    above = target - frontier.spread(least)
    mean = mean_of(above)
    variance = mean_of(np.square(above - frontier.spread(mean)))
    return Summary(rows, variance, least + mean, np.empty((node_count, 0), np.int64))
