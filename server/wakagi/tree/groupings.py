"""The gain of every grouping of a category variable.

A *cell* is one category in one node, and a *pair* is one node in one lane.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache

import numpy as np

from wakagi.tree.arrays import BLOCK, Bools, Floats, Ints, starts_of
from wakagi.tree.scan import CLOSED, Running, Scan

# Up to this many categories, every grouping is tried.
EXHAUSTIVE = 12


@dataclass(frozen=True, eq=False)
class Cells:
    lanes: Ints  # by pair
    nodes: Ints  # by pair
    sizes: Ints  # by pair: how many categories it has
    codes: Ints
    rows: Ints
    words: list[Ints]


def cells_of(scan: Scan, running: Running) -> Cells:
    shape = (len(running.ranks), len(scan.ends))
    is_category = np.broadcast_to(scan.data.is_category[running.columns], shape)
    closing = ~running.tied
    closing[:, scan.ends] = True
    closing &= scan.frontier.spread(is_category)
    flat = closing.ravel().nonzero()[0]
    lanes, nodes = is_category.nonzero()
    starts = flat.searchsorted(lanes * scan.size + scan.frontier.starts[nodes])

    def per_cell(totals: Ints) -> Ints:
        own = totals.copy()
        own[1:] -= totals[:-1]
        own[starts] = totals[starts]
        return own

    return Cells(
        lanes,
        nodes,
        np.diff(starts, append=len(flat)),
        running.ranks.take(flat).astype(np.int64),
        per_cell(running.rows_at(flat)),
        [per_cell(word.take(flat)) for word in running.words],
    )


def best_groupings(scan: Scan, cells: Cells) -> tuple[Floats, Ints]:
    """Each pair's best gain, and the branch that each cell then takes."""
    starts = starts_of(cells.sizes)
    if scan.rules.categories == "multiway":
        parts = scan.tally.branch_gains(cells.nodes.repeat(cells.sizes), cells.rows, cells.words)
        possible = (cells.sizes > 1) & (np.minimum.reduceat(cells.rows, starts) >= scan.rules.min_rows_leaf)
        gains = np.where(possible, np.add.reduceat(parts, starts), CLOSED)
        return gains, np.arange(len(cells.codes)) - starts.repeat(cells.sizes)

    gains, branches = np.full(len(starts), CLOSED), np.zeros(len(cells.codes), np.int64)
    for size in np.unique(cells.sizes[cells.sizes > 1]).tolist():
        pairs = (cells.sizes == size).nonzero()[0]
        step = max(1, BLOCK // (1 << size - 1 if size <= EXHAUSTIVE else size))
        for first in range(0, len(pairs), step):
            some = pairs[first : first + step]
            index = starts[some, None] + np.arange(size)
            candidates = candidates_of(scan, cells, cells.nodes[some], index)
            gains[some] = candidates.gains.max(axis=1)
            equal = candidates.gains >= (gains[some] - scan.tolerance[cells.nodes[some]])[:, None]
            branches[index] = candidates.goes_right(np.arange(len(some)), candidates.first(equal))
    return gains, branches


def candidates_of(scan: Scan, cells: Cells, nodes: Ints, index: Ints) -> "Candidates":
    """`index` lists the cells of pairs that have equally many."""
    kind = _EveryGrouping if index.shape[1] <= EXHAUSTIVE else _OrderedCuts
    return kind(scan, nodes, cells.rows[index], [word[index] for word in cells.words])


class Candidates(ABC):
    """The two-way groupings worth trying."""

    def __init__(self, scan: Scan, nodes: Ints, rows: Ints, words: list[Ints]) -> None:
        self.size = rows.shape[1]
        self._arrange(scan, nodes, rows, words)
        left_rows = self._one_side(rows)
        score = scan.tally.judge(lambda per_node: per_node[..., nodes, None])(left_rows)
        self.gains = np.empty(left_rows.shape)  # pairs × candidates
        score([np.ascontiguousarray(self._one_side(word)) for word in words], self.gains)
        smaller = np.minimum(left_rows, scan.summary.rows[nodes, None] - left_rows)
        self.gains[smaller < scan.rules.min_rows_leaf] = CLOSED
        self._close_needless()

    @abstractmethod
    def _arrange(self, scan: Scan, nodes: Ints, rows: Ints, words: list[Ints]) -> None: ...

    @abstractmethod
    def _one_side(self, per_cell: Ints) -> Ints:
        """The total over one side of each candidate."""

    @abstractmethod
    def _close_needless(self) -> None: ...

    @abstractmethod
    def goes_right(self, pairs: Ints, candidates: Ints) -> Bools:
        """For each pair's candidate, the categories that are not with the first."""

    @abstractmethod
    def first(self, equal: Bools) -> Ints:
        """Among each pair's marked candidates, the one whose first branch sorts first."""


@cache
def _subsets(size: int) -> Ints:
    """Bit masks of which later categories join the first, in the order that breaks ties."""
    masks = range((1 << size - 1) - 1)
    return np.array(sorted(masks, key=lambda mask: [bit for bit in range(size) if mask >> bit & 1]))


class _EveryGrouping(Candidates):
    def _arrange(self, scan: Scan, nodes: Ints, rows: Ints, words: list[Ints]) -> None:
        self.masks = _subsets(self.size)

    def _one_side(self, per_cell: Ints) -> Ints:
        totals = per_cell[:, :1]
        for later in range(1, self.size):
            totals = np.concatenate([totals, totals + per_cell[:, later, None]], axis=1)
        return totals.take(self.masks, axis=1)

    def _close_needless(self) -> None:
        """Every grouping counts."""

    def goes_right(self, pairs: Ints, candidates: Ints) -> Bools:
        right: Bools = (self.masks[candidates, None] << 1 | 1) >> np.arange(self.size) & 1 == 0
        return right

    def first(self, equal: Bools) -> Ints:
        first: Ints = equal.argmax(axis=1)
        return first


class _OrderedCuts(Candidates):
    """Orders the categories by their mean, or by each class's share, and cuts each order everywhere."""

    def _arrange(self, scan: Scan, nodes: Ints, rows: Ints, words: list[Ints]) -> None:
        means = np.stack(scan.tally.means(rows, words), axis=1)
        self.orders = means.argsort(axis=2, kind="stable")  # pairs × orders × categories
        self.places = self.orders.argsort(axis=2)
        # A class that this node lacks gives no order, whatever other nodes share the frontier.
        self.absent = ~means.any(axis=2) & (means.shape[1] > 1)

    def _one_side(self, per_cell: Ints) -> Ints:
        ordered = np.take_along_axis(per_cell[:, None, :], self.orders, axis=2)
        return ordered.cumsum(axis=2)[:, :, :-1].reshape(len(per_cell), -1)

    def _close_needless(self) -> None:
        self.gains[self.absent.repeat(self.size - 1, axis=1)] = CLOSED

    def goes_right(self, pairs: Ints, candidates: Ints) -> Bools:
        order, cut = np.divmod(candidates, self.size - 1)
        after = self.places[pairs, order] > cut[:, None]
        right: Bools = after != after[:, :1]
        return right

    def first(self, equal: Bools) -> Ints:
        first: Ints = equal.argmax(axis=1)
        tied = (equal.sum(axis=1) > 1) & (self.gains.max(axis=1) > CLOSED)
        for pair in tied.nonzero()[0].tolist():
            rivals = equal[pair].nonzero()[0]
            while len(rivals) > 1:
                rivals = self._winners(pair, rivals)
            first[pair] = rivals[0]
        return first

    def _winners(self, pair: int, rivals: Ints) -> Ints:
        """The first in each heat; heats bound the memory when thousands of categories tie."""
        heat = max(2, 32 * BLOCK // self.size)
        winners = []
        for start in range(0, len(rivals), heat):
            some = rivals[start : start + heat]
            left = ~self.goes_right(np.full(len(some), pair), some)
            # A list that has ended sorts before one with this category, and that before one without.
            going_on = np.logical_or.accumulate(left[:, ::-1], axis=1)[:, ::-1]
            spelling = [row.tobytes() for row in going_on * (2 - left.astype(np.uint8))]
            winners.append(some[spelling.index(min(spelling))])
        return np.array(winners)
