"""What the search of one frontier shares, and the cumulative sums from which gains are worked out."""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Bools, Floats, Int64s, Ints
from wakagi.tree.data import BLANK_RANK, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.objective import Summary
from wakagi.tree.rules import TIE, Rules
from wakagi.tree.search.pair_counts import FEWEST_CLASSES, PairCountGini
from wakagi.tree.search.sorted_columns import SortedColumns
from wakagi.tree.search.statistics import statistics_of

# The gain of something that is not a candidate.
INVALID = -1.0


@dataclass(slots=True, eq=False)
class CumulativeSums(SortedColumns):
    """A block of features, with totals from the start of each position's node up to and including it."""

    rows: Array  # features × positions; just positions when every row counts once
    sums: list[Int64s]  # each features × positions; none where many classes are counted another way

    def tied(self) -> Bools:
        """Whether the next position holds the same value. At a node's last position it means nothing."""
        assert self.ranks is not None
        flat, tied = self.ranks.ravel(), np.zeros(self.ranks.shape, bool)
        np.equal(flat[1:], flat[:-1], out=tied.ravel()[:-1])
        return tied

    def rows_at(self, flat: Ints) -> Ints:
        rows = self.rows.take(flat if self.rows.ndim == 2 else flat % len(self.rows))
        return rows.astype(np.intp, copy=False)


class SearchContext:
    """The inputs and statistics that every feature of one frontier shares."""

    def __init__(self, data: Dataset, rules: Rules, frontier: Frontier, summary: Summary) -> None:
        self.data = data
        self.rules = rules
        self.frontier = frontier
        self.summary = summary
        self.statistics = statistics_of(data, frontier, summary, rules.criterion)
        self.tolerance: Floats = TIE * summary.impurity  # nodes
        self.size = len(frontier.rows)
        self._many_classes = (data.class_count or 0) >= FEWEST_CLASSES
        self.pair_count_gini = None
        if rules.criterion == "gini" and self._many_classes:
            self.pair_count_gini = PairCountGini(data.target.take(frontier.rows), frontier, summary)
        self.ends: Ints = frontier.stops - 1  # nodes: the last position of each
        self._places = None  # positions: the rows up to and including each, unless rows have weights
        if frontier.weights is None:
            self._places = np.arange(1, self.size + 1)
            if len(frontier.sizes) > 1:
                self._places -= frontier.spread(frontier.starts)

    def last_filled(self, sorted_columns: SortedColumns) -> Ints:
        """The last position that is not blank, or else the node's first: features × nodes."""
        if (ranks := sorted_columns.ranks) is None or not self.data.any_blanks:
            return self.ends[None].repeat(len(sorted_columns.columns), axis=0)
        blanks = np.add.reduceat(ranks == BLANK_RANK, self.frontier.starts, axis=1, dtype=np.int32)
        return np.maximum(self.ends - blanks, self.frontier.starts)

    def cumulative_sums(self, sorted_columns: SortedColumns, block: slice) -> CumulativeSums:
        positions = sorted_columns.positions[block]
        ranks = None if sorted_columns.ranks is None else sorted_columns.ranks[block]
        columns, sums, rows = sorted_columns.columns[block], [], self._places
        if self._needs_sums(columns):
            pairs = zip(self.statistics.terms, self.statistics.totals, strict=True)
            sums = [self._accumulate(terms, totals, positions) for terms, totals in pairs]
        elif self.frontier.weights is not None:
            rows = self._accumulate(self.frontier.weights, self.summary.rows, positions)
        rows = self.statistics.rows_in(sums) if rows is None else rows
        return CumulativeSums(positions, ranks, columns, rows, sums)

    def _needs_sums(self, columns: Ints) -> bool:
        if not self._many_classes:
            return True
        # Categories alone are summed cell by cell. Beside numbers they, like blanks, need each class's count.
        is_category = self.data.is_category[columns]
        is_plain = not (is_category | self.data.has_blanks[columns]).any()
        return not (is_category.all() or (self.pair_count_gini and is_plain))

    def _accumulate(self, terms: Array, totals: Array, positions: Ints) -> Array:
        cumulative = terms.take(positions)
        if len(totals) > 1:
            # Taking back each node's total at the next one's start lets one running sum serve all.
            cumulative[:, self.frontier.starts[1:]] -= totals[:-1]
        return np.add.accumulate(cumulative, axis=1, out=cumulative)
