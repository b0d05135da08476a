"""Many nodes laid end to end, so that one pass of numpy serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from wakagi.tree.arrays import Array, Bools, Ints, blocks
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset

_RUN = 1024


class Frontier:
    """Position i holds table row `rows[i]`, which counts `weights[i]` times. No node is empty."""

    def __init__(self, rows: Ints, sizes: Ints, weights: Ints | None = None) -> None:
        self.rows = rows
        self.sizes = sizes
        self.weights = weights
        self.stops = sizes.cumsum()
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
        return per_node if len(self.sizes) == 1 else per_node.repeat(self.sizes, axis=-1)

    def gather(self, positions: Ints, sizes: Ints) -> "Frontier":
        weights = None if self.weights is None else self.weights.take(positions)
        return Frontier(self.rows.take(positions), sizes, weights)

    def positions_of(self, nodes: Bools) -> Ints:
        return nodes.repeat(self.sizes).nonzero()[0]


@dataclass(frozen=True, eq=False)
class Lanes:
    """Each lane lists the frontier's positions, every node's sorted by one variable."""

    positions: Ints  # lanes × positions
    ranks: Array  # the rank of the value at each
    columns: Ints  # each lane's variable: lanes × nodes, or lanes × 1 when the nodes share it


def every_column(data: Dataset, frontier: Frontier) -> Lanes:
    columns = np.arange(len(data.names))[:, None]
    rows = frontier.rows
    # Picking from the table's own order is cheaper than sorting, unless the node is a small part of it.
    if len(frontier.sizes) > 1 or len(rows) * 4 < data.rows:
        return sort_lanes(data, frontier, columns)
    whole = Lanes(data.order, data.ordered_ranks, columns)
    if len(rows) == data.rows and not np.count_nonzero(rows[1:] < rows[:-1]):
        return whole
    return carry_lanes(whole, rows, len(rows))


def sort_lanes(data: Dataset, frontier: Frontier, columns: Ints) -> Lanes:
    size = len(frontier.rows)
    frame = np.arange(size)
    frame += frontier.spread(np.arange(len(frontier.sizes)) << 2 * FIELD_BITS)
    # Nodes never mix, so short runs of whole nodes can be sorted apart, which is faster.
    edges = np.unique(frontier.stops[frontier.stops.searchsorted(np.arange(_RUN, size, _RUN))]).tolist()
    lanes = Lanes(np.empty((len(columns), size), np.int64), np.empty((len(columns), size), np.int32), columns)
    for block in blocks(len(columns), size):
        offsets = columns[block] * data.rows
        cells = (offsets if columns.shape[1] == 1 else frontier.spread(offsets)) + frontier.rows
        keys = lanes.positions[block]
        keys[:] = data.ranks.take(cells)
        keys <<= FIELD_BITS
        keys |= frame
        for start, stop in pairwise([0, *edges, size]):
            keys[:, start:stop].sort()
        np.right_shift(keys, FIELD_BITS, out=lanes.ranks[block], casting="unsafe")
        lanes.ranks[block] &= FIELD
        keys &= FIELD
    return lanes


def carry_lanes(lanes: Lanes, positions: Ints, left_count: int) -> Lanes:
    """The lanes of a frontier made of these positions, left children first, without sorting again."""
    count, size = lanes.positions.shape
    new_position = np.full(size, -1)
    new_position[positions] = np.arange(len(positions))
    shape = (count, len(positions))
    carried = Lanes(np.empty(shape, np.int64), np.empty(shape, np.int32), lanes.columns)
    for block in blocks(count, size):
        new = new_position.take(lanes.positions[block])
        # Index lists partition faster than boolean masks. Unsigned, a dropped position's -1 is huge.
        left = (new.view(np.uint64) < left_count).ravel().nonzero()[0].reshape(len(new), -1)
        right = (new >= left_count).ravel().nonzero()[0].reshape(len(new), -1)
        order = np.concatenate([left, right], axis=1)
        # The default mode would write through a buffer.
        new.take(order, out=carried.positions[block], mode="wrap")
        lanes.ranks[block].take(order, out=carried.ranks[block], mode="wrap")
    return carried
