"""Running totals along a block of lanes: what both kinds of variable are searched from."""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Bools, Floats, Ints
from wakagi.tree.data import BLANK_RANK, Dataset
from wakagi.tree.frontier import Frontier, Lanes
from wakagi.tree.impurity import Summary
from wakagi.tree.rules import TIE, Rules
from wakagi.tree.tally import tally_of

# The gain of something that is not a candidate.
CLOSED = -1.0


@dataclass(slots=True)
class Running:
    """Totals from the start of each position's node up to and including it."""

    ranks: Array
    columns: Ints
    rows: Ints  # by position alone when every row counts once
    words: list[Ints]
    tied: Bools  # the next position holds the same value, or belongs to another node

    def rows_at(self, flat: Ints) -> Ints:
        return self.rows.take(flat if self.rows.ndim == 2 else flat % len(self.rows))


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
        self.ends = frontier.stops - 1  # each node's last position
        self._places = np.arange(1, self.size + 1)
        if frontier.weights is None and len(self.ends) > 1:
            self._places -= frontier.spread(frontier.starts)

    def last_filled(self, ranks: Array) -> Ints:
        """Lanes × nodes: the last position that is not blank, or the node's first."""
        blanks = np.add.reduceat(ranks == BLANK_RANK, self.frontier.starts, axis=1, dtype=np.int64)
        return np.maximum(self.ends - blanks, self.frontier.starts)

    def run(self, lanes: Lanes, block: slice) -> Running:
        positions, ranks = lanes.positions[block], lanes.ranks[block]

        def accumulate(word: Ints, totals: Ints) -> Ints:
            running = word.take(positions)
            if len(totals) > 1:
                # Taking back each node's total at the next one's start lets one running sum serve all.
                running[:, self.frontier.starts[1:]] -= totals[:-1]
            return running.cumsum(axis=1, out=running)

        weights = self.frontier.weights
        rows = self._places if weights is None else accumulate(weights, self.summary.rows)
        words = [accumulate(*pair) for pair in zip(self.tally.words, self.tally.totals, strict=True)]
        tied = np.empty(ranks.shape, bool)
        flat = ranks.ravel()
        np.equal(flat[1:], flat[:-1], out=tied.ravel()[:-1])
        tied[:, self.ends] = True
        return Running(ranks, lanes.columns[block], rows, words, tied)
