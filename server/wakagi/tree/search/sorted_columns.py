"""A frontier's positions in order of value: sorted afresh, or carried down from the level above."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wakagi.tree.arrays import Array, Ints, blocks
from wakagi.tree.data import BLANK_RANK, Dataset
from wakagi.tree.frontier import Frontier

# Nodes never mix, so runs of whole nodes can be sorted apart. About this many positions is fastest.
_RUN = 512
# Keys of 32 bits sort twice as fast, and are used if they leave this many bits to tell a run's nodes apart.
_FEWEST_NODE_BITS = 4
# Features of one kind are searched on their own if that leaves blocks of this many elements on average.
_OWN_BLOCK = 16_384


@dataclass(slots=True, eq=False)
class SortedColumns:
    """For each feature, the frontier's positions, sorted by value within each node.

    A *feature* is a variable that a node may split on. In a forest, each node draws its own.
    """

    positions: Ints  # features × positions
    ranks: Array | None  # features × positions; None if the table has no ties, blanks or categories
    columns: Ints  # features × nodes: the variable; features × 1 when every node has the same

    def blocks(self, data: Dataset) -> list[slice]:
        """The features to search together. All of a block pay for the blanks or categories of any one."""
        count, size = self.positions.shape
        if self.columns.shape[1] > 1 or not (data.any_category or data.any_blanks):
            return blocks(count, size)
        kinds = (2 * data.is_category + data.has_blanks)[self.columns[:, 0]]
        edges = [0, *((kinds[1:] != kinds[:-1]).nonzero()[0] + 1).tolist(), count]
        if size * count < _OWN_BLOCK * (len(edges) - 1):
            return blocks(count, size)
        return [
            slice(first + block.start, first + block.stop)
            for first, stop in pairwise(edges)
            for block in blocks(stop - first, size)
        ]


def every_column(data: Dataset, frontier: Frontier) -> SortedColumns:
    columns, rows = np.arange(len(data.names))[:, None], frontier.rows
    # Picking from the table's own order is cheaper than sorting, unless the node is a small part of it.
    if len(frontier.sizes) > 1 or len(rows) * 4 < data.rows:
        return sort_columns(data, frontier, columns)
    whole = SortedColumns(data.order, None if data.all_distinct else data.ordered_ranks, columns)
    return whole if rows.tobytes() == data.every_row else carry_down(whole, rows, len(rows))


def sort_columns(data: Dataset, frontier: Frontier, columns: Ints) -> SortedColumns:
    """Sorts keys that pack the node, the rank of the value, and the row's place in its node."""
    size, node_count = len(frontier.rows), len(frontier.sizes)
    place_bits = int(frontier.sizes.max()).bit_length()
    node_shift = data.rank_bits + place_bits
    key_bits, key_type = (32, np.uint32) if node_shift + _FEWEST_NODE_BITS <= 32 else (64, np.uint64)
    starts = frontier.spread(frontier.starts.astype(key_type))
    # The node's number overflows its field, which is harmless as long as a run ends there.
    frame = frontier.spread(np.left_shift(np.arange(node_count, dtype=key_type), node_shift))
    frame = frame + (np.arange(size, dtype=key_type) - starts)
    keys: Array = np.empty((len(columns), size), key_type)
    for block in blocks(len(columns), size):
        offsets = columns[block] * data.rows
        cells = (offsets if columns.shape[1] == 1 else frontier.spread(offsets)) + frontier.rows
        part = keys[block]
        part[:] = data.short_ranks.take(cells)
        part <<= place_bits
        part |= frame
    for start, stop in pairwise(_run_edges(frontier, 1 << key_bits - node_shift)):
        keys[:, start:stop].sort()

    positions = ((keys & (1 << place_bits) - 1) + starts).astype(np.intp)
    if data.all_distinct:
        return SortedColumns(positions, None, columns)
    rank_mask = (1 << data.rank_bits) - 1
    keys >>= place_bits
    keys &= rank_mask
    if data.any_blanks:
        keys[keys == rank_mask] = BLANK_RANK
    return SortedColumns(positions, keys.view(np.int32) if key_bits == 32 else keys.astype(np.int32), columns)


def _run_edges(frontier: Frontier, most_nodes: int) -> list[int]:
    size = len(frontier.rows)
    by_size = frontier.stops.take(frontier.stops.searchsorted(np.arange(_RUN, size, _RUN)))
    return sorted({*frontier.starts[::most_nodes].tolist(), *by_size.tolist(), size})


def carry_down(sorted_columns: SortedColumns, positions: Ints, left_count: int) -> SortedColumns:
    """The sorted columns of a frontier made of these positions, left children first, without a new sort."""
    count, size = sorted_columns.positions.shape
    new_position = np.full(size, -1, np.int32)
    new_position[positions] = np.arange(len(positions), dtype=np.int32)
    shape = (count, len(positions))
    ranks = None if sorted_columns.ranks is None else np.empty(shape, np.int32)
    carried = SortedColumns(np.empty(shape, np.intp), ranks, sorted_columns.columns)
    for block in blocks(count, size):
        new = new_position.take(sorted_columns.positions[block])
        # Unsigned, a dropped position's -1 is huge.
        is_left, is_right = new.view(np.uint32) < left_count, new >= left_count
        for is_here, side in (is_left, slice(left_count)), (is_right, slice(left_count, None)):
            # Index lists partition faster than boolean masks.
            order = is_here.ravel().nonzero()[0].reshape(len(new), -1)
            carried.positions[block, side] = new.take(order)
            if sorted_columns.ranks is not None and ranks is not None:
                ranks[block, side] = sorted_columns.ranks[block].take(order)
    return carried
