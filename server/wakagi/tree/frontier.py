"""Many nodes laid end to end, so that one pass of numpy serves them all."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wakagi.tree.arrays import Array, Bools, Ints


class Frontier:
    """Position i holds table row `rows[i]`, which counts `weights[i]` times. No node is empty."""

    def __init__(self, rows: Ints, sizes: Ints, weights: Ints | None = None) -> None:
        self.rows = rows
        self.sizes = sizes
        self.weights = weights
        self.stops = np.add.accumulate(sizes)
        self.starts = self.stops - sizes

    @cached_property
    def nodes(self) -> Ints:
        """The node that each position belongs to."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @classmethod
    def of(cls, nodes: Sequence[Ints], weights: Sequence[Ints] | None = None) -> "Frontier":
        sizes = np.array([len(rows) for rows in nodes], np.int64)
        return cls(np.concatenate(nodes), sizes, None if weights is None else np.concatenate(weights))

    def spread(self, per_node: Array) -> Array:
        """A value for each position, or one that broadcasts to that."""
        if len(self.sizes) > 1:
            return per_node.repeat(self.sizes, axis=-1)
        # numpy broadcasts an array of no dimensions fastest.
        return per_node.reshape(()) if per_node.ndim == 1 else per_node

    def gather(self, positions: Ints, sizes: Ints) -> "Frontier":
        weights = None if self.weights is None else self.weights.take(positions, mode="wrap")
        return Frontier(self.rows.take(positions, mode="wrap"), sizes, weights)

    def positions_of(self, nodes: Bools) -> Ints:
        return nodes.repeat(self.sizes).nonzero()[0]
