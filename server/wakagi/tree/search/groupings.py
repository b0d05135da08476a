"""The gain of every grouping of a category variable.

A *cell* is one category in one node, and a *pair* is one node with one feature. Pairs with about as many
cells are searched together, the shorter ones padded with cells of no rows.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache

import numpy as np

from wakagi.tree.arrays import BLOCK, Array, Bools, Floats, Int64s, Ints, blocks, starts_of
from wakagi.tree.search.context import INVALID, CumulativeSums, SearchContext

# Up to this many categories, every grouping is tried.
EXHAUSTIVE = 12
# The most cells that a pair in each band has. Padding must cost less than the calls that it saves.
_BAND_TOPS = np.array([1, 5, 8, *range(9, EXHAUSTIVE + 1), *(24 << doublings for doublings in range(18))])


@dataclass(frozen=True, eq=False)
class CategoryTotals:
    """The categories that some pairs hold, pair after pair, and their rows."""

    features: Ints  # pairs
    nodes: Ints  # pairs
    sizes: Ints  # pairs: how many categories it has
    codes: Ints  # cells: the category
    rows: Ints  # cells

    @classmethod
    def join(cls, parts: "list[CategoryTotals]") -> "CategoryTotals":
        fields = zip(*((p.features, p.nodes, p.sizes, p.codes, p.rows) for p in parts), strict=True)
        return cls(*map(np.concatenate, fields))


def cells_of(
    context: SearchContext, cumulative: CumulativeSums, first_feature: int
) -> tuple[CategoryTotals, list[Int64s]]:
    """A block's cells, and their sums, which with many classes are too large to keep for every block."""
    assert cumulative.ranks is not None
    shape = (len(cumulative.ranks), len(context.ends))
    is_category = np.broadcast_to(context.data.is_category[cumulative.columns], shape)
    closing = ~cumulative.tied()
    closing[:, context.ends] = True
    closing &= context.frontier.spread(is_category)
    flat = closing.ravel().nonzero()[0]
    features, nodes = is_category.nonzero()
    starts = flat.searchsorted(features * context.size + context.frontier.starts[nodes])

    def per_cell(totals: Array) -> Array:
        own = totals.copy()
        own[1:] -= totals[:-1]
        own[starts] = totals[starts]
        return own

    sizes, codes = np.diff(starts, append=len(flat)), cumulative.ranks.take(flat).astype(np.intp)
    cells = CategoryTotals(features + first_feature, nodes, sizes, codes, per_cell(cumulative.rows_at(flat)))
    if cumulative.sums:
        return cells, [per_cell(sums.take(flat)) for sums in cumulative.sums]
    return cells, context.statistics.sum_runs(cumulative.positions.ravel(), np.diff(flat, prepend=-1))


def best_groupings(context: SearchContext, cells: CategoryTotals, sums: list[Int64s]) -> tuple[Floats, Ints]:
    """Each pair's best gain, and the branch that each cell then takes."""
    starts = starts_of(cells.sizes)
    classes = context.data.class_count or 1
    if context.rules.categories == "multiway":
        nodes, parts = cells.nodes.repeat(cells.sizes), np.empty(len(cells.rows))
        for part in blocks(len(nodes), classes):
            own = [per_cell[part] for per_cell in sums]
            parts[part] = context.statistics.branch_gains(nodes[part], cells.rows[part], own)
        possible = (cells.sizes > 1) & (
            np.minimum.reduceat(cells.rows, starts) >= context.rules.min_rows_leaf
        )
        gains = np.where(possible, np.add.reduceat(parts, starts), INVALID)
        return gains, np.arange(len(cells.codes)) - starts.repeat(cells.sizes)

    gains, branches = np.full(len(starts), INVALID), np.zeros(len(cells.codes), np.intp)
    bands = _BAND_TOPS.searchsorted(cells.sizes)
    for band in (np.bincount(bands)[1:].nonzero()[0] + 1).tolist():
        pairs = (bands == band).nonzero()[0]
        size = int(cells.sizes[pairs].max())
        # Scoring holds several arrays of the candidates at once, so a smaller block stays in the cache.
        step = max(1, BLOCK // 2 // (1 << size - 1 if size <= EXHAUSTIVE else size * classes))
        for first in range(0, len(pairs), step):
            some = pairs[first : first + step]
            index, real = starts[some, None] + np.arange(size), np.arange(size) < cells.sizes[some, None]
            candidates = candidates_of(context, [cells.rows, *sums], cells.nodes[some], index, real)
            gains[some] = best = candidates.gains.max(axis=1)
            equal = candidates.gains >= (best - context.tolerance[cells.nodes[some]])[:, None]
            right = candidates.goes_right(np.arange(len(some)), candidates.first(equal))
            branches[index[real]] = right[real]
    return gains, branches


def candidates_of(
    context: SearchContext, totals: list[Array], nodes: Ints, index: Ints, real: Bools | bool = True
) -> "GroupingCandidates":
    """The groupings of the cells in `index` (pairs × cells), given every cell's rows and sums."""
    kind = _EveryGrouping if index.shape[1] <= EXHAUSTIVE else _OrderedCuts
    rows, *sums = (per_cell.take(index, mode="clip") * real for per_cell in totals)
    return kind(context, nodes, rows, sums)


class GroupingCandidates(ABC):
    """The two-way groupings to try for some pairs, and their gains."""

    def __init__(self, context: SearchContext, nodes: Ints, rows: Ints, sums: list[Int64s]) -> None:
        left_rows = self._one_side(rows)
        score = context.statistics.scorer_factory(lambda per_node: per_node[..., nodes, None])(left_rows)
        self.gains = np.empty(left_rows.shape)  # pairs × candidates
        score([np.ascontiguousarray(self._one_side(part)) for part in sums], self.gains)
        # The side that is counted always has rows; the other may hold only padding.
        least = context.rules.min_rows_leaf
        invalid = left_rows > context.summary.rows[nodes, None] - least
        np.putmask(self.gains, invalid | (left_rows < least) if least > 1 else invalid, INVALID)

    @abstractmethod
    def _one_side(self, per_cell: Array) -> Array:
        """The total over one side of each candidate."""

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


@cache
def _membership(size: int) -> Ints:
    """Members × bit masks: 1 where the mask holds the member."""
    return np.arange(1 << size) >> np.arange(size)[:, None] & 1


class _EveryGrouping(GroupingCandidates):
    """Every grouping. One with padding in its first branch follows its equal without, and so never wins."""

    def __init__(self, context: SearchContext, nodes: Ints, rows: Ints, sums: list[Int64s]) -> None:
        self.size = rows.shape[1]
        self.masks = _subsets(self.size)  # candidates
        super().__init__(context, nodes, rows, sums)

    def _one_side(self, per_cell: Array) -> Array:
        # Every subset is one of the first half of the categories with one of the second.
        half = (self.size + 1) // 2
        low = per_cell[:, 1:half] @ _membership(half - 1) + per_cell[:, :1]
        high = per_cell[:, half:] @ _membership(self.size - half)
        totals = (high[:, :, None] + low[:, None, :]).reshape(len(per_cell), -1)
        return totals.take(self.masks, axis=1)

    def goes_right(self, pairs: Ints, candidates: Ints) -> Bools:
        right: Bools = (self.masks[candidates, None] << 1 | 1) >> np.arange(self.size) & 1 == 0
        return right

    def first(self, equal: Bools) -> Ints:
        return np.argmax(equal, axis=1)


class _OrderedCuts(GroupingCandidates):
    """Orders the categories by their mean, or by each class's share, and cuts each order everywhere."""

    def __init__(self, context: SearchContext, nodes: Ints, rows: Ints, sums: list[Int64s]) -> None:
        self.size = rows.shape[1]
        self.padding = rows == 0  # pairs × categories
        means = np.stack(
            context.statistics.means(rows + self.padding, sums), axis=1
        )  # pairs × orders × categories
        # A class that this node lacks gives no order, whatever other nodes share the frontier.
        absent = ~(means * ~self.padding[:, None]).any(axis=2) & (means.shape[1] > 1)
        self.orders = np.where(self.padding[:, None], np.inf, means).argsort(axis=2, kind="stable")
        self._cells = self.orders[:, :, :-1] + np.arange(0, rows.size, self.size)[:, None, None]
        super().__init__(context, nodes, rows, sums)
        self.gains.reshape(self._cells.shape)[absent] = INVALID

    def _one_side(self, per_cell: Array) -> Array:
        return per_cell.take(self._cells).cumsum(axis=2).reshape(len(per_cell), -1)

    def goes_right(self, pairs: Ints, candidates: Ints) -> Bools:
        order, cut = np.divmod(candidates, self.size - 1)
        after = np.empty((len(pairs), self.size), bool)
        after[np.arange(len(pairs))[:, None], self.orders[pairs, order]] = np.arange(self.size) > cut[:, None]
        right: Bools = (after != after[:, :1]) | self.padding[pairs]
        return right

    def first(self, equal: Bools) -> Ints:
        first: Ints = equal.argmax(axis=1)
        challenging = equal & (self.gains > INVALID)
        challenging[np.arange(len(first)), first] = False
        self._thin_out(challenging.reshape(self._cells.shape))
        pairs, rivals = np.divmod(challenging.ravel().nonzero()[0], equal.shape[1])
        if len(rivals):
            self._challenge(first, pairs, rivals)
        return first

    def _thin_out(self, marked: Bools) -> None:
        """Leaves two marked cuts in each order at most: one on either side of the first category."""
        pairs, orders = (np.count_nonzero(marked, axis=2) > 2).nonzero()
        if len(pairs):
            order, cuts = self.orders[pairs, orders], marked[pairs, orders]
            backwards = np.where(self.padding[pairs], -1, order)[:, ::-1]
            marked[pairs, orders] = _first_cut(order, cuts) | _first_cut(backwards, cuts[:, ::-1])[:, ::-1]

    def _challenge(self, first: Ints, pairs: Ints, rivals: Ints) -> None:
        """Replaces each pair's `first` with any of its rivals that sorts before it."""
        held = np.unique(pairs)
        pairs, rivals = np.concatenate([held, pairs]), np.concatenate([first[held], rivals])
        left = ~self.goes_right(pairs, rivals)
        # A list that has ended sorts before one with this category, and that before one without.
        going_on = np.logical_or.accumulate(left[:, ::-1], axis=1)[:, ::-1]
        spelling = np.ascontiguousarray(going_on * (2 - left.view(np.uint8))).view(f"S{self.size}").ravel()
        order = np.lexsort((spelling, pairs))
        first[held] = rivals[order[pairs[order].searchsorted(held)]]


def _first_cut(orders: Ints, marked: Bools) -> Bools:
    """Of each order's marked cuts that have category 0 before them, the one whose front sorts first.

    The fronts are nested. As sorted lists, one comes before the largest only if the largest begins with it,
    and of those the shortest comes first.
    """
    before = orders[:, :-1]
    marked = marked & np.logical_or.accumulate(before == 0, axis=1)
    in_largest = np.logical_or.accumulate(marked[:, ::-1], axis=1)[:, ::-1]
    members = np.full(orders.shape, orders.shape[1])
    members[:, :-1][in_largest] = before[in_largest]
    least_after = np.minimum.accumulate(members[:, :0:-1], axis=1)[:, ::-1]
    begins_largest = marked & (np.maximum.accumulate(before, axis=1) < least_after)
    return begins_largest & (begins_largest.cumsum(axis=1) == 1)
