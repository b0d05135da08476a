"""Running totals along a block of lanes: what both kinds of variable are searched from."""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Bools, Floats, Ints
from wakagi.tree.data import BLANK_RANK, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import Summary
from wakagi.tree.rules import TIE, Rules
from wakagi.tree.search.pair_counts import FEWEST_CLASSES, PairCountGini
from wakagi.tree.search.sorted_columns import SortedColumns
from wakagi.tree.search.statistics import tally_of

# The gain of something that is not a candidate.
CLOSED = -1.0


@dataclass(slots=True)
class Running:
    """Totals from the start of each position's node up to and including it."""

    positions: Ints
    ranks: Array | None
    columns: Ints
    rows: Array  # by position alone when every row counts once
    words: list[Ints]  # none where many classes are quicker to count another way

    def tied(self) -> Bools:
        """Whether the next position holds the same value. At a node's last position it means nothing."""
        assert self.ranks is not None
        flat, tied = self.ranks.ravel(), np.zeros(self.ranks.shape, bool)
        np.equal(flat[1:], flat[:-1], out=tied.ravel()[:-1])
        return tied

    def rows_at(self, flat: Ints) -> Ints:
        rows = self.rows.take(flat if self.rows.ndim == 2 else flat % len(self.rows))
        return rows.astype(np.int64, copy=False)


class Scan:
    """What every lane of one frontier shares."""

    def __init__(self, data: Dataset, rules: Rules, frontier: Frontier, summary: Summary) -> None:
        self.data = data
        self.rules = rules
        self.frontier = frontier
        self.summary = summary
        self.tally = tally_of(data, frontier, summary, rules.criterion)
        self.tolerance: Floats = TIE * summary.impurity
        self.size = len(frontier.rows)
        self._many_classes = (data.class_count or 0) >= FEWEST_CLASSES
        self.mixing = None
        if rules.criterion == "gini" and self._many_classes:
            self.mixing = PairCountGini(data.target.take(frontier.rows), frontier, summary)
        self._places = None
        if frontier.weights is None:
            self._places = np.arange(1, self.size + 1)
            if len(frontier.sizes) > 1:
                self._places -= frontier.spread(frontier.starts)

    @property
    def ends(self) -> Ints:
        """Each node's last position."""
        return self.frontier.stops - 1

    def last_filled(self, positions: Ints, ranks: Array | None) -> Ints:
        """Lanes × nodes: the last position that is not blank, or the node's first."""
        if ranks is None or not self.data.any_blanks:
            return self.ends[None].repeat(len(positions), axis=0)
        blanks = np.add.reduceat(ranks == BLANK_RANK, self.frontier.starts, axis=1, dtype=np.int32)
        return np.maximum(self.ends - blanks, self.frontier.starts)

    def run(self, lanes: SortedColumns, block: slice) -> Running:
        positions = lanes.positions[block]
        ranks = None if lanes.ranks is None else lanes.ranks[block]
        columns, words, rows = lanes.columns[block], [], self._places
        if self._needs_words(columns):
            pairs = zip(self.tally.words, self.tally.totals, strict=True)
            words = [self._accumulate(word, totals, positions) for word, totals in pairs]
        elif self.frontier.weights is not None:
            rows = self._accumulate(self.frontier.weights, self.summary.rows, positions)
        return Running(positions, ranks, columns, self.tally.rows_in(words) if rows is None else rows, words)

    def _needs_words(self, columns: Ints) -> bool:
        if not self._many_classes:
            return True
        # Categories alone are summed cell by cell.
        if self.data.is_category[columns].all():
            return False
        # Blanks and categories move many rows at once, which takes a count of each class.
        return self.mixing is None or bool((self.data.has_blanks | self.data.is_category)[columns].any())

    def _accumulate(self, word: Ints, totals: Ints, positions: Ints) -> Ints:
        running = word.take(positions, mode="clip")
        if len(totals) > 1:
            # Taking back each node's total at the next one's start lets one running sum serve all.
            running[:, self.frontier.starts[1:]] -= totals[:-1]
        return np.add.accumulate(running, axis=1, out=running)
