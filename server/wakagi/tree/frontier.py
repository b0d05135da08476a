"""Many nodes laid end to end, so that one pass of numpy serves them all."""

from collections.abc import Sequence

import numpy as np

from wakagi.tree.arrays import Array, Bools, Ints


class Frontier:
    """The rows of many nodes, end to end. Each place in `rows` is a *position*. No node is empty."""

    def __init__(self, rows: Ints, sizes: Ints, weights: Ints | None = None) -> None:
        self.rows = rows  # positions
        self.sizes = sizes  # nodes
        self.weights = weights  # positions; None when every row counts once
        self.stops = np.add.accumulate(sizes)  # nodes
        self.starts = self.stops - sizes  # nodes

    @property
    def nodes(self) -> Ints:
        """The node that each position belongs to."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @classmethod
    def of(cls, nodes: Sequence[Ints], weights: Sequence[Ints] | None = None) -> "Frontier":
        sizes = np.array([len(rows) for rows in nodes], np.intp)
        return cls(np.concatenate(nodes), sizes, None if weights is None else np.concatenate(weights))

    def weighted_sizes(self) -> Ints:
        return self.sizes if self.weights is None else np.add.reduceat(self.weights, self.starts)

    def spread(self, per_node: Array) -> Array:
        """Each position's value of its node, or an array that broadcasts to that."""
        if len(self.sizes) > 1:
            return per_node.repeat(self.sizes, axis=-1)
        # numpy broadcasts an array of no dimensions fastest.
        return per_node.reshape(()) if per_node.ndim == 1 else per_node

    def gather(self, positions: Ints, sizes: Ints) -> "Frontier":
        weights = None if self.weights is None else self.weights.take(positions)
        return Frontier(self.rows.take(positions), sizes, weights)

    def positions_of(self, nodes: Bools) -> Ints:
        return nodes.repeat(self.sizes).nonzero()[0]
