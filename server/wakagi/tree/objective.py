"""What a node predicts, and the loss of a prediction. The rest of the engine asks `Dataset.objective`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import class_impurity
from wakagi.tree.rules import TIE, Criterion

# For each class, the cost of missing one of its rows. None when every mistake costs the same.
Costs: TypeAlias = tuple[float, ...] | None


def class_to_predict(counts: Ints, costs: Costs) -> Ints:
    """For each row of nodes × classes, the class with the highest count × cost; the first on a tie."""
    if costs is None:
        return counts.argmax(1)
    at_stake = counts * np.array(costs)
    # A cost such as 0.7 ÷ 0.3 is rounded, which must not decide a tie.
    return np.asarray((at_stake >= at_stake.max(1, keepdims=True) * (1 - TIE)).argmax(1))


def missed(counts: Ints, predictions: Ints, costs: Costs = None) -> Array:
    """For each row of nodes × classes, the rows that its prediction gets wrong, or their summed cost."""
    wrong = counts * (np.arange(counts.shape[1]) != predictions[:, None])
    return wrong.sum(1) if costs is None else wrong @ np.array(costs)


@dataclass(slots=True, eq=False)
class Summary:
    """The size, impurity and prediction of each node of a frontier."""

    rows: Ints  # nodes
    impurity: Floats  # nodes
    prediction: Array  # nodes: a class index, or the mean
    counts: Ints  # nodes × classes; no classes for regression

    def select(self, nodes: Ints) -> "Summary":
        parts: tuple[Array, ...] = (self.rows, self.impurity, self.prediction, self.counts)
        return Summary(*(part.take(nodes, axis=0) for part in parts))


@dataclass(frozen=True, eq=False)
class Classification:
    """A node predicts its commonest class, the first on a tie. Each wrong row is a loss of 1."""

    target: Ints  # rows
    class_count: int

    def summarise(self, frontier: Frontier, criterion: Criterion) -> Summary:
        counts, cells = np.zeros((len(frontier.sizes), self.class_count), np.intp), self.target[frontier.rows]
        if len(counts) > 1:
            cells += frontier.spread(np.arange(0, counts.size, self.class_count))
        np.add.at(counts.ravel(), cells, 1 if frontier.weights is None else frontier.weights)
        rows = frontier.weighted_sizes()
        return Summary(rows, class_impurity(counts, criterion, rows), class_to_predict(counts, None), counts)

    def training_losses(self, summary: Summary) -> Array:
        """Each node's loss on its own rows."""
        return missed(summary.counts, summary.prediction)

    def row_losses(self, rows: Ints, predictions: Array) -> Array:
        return np.not_equal(self.target.take(rows), predictions)

    def node_losses(self, rows: Ints, predictions: Array, sum_by_node: Callable[[Array], Array]) -> Array:
        """Each node's loss on those of the rows that reach it. The first prediction is the root's."""
        losses = np.zeros(len(predictions))
        for label in np.unique(predictions):
            losses += sum_by_node(self.row_losses(rows, label)) * (predictions == label)
        return losses


@dataclass(frozen=True, eq=False)
class Regression:
    """A node predicts its mean. A row's loss is its squared error. The methods are Classification's."""

    target: Floats  # rows

    def summarise(self, frontier: Frontier, criterion: Criterion) -> Summary:
        target, weights, rows = self.target.take(frontier.rows), frontier.weights, frontier.weighted_sizes()

        def mean_of(values: Floats) -> Floats:
            return np.add.reduceat(values if weights is None else values * weights, frontier.starts) / rows

        # Measuring from the node's least value keeps a constant exact and a large offset harmless.
        least = np.minimum.reduceat(target, frontier.starts)
        above = target - frontier.spread(least)
        mean = mean_of(above)
        variance = mean_of(np.square(above - frontier.spread(mean)))
        return Summary(rows, variance, least + mean, np.empty((len(rows), 0), np.intp))

    def training_losses(self, summary: Summary) -> Array:
        return summary.rows * summary.impurity

    def row_losses(self, rows: Ints, predictions: Array) -> Array:
        return np.square(self.target.take(rows) - predictions)

    def node_losses(self, rows: Ints, predictions: Array, sum_by_node: Callable[[Array], Array]) -> Array:
        actual, predictions = self.target.take(rows) - predictions[0], predictions - predictions[0]
        squares, sums, counts = (sum_by_node(part) for part in (actual**2, actual, np.ones(len(rows))))
        return np.maximum(squares - 2 * predictions * sums + counts * predictions**2, 0)
