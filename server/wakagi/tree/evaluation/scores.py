"""Scores of predictions, and the importance of variables."""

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


@dataclass(frozen=True, slots=True)
class Rate:
    """So many of so many rows."""

    count: int
    rows: int

    @property
    def share(self) -> float:
        return self.count / self.rows if self.rows else 0.0


def value_of(data: Dataset, loss: float, rows: int) -> float:
    return (rows - loss) / rows if data.class_count else float(np.sqrt(max(loss, 0) / rows))


def score(data: Dataset, rows: Ints, predictions: Array) -> Score | None:
    if not len(rows):
        return None
    loss = float(data.objective.row_losses(rows, predictions).sum())
    spread = 0.0 if data.class_count else float(data.target.take(rows).var()) * len(rows)
    return Score(len(rows), loss, value_of(data, loss, len(rows)), 1 - loss / spread if spread else None)


def confusion(data: Dataset, rows: Ints, predictions: Array) -> Ints:
    """The confusion matrix: true classes × predicted classes."""
    size = data.class_count or 0
    cells = data.target.take(rows) * size + predictions.astype(np.intp)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def mistakes(matrix: Ints, positive: int) -> tuple[Rate, Rate]:
    """A confusion matrix's misses among the rows of one class, and its false alarms among the rest."""
    rows, said, found = (
        int(part.sum()) for part in (matrix[positive], matrix[:, positive], matrix[positive, positive])
    )
    return Rate(rows - found, rows), Rate(said - found, int(matrix.sum()) - rows)


def node_losses(tree: Tree, rows: Ints) -> tuple[Ints, Floats]:
    """By node, how many of these rows reach it, and their loss if it were a leaf."""
    leaves, ends = tree.leaves_for(tree.data.values, rows), np.array([node.end for node in tree.nodes])

    def sum_by_node(weights: Array | None) -> Array:
        # A subtree is one run of the pre-order.
        running = np.concatenate([[0], np.bincount(leaves, weights, len(ends)).cumsum()])
        return running[ends] - running[:-1]

    predictions = tree.predictions(np.arange(len(ends)))
    return sum_by_node(None), tree.data.objective.node_losses(rows, predictions, sum_by_node)


def importance(tree: Tree) -> Floats:
    """Each variable's share of the summed rows × gain."""
    gains = np.zeros(len(tree.data.names))
    for node in tree.nodes:
        if node.split:
            gains[tree.data.index[node.split.column]] += node.rows * node.gain
    return gains / (gains.sum() or 1)
