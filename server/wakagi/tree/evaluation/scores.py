"""How well predictions meet the target."""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.fitted import Tree


@dataclass(frozen=True, slots=True)
class Score:
    rows: int
    loss: float  # the rows got wrong, or the summed squared error
    value: float  # accuracy, or RMSE
    r2: float | None = None


def losses(data: Dataset, rows: Ints, predictions: Array) -> Array:
    actual = data.target.take(rows)
    return actual != predictions if data.class_count else np.square(actual - predictions)


def value_of(data: Dataset, loss: float, rows: int) -> float:
    return (rows - loss) / rows if data.class_count else float(np.sqrt(max(loss, 0) / rows))


def score(data: Dataset, rows: Ints, predictions: Array) -> Score | None:
    if not len(rows):
        return None
    loss = float(losses(data, rows, predictions).sum())
    spread = 0.0 if data.class_count else float(data.target.take(rows).var()) * len(rows)
    return Score(len(rows), loss, value_of(data, loss, len(rows)), 1 - loss / spread if spread else None)


def confusion(data: Dataset, rows: Ints, predictions: Array) -> Ints:
    """[true class][predicted class]."""
    size = data.class_count or 0
    cells = data.target.take(rows) * size + predictions.astype(np.int64)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def node_losses(tree: Tree, rows: Ints) -> tuple[Ints, Floats]:
    """By node, how many of these rows reach it, and their loss if it were a leaf."""
    data, size = tree.data, len(tree.nodes)
    leaves, actual = tree.leaves_for(data.values, rows), data.target.take(rows)
    ends = np.array([node.end for node in tree.nodes])
    predictions = tree.predictions(np.arange(size))

    def totals(weights: Array | None) -> Array:
        # A subtree is one run of the pre-order.
        running = np.concatenate([[0], np.bincount(leaves, weights, size).cumsum()])
        return running[ends] - running[:-1]

    reached = totals(None)
    if data.class_count:
        right = sum(totals(actual == label) * (predictions == label) for label in np.unique(predictions))
        return reached, reached - right
    actual, predictions = actual - tree.root.prediction, predictions - tree.root.prediction
    return reached, np.maximum(
        totals(actual**2) - 2 * predictions * totals(actual) + reached * predictions**2, 0
    )


def importance(tree: Tree) -> Floats:
    """Each variable's share of the summed rows × gain."""
    worth = np.zeros(len(tree.data.names))
    for node in tree.nodes:
        if node.split:
            worth[tree.data.index[node.split.column]] += node.rows * node.gain
    return worth / (worth.sum() or 1)
