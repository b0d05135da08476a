"""Gini gains at a cost that does not grow with the number of classes.

A side's impurity is the share of its ordered pairs of rows that are *mixed*, of two classes. A row that
crosses from right to left changes each side's matched pairs by an amount that depends only on how many of its
own class have crossed before it, so running sums give both sides without a count for every class.
"""

import numpy as np

from wakagi.tree.arrays import Array, Floats, Int64s, Ints, starts_of
from wakagi.tree.frontier import Frontier
from wakagi.tree.objective import Summary

# With fewer classes it is faster to count each.
FEWEST_CLASSES = 9


class PairCountGini:
    def __init__(self, target: Ints, frontier: Frontier, summary: Summary) -> None:
        self.frontier = frontier
        node_count, class_count = summary.counts.shape
        self.classes = target.astype(np.min_scalar_type(class_count))  # positions
        # Sorted stably by class, every feature has each group, of one class in one node, in the same place.
        counts = summary.counts.T.ravel()
        sizes = counts
        if frontier.weights is not None:
            sizes = np.bincount(target * node_count + frontier.nodes, minlength=len(counts))
        # The rest but `matched` have an entry for each position.
        self.before_group, self.group_rows = starts_of(counts).repeat(sizes), counts.repeat(sizes)
        self.matched = np.vecdot(summary.counts, summary.counts, dtype=np.int64)  # nodes
        self.rows = frontier.spread(summary.rows.astype(np.float64))
        self.impurity = frontier.spread(summary.impurity)

    def score(self, positions: Ints, left_rows: Array, gains: Floats) -> None:
        """Writes the gain of a cut after each position of these features."""
        order = self.classes.take(positions).argsort(axis=1, kind="stable")
        if self.frontier.weights is None:
            weights = np.ones(order.shape[1], np.intp)
        else:
            weights = self.frontier.weights.take(np.take_along_axis(positions, order, axis=1))
        # Its class's rows on the left just before a row crosses, plus those just after.
        crossed = 2 * (weights.cumsum(axis=-1) - self.before_group) - weights
        matched_left = _in_value_order(order, weights * crossed)
        matched_right = _in_value_order(order, weights * (crossed - 2 * self.group_rows))
        # The left ends each node with all its matched pairs, and the right starts with them.
        matched_left[:, self.frontier.starts[1:]] -= self.matched[:-1]
        matched_right[:, self.frontier.starts] += self.matched
        matched_left.cumsum(axis=1, out=matched_left)
        matched_right.cumsum(axis=1, out=matched_right)

        left = left_rows.astype(np.float64)
        right = self.rows - left
        np.subtract(left * left, matched_left, out=gains)
        gains /= left * self.rows
        mixed_right = right * right - matched_right
        mixed_right /= np.maximum(right, 1) * self.rows
        gains += mixed_right
        np.subtract(self.impurity, gains, out=gains)
        np.maximum(gains, 0.0, out=gains)


def _in_value_order(order: Ints, by_class: Ints) -> Int64s:
    restored = np.empty(order.shape, np.int64)
    for row, places, values in zip(restored, order, np.broadcast_to(by_class, order.shape), strict=True):
        row[places] = values
    return restored
