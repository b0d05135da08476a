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
# Lanes of one kind are searched apart from the rest if that leaves blocks of this many elements on average.
_OWN_BLOCK = 16_384


@dataclass(slots=True, eq=False)
class SortedColumns:
    """Each lane lists the frontier's positions, every node's sorted by one variable.

    A node may list a row only once; repeats are the frontier's weights.
    """

    positions: Ints  # lanes × positions
    ranks: Array | None  # each value's rank; None if the table has no ties, blanks or categories
    columns: Ints  # each lane's variable: lanes × nodes, or lanes × 1 when the nodes share it

    def blocks(self, data: Dataset) -> list[slice]:
        """Lanes to search together. All of a block pay for the blanks or categories of any one."""
        count, size = self.positions.shape
        if (
            self.columns.shape[1] > 1
            or not (data.any_category or data.any_blanks)
            or size * count < _OWN_BLOCK
        ):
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
    columns, rows = data.columns, frontier.rows
    # Picking from the table's own order is cheaper than sorting, unless the node is a small part of it.
    if len(frontier.sizes) > 1 or len(rows) * 4 < data.rows:
        return sort_lanes(data, frontier, columns)
    whole = SortedColumns(data.order, None if data.all_distinct else data.ordered_ranks, columns)
    # Bytes compare with far less fixed cost than arrays.
    if len(rows) == data.rows and rows.tobytes() == data.every_row:
        return whole
    return carry_lanes(whole, rows, len(rows))


def sort_lanes(data: Dataset, frontier: Frontier, columns: Ints) -> SortedColumns:
    """Sorts keys that pack the node, the rank of the value, and the row's place in its node."""
    size, node_count = len(frontier.rows), len(frontier.sizes)
    place_bits = int(frontier.sizes.max()).bit_length()
    node_shift = data.rank_bits + place_bits
    key_bits, key_type = (32, np.uint32) if node_shift + _FEWEST_NODE_BITS <= 32 else (64, np.uint64)
    # The node's number overflows its field, which is harmless as long as a run ends there.
    frame: Array = np.arange(size, dtype=key_type)
    frame += frontier.spread(((np.arange(node_count) << node_shift) - frontier.starts).astype(key_type))
    keys: Array = np.empty((len(columns), size), key_type)
    for block in blocks(len(columns), size):
        offsets = columns[block] * data.rows
        cells = (offsets if columns.shape[1] == 1 else frontier.spread(offsets)) + frontier.rows
        part = keys[block]
        part[:] = data.short_ranks.take(cells, mode="wrap")
        part <<= place_bits
        part |= frame
    for start, stop in pairwise(_run_edges(frontier, 1 << key_bits - node_shift)):
        keys[:, start:stop].sort()

    positions, starts = np.empty(keys.shape, np.int64), frontier.spread(frontier.starts.astype(key_type))
    for block in blocks(len(columns), size):
        places = keys[block] & (1 << place_bits) - 1
        places += starts
        positions[block] = places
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


def carry_lanes(lanes: SortedColumns, positions: Ints, left_count: int) -> SortedColumns:
    """The lanes of a frontier made of these positions, left children first, without sorting again."""
    count, size = lanes.positions.shape
    new_position = np.full(size, -1, np.int32)
    new_position[positions] = np.arange(len(positions), dtype=np.int32)
    shape = (count, len(positions))
    carried = SortedColumns(
        np.empty(shape, np.int64), None if lanes.ranks is None else np.empty(shape, np.int32), lanes.columns
    )
    for block in blocks(count, size):
        new = new_position.take(lanes.positions[block], mode="wrap")
        # Unsigned, a dropped position's -1 is huge.
        sides = [(new.view(np.uint32) < left_count, slice(left_count))]
        if left_count < len(positions):
            sides.append((new >= left_count, slice(left_count, None)))
        for is_here, side in sides:
            # Index lists partition faster than boolean masks.
            order = is_here.ravel().nonzero()[0].reshape(len(new), -1)
            carried.positions[block, side] = new.take(order, mode="wrap")
            if lanes.ranks is not None and carried.ranks is not None:
                carried.ranks[block, side] = lanes.ranks[block].take(order, mode="wrap")
    return carried
