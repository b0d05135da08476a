"""Many nodes laid end to end, so that one pass of numpy serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Bools, Ints, blocks, starts_of
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset


class Frontier:
    """Position i holds table row `rows[i]`, which counts `weights[i]` times. No node is empty."""

    def __init__(self, rows: Ints, sizes: Ints, weights: Ints | None = None) -> None:
        self.rows = rows
        self.sizes = sizes
        self.weights = weights
        self.starts = starts_of(sizes)
        self.nodes = np.arange(len(sizes)).repeat(sizes)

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

    keys: Ints  # lanes × positions
    columns: Ints  # each lane's variable: lanes × nodes, or lanes × 1 when the nodes share it


def every_column(data: Dataset, frontier: Frontier) -> Lanes:
    columns = np.arange(len(data.names))[:, None]
    size = len(frontier.rows)
    # Picking from the table's own order is cheaper than sorting, unless the node is a small part of it.
    if len(frontier.sizes) > 1 or size * 3 < data.rows:
        return sort_lanes(data, frontier, columns)
    whole = Lanes(data.keys, columns)
    if size == data.rows and (frontier.rows[1:] > frontier.rows[:-1]).all():
        return whole
    return carry_lanes(whole, frontier.rows, size)


def sort_lanes(data: Dataset, frontier: Frontier, columns: Ints) -> Lanes:
    size = len(frontier.rows)
    frame = frontier.nodes << 2 * FIELD_BITS | np.arange(size)
    keys = np.empty((len(columns), size), np.int64)
    for block in blocks(len(columns), size):
        offsets = columns[block] * data.rows
        cells = (offsets if columns.shape[1] == 1 else frontier.spread(offsets)) + frontier.rows
        part = keys[block]
        part[:] = data.ranks.take(cells)
        part <<= FIELD_BITS
        part |= frame
        part.sort()
    return Lanes(keys, columns)


def carry_lanes(lanes: Lanes, positions: Ints, left_count: int) -> Lanes:
    """The lanes of a frontier made of these positions, left children first, without sorting again."""
    count, size = lanes.keys.shape
    new_position = np.full(size, -1)
    new_position[positions] = np.arange(len(positions))
    keys = np.empty((count, len(positions)), np.int64)
    for block in blocks(count, size):
        part = lanes.keys[block]
        old = part & FIELD
        new = new_position.take(old)
        # Index lists partition faster than boolean masks. Unsigned, a dropped position's -1 is huge.
        left = (new.view(np.uint64) < left_count).ravel().nonzero()[0]
        right = (new >= left_count).ravel().nonzero()[0]
        old ^= part
        new |= old
        keys[block, :left_count] = new.take(left).reshape(len(part), -1)
        keys[block, left_count:] = new.take(right).reshape(len(part), -1)
    return Lanes(keys, lanes.columns)
