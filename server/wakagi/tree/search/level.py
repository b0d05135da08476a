"""The one split search: every node of a frontier against every lane, in one pass."""

import numpy as np

from wakagi.tree.arrays import Bools, Floats, Ints, filled, starts_of
from wakagi.tree.data import FIELD_BITS, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import Summary
from wakagi.tree.rules import Rules
from wakagi.tree.search.cuts import CutGains
from wakagi.tree.search.grid import grid_thresholds
from wakagi.tree.search.groupings import CategoryTotals, best_groupings, cells_of
from wakagi.tree.search.scan import CLOSED, Scan
from wakagi.tree.search.sorted_columns import SortedColumns
from wakagi.tree.search.thresholds import midpoints
from wakagi.tree.split_arrays import SplitArrays


class Search:
    """Each lane's offer to each node: its best split there. The arrays are lanes × nodes."""

    def __init__(
        self, data: Dataset, rules: Rules, frontier: Frontier, summary: Summary, lanes: SortedColumns
    ) -> None:
        self.scan = scan = Scan(data, rules, frontier, summary)
        self.lanes = lanes
        self.cuts = CutGains(scan, len(lanes.columns))
        self.groupings: tuple[CategoryTotals, Ints] | None = None  # the cells, and the branch of each
        parts, branches = [], []
        self.gain: Floats = np.empty((len(lanes.columns), len(frontier.sizes)))
        for block in lanes.blocks(data):
            running = scan.run(lanes, block)
            category_count = data.any_category and np.count_nonzero(data.is_category[running.columns])
            if category_count < running.columns.size:
                self.gain[block] = self.cuts.measure(block, running)
            if category_count:
                cells, words = cells_of(scan, running, block.start)
                self.gain[cells.lanes, cells.nodes], taken = best_groupings(scan, cells, words)
                parts.append(cells)
                branches.append(taken)
        if parts:
            self.groupings = CategoryTotals.join(parts), np.concatenate(branches)
        self.offered: Bools = self.gain > CLOSED
        self.gain[self.offered & (self.gain <= scan.tolerance)] = 0.0

    def leaders(self) -> Bools:
        """The offers that equal their node's best."""
        merit = self.gain
        if self.scan.rules.criterion == "gain_ratio":
            merit = np.where(self.competing(), self.ratios(), CLOSED)
        leaders: Bools = merit >= np.maximum.reduce(merit) - self.scan.tolerance
        leaders &= self.offered
        return leaders

    def competing(self) -> Bools:
        """C4.5 lets only offers of at least average gain compete on gain ratio."""
        average = (self.gain * self.offered).sum(axis=0) / np.maximum(self.offered.sum(axis=0), 1)
        competing: Bools = self.offered & (self.gain >= average - self.scan.tolerance)
        return competing

    def ratios(self) -> Floats:
        """Each offer's gain ÷ the entropy of its branch sizes."""

        def bits(share: Floats) -> Floats:
            return -share * np.log2(np.maximum(share, 1e-300))

        rows = self.scan.summary.rows
        entropy = np.ones(self.gain.shape)
        lanes, nodes = (self.offered & ~self.scan.data.is_category[self.lanes.columns]).nonzero()
        left = self.cuts.locate(lanes, nodes, self.gain[lanes, nodes])[1] / rows[nodes]
        entropy[lanes, nodes] = bits(left) + bits(1 - left)
        if self.groupings:
            cells, branches = self.groupings
            starts = starts_of(cells.sizes)
            sizes = np.bincount(starts.repeat(cells.sizes) + branches, cells.rows, len(branches))
            entropy[cells.lanes, cells.nodes] = np.add.reduceat(
                bits(sizes / rows[cells.nodes].repeat(cells.sizes)), starts
            )
        return self.gain / np.where(self.offered, entropy, 1)

    def choose(self) -> tuple[Ints, Floats]:
        """Each node's best lane, the first among equals, and its gain; CLOSED where nothing is offered."""
        lanes = self.leaders().argmax(axis=0)
        return lanes, self.gain[lanes, np.arange(len(lanes))]

    def worthwhile(self, gain: Floats) -> Bools:
        """Whether automatic growth takes a split of this gain."""
        return gain > self.scan.rules.min_gain + self.scan.tolerance

    def questions(self, lanes: Ints, nodes: Ints) -> SplitArrays:
        """The offers of these lanes to these nodes, each of which must exist."""
        data, columns = self.scan.data, self.lanes.columns
        column = columns[lanes, nodes if columns.shape[1] > 1 else 0]
        if not data.any_category:
            return SplitArrays(filled(len(nodes), 2), column, *self._cuts(lanes, nodes, column))
        questions = SplitArrays.leaves(len(nodes))
        questions.width[:], questions.column = 2, column
        cut = (~data.is_category[column]).nonzero()[0]
        questions.threshold[cut], questions.fallback[cut] = self._cuts(lanes[cut], nodes[cut], column[cut])
        self._add_groups(questions, lanes, nodes)
        return questions

    def _cuts(self, lanes: Ints, nodes: Ints, columns: Ints) -> tuple[Floats, Ints]:
        """Each pair's threshold, and the branch for its blanks."""
        scan = self.scan

        lane_starts, column_starts = lanes * scan.size, columns * scan.data.rows

        def values_at(positions: Ints) -> Floats:
            rows = scan.frontier.rows.take(self.lanes.positions.take(lane_starts + positions))
            return scan.data.values.take(column_starts + rows)

        position, _, blank_left = self.cuts.locate(lanes, nodes, self.gain[lanes, nodes])
        below, above, steps = values_at(position), values_at(position + 1), scan.data.steps[columns]
        if scan.rules.cuts == "midpoints":
            return midpoints(below, above, steps), 1 - blank_left
        least = values_at(scan.frontier.starts[nodes])
        most = values_at(scan.last_filled(self.lanes.positions, self.lanes.ranks)[lanes, nodes])
        return grid_thresholds(least, most, below, above, steps), 1 - blank_left

    def _add_groups(self, questions: SplitArrays, lanes: Ints, nodes: Ints) -> None:
        if not self.groupings:
            return
        cells, branches = self.groupings
        asked = np.full(self.gain.shape, -1)
        asked[lanes, nodes] = np.arange(len(nodes))
        question = asked[cells.lanes, cells.nodes].repeat(cells.sizes)
        kept = (question >= 0).nonzero()[0]
        if len(kept):
            question, branch = question[kept], branches[kept]
            questions.add_groups(question << FIELD_BITS | cells.codes[kept], branch)
            np.maximum.at(questions.width, question, branch + 1)
            questions.set_fallbacks(question, branch, cells.rows[kept])
