"""The one split search: every node of a frontier against every feature, in one pass."""

import numpy as np

from wakagi.tree.arrays import Bools, Floats, Ints, starts_of
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.objective import Summary
from wakagi.tree.rules import Rules
from wakagi.tree.search.context import INVALID, SearchContext
from wakagi.tree.search.cuts import CutGains
from wakagi.tree.search.grid import grid_thresholds
from wakagi.tree.search.groupings import CategoryTotals, best_groupings, cells_of
from wakagi.tree.search.sorted_columns import SortedColumns
from wakagi.tree.search.thresholds import midpoints
from wakagi.tree.split_arrays import SplitArrays


class Search:
    """The best split of each node on each feature. The arrays are features × nodes."""

    def __init__(
        self, data: Dataset, rules: Rules, frontier: Frontier, summary: Summary, sorted_columns: SortedColumns
    ) -> None:
        self.context = context = SearchContext(data, rules, frontier, summary)
        self.sorted_columns = sorted_columns
        self.cuts = CutGains(context, len(sorted_columns.columns))
        self.groupings: tuple[CategoryTotals, Ints] | None = None  # the cells, and the branch of each
        parts, branches = [], []
        self.gain: Floats = np.empty((len(sorted_columns.columns), len(frontier.sizes)))
        for block in sorted_columns.blocks(data):
            cumulative = context.cumulative_sums(sorted_columns, block)
            category_count = data.any_category and np.count_nonzero(data.is_category[cumulative.columns])
            if category_count < cumulative.columns.size:
                self.gain[block] = self.cuts.measure(block, cumulative)
            if category_count:
                cells, sums = cells_of(context, cumulative, block.start)
                self.gain[cells.features, cells.nodes], taken = best_groupings(context, cells, sums)
                parts.append(cells)
                branches.append(taken)
        if parts:
            self.groupings = CategoryTotals.join(parts), np.concatenate(branches)
        self.has_split: Bools = self.gain > INVALID
        self.gain[self.has_split & (self.gain <= context.tolerance)] = 0.0

    def is_best(self) -> Bools:
        """Which features' splits equal their node's best."""
        merit = self.gain
        if self.context.rules.criterion == "gain_ratio":
            merit = np.where(self.competing(), self.ratios(), INVALID)
        return np.logical_and(self.has_split, merit >= np.maximum.reduce(merit) - self.context.tolerance)

    def competing(self) -> Bools:
        """Which splits compete on gain ratio: as in C4.5, those of at least average gain."""
        average = (self.gain * self.has_split).sum(axis=0) / np.maximum(self.has_split.sum(axis=0), 1)
        return np.logical_and(self.has_split, self.gain >= average - self.context.tolerance)

    def ratios(self) -> Floats:
        """Each split's gain ÷ the entropy of its branch sizes."""

        def bits(share: Floats) -> Floats:
            return -share * np.log2(np.maximum(share, 1e-300))

        rows = self.context.summary.rows
        entropy = np.ones(self.gain.shape)
        is_number = ~self.context.data.is_category[self.sorted_columns.columns]
        features, nodes = (self.has_split & is_number).nonzero()
        left = self.cuts.locate(features, nodes, self.gain[features, nodes])[1] / rows[nodes]
        entropy[features, nodes] = bits(left) + bits(1 - left)
        if self.groupings:
            cells, branches = self.groupings
            starts = starts_of(cells.sizes)
            sizes = np.bincount(starts.repeat(cells.sizes) + branches, cells.rows, len(branches))
            shares = sizes / rows[cells.nodes].repeat(cells.sizes)
            entropy[cells.features, cells.nodes] = np.add.reduceat(bits(shares), starts)
        return self.gain / np.where(self.has_split, entropy, 1)

    def choose(self) -> tuple[Ints, Floats]:
        """Each node's best feature, the first among equals, and its gain; INVALID where it has no split."""
        features = self.is_best().argmax(axis=0)
        return features, self.gain[features, np.arange(len(features))]

    def worthwhile(self, gain: Floats) -> Bools:
        """Whether automatic growth takes a split of this gain."""
        return gain > self.context.rules.min_gain + self.context.tolerance

    def worthwhile_splits(self, features: Ints, gain: Floats) -> tuple[SplitArrays, Floats]:
        """Each node's best split on the given feature, and its gain; a leaf and 0 if growth declines it."""
        worthwhile = self.worthwhile(gain)
        return self.splits_where(worthwhile, features), gain * worthwhile

    def splits_where(self, chosen: Bools, features: Ints) -> SplitArrays:
        """Each chosen node's best split on the given feature. The other nodes are leaves."""
        nodes = chosen.nonzero()[0]
        if len(nodes) == len(features):
            return self.splits_of(features, nodes)
        splits = SplitArrays.leaves(len(features))
        splits.put(nodes, self.splits_of(features[nodes], nodes))
        return splits

    def splits_of(self, features: Ints, nodes: Ints) -> SplitArrays:
        """The best split of each of these pairs of feature and node, which must have one."""
        data, columns = self.context.data, self.sorted_columns.columns
        column = columns[features, nodes if columns.shape[1] > 1 else 0]
        if not data.any_category:
            return SplitArrays(np.full(len(nodes), 2), column, *self._cuts(features, nodes, column))
        splits = SplitArrays.leaves(len(nodes))
        splits.branch_counts[:], splits.column = 2, column
        cut = (~data.is_category[column]).nonzero()[0]
        splits.threshold[cut], splits.fallback[cut] = self._cuts(features[cut], nodes[cut], column[cut])
        self._add_groups(splits, features, nodes)
        return splits

    def _cuts(self, features: Ints, nodes: Ints, columns: Ints) -> tuple[Floats, Ints]:
        """Each pair's threshold, and the branch for its blanks."""
        context = self.context
        position, _, blank_left = self.cuts.locate(features, nodes, self.gain[features, nodes])

        def values_at(*positions: Ints) -> Floats:
            rows = context.frontier.rows.take(self.sorted_columns.positions[features, np.array(positions)])
            return context.data.values[columns, rows]

        (below, above), steps = values_at(position, position + 1), context.data.steps[columns]
        if context.rules.cuts == "midpoints":
            return midpoints(below, above, steps), 1 - blank_left
        last = context.last_filled(self.sorted_columns)[features, nodes]
        least, most = values_at(context.frontier.starts[nodes], last)
        return grid_thresholds(least, most, below, above, steps), 1 - blank_left

    def _add_groups(self, splits: SplitArrays, features: Ints, nodes: Ints) -> None:
        if not self.groupings:
            return
        cells, branches = self.groupings
        pair_of = np.full(self.gain.shape, -1)
        pair_of[features, nodes] = np.arange(len(nodes))
        pair = pair_of[cells.features, cells.nodes].repeat(cells.sizes)
        kept = (pair >= 0).nonzero()[0]
        if len(kept):
            pair, branch = pair[kept], branches[kept]
            splits.add_groups(pair, cells.codes[kept], branch)
            np.maximum.at(splits.branch_counts, pair, branch + 1)
            splits.set_fallbacks(pair, branch, cells.rows[kept])
