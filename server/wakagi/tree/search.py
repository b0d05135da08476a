"""The one split search: every node of a frontier against every lane, in one pass."""

import numpy as np

from wakagi.tree.arrays import Bools, Floats, Ints, blocks, starts_of
from wakagi.tree.cuts import CutSearch
from wakagi.tree.data import BLANK_RANK, FIELD, FIELD_BITS, Dataset
from wakagi.tree.frontier import Frontier, Lanes
from wakagi.tree.groupings import Cells, best_groupings, cells_of
from wakagi.tree.impurity import Summary
from wakagi.tree.questions import Questions
from wakagi.tree.rules import Rules
from wakagi.tree.scan import CLOSED, Scan
from wakagi.tree.thresholds import grid_thresholds, midpoints


class Search:
    """Each lane's offer to each node: its best split there. The arrays are lanes × nodes."""

    def __init__(
        self,
        data: Dataset,
        rules: Rules,
        frontier: Frontier,
        summary: Summary,
        lanes: Lanes,
        *,
        keep_curves: bool = False,
    ) -> None:
        self.scan = scan = Scan(data, rules, frontier, summary)
        self.lanes = lanes
        shape = (len(lanes.keys), len(frontier.sizes))
        self.gain: Floats = np.full(shape, CLOSED)
        self.curves: list[Floats] = []  # by lane, if kept
        self._position, self._left_rows = np.zeros((2, *shape), np.int64)
        self._blank_left = np.zeros(shape, bool)
        self.groupings: list[tuple[Ints, Cells, Ints]] = []  # the pairs' lanes, their cells, each's branch

        cuts = CutSearch(scan)
        for block in blocks(shape[0], scan.size):
            running = scan.run(lanes.keys[block], lanes.columns[block])
            category_count = np.count_nonzero(data.is_category[running.columns])
            curves = np.empty((len(running.keys), 0))
            if category_count < running.columns.size:
                best = cuts.best(running)
                self.gain[block], self._position[block] = best.gain, best.position
                self._left_rows[block], self._blank_left[block] = best.left_rows, best.blank_left
                curves = best.curves
            if category_count:
                cells = cells_of(scan, running)
                gains, branches = best_groupings(scan, cells)
                self.gain[cells.lanes + block.start, cells.nodes] = gains
                self.groupings.append((cells.lanes + block.start, cells, branches))
            if keep_curves:
                self.curves += list(curves)
        self.offered: Bools = self.gain > CLOSED
        self.gain[self.offered & (self.gain <= scan.tolerance)] = 0

    def leaders(self) -> Bools:
        """The offers that equal their node's best."""
        merit = self.gain
        if self.scan.rules.criterion == "gain_ratio":
            merit = np.where(self.competing(), self.ratios(), CLOSED)
        leaders: Bools = self.offered & (merit >= merit.max(axis=0) - self.scan.tolerance)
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
        left = self._left_rows / rows
        entropy = bits(left) + bits(1 - left)
        for lanes, cells, branches in self.groupings:
            starts = starts_of(cells.sizes)
            sizes = np.bincount(starts.repeat(cells.sizes) + branches, cells.rows, len(branches))
            entropy[lanes, cells.nodes] = np.add.reduceat(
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

    def questions(self, lanes: Ints, nodes: Ints) -> Questions:
        """The offers of these lanes to these nodes, each of which must exist."""
        data, columns = self.scan.data, self.lanes.columns
        column = columns[lanes, nodes if columns.shape[1] > 1 else 0]
        threshold = np.full(len(nodes), np.nan)
        fallback = 1 - self._blank_left[lanes, nodes]
        questions = Questions(np.full(len(nodes), 2), column, threshold, fallback)
        cut = (~data.is_category[column]).nonzero()[0]
        threshold[cut] = self._thresholds(lanes[cut], nodes[cut], column[cut])
        if len(cut) < len(nodes):
            self._add_groups(questions, lanes, nodes)
        return questions

    def values_at(self, lanes: Ints | int, positions: Ints, columns: Ints | int) -> Floats:
        data = self.scan.data
        rows = self.scan.frontier.rows.take(self.lanes.keys.take(lanes * self.scan.size + positions) & FIELD)
        return data.values.take(columns * data.rows + rows)

    def _thresholds(self, lanes: Ints, nodes: Ints, columns: Ints) -> Floats:
        position = self._position[lanes, nodes]
        below, above = self.values_at(lanes, position + np.array([[0], [1]]), columns)
        if self.scan.rules.cuts == "midpoints":
            return midpoints(below, above)
        starts = self.scan.frontier.starts
        filled = self.lanes.keys >> FIELD_BITS & FIELD != BLANK_RANK
        last = starts[nodes] + np.add.reduceat(filled, starts, axis=1, dtype=np.int64)[lanes, nodes] - 1
        least, most = self.values_at(lanes, np.stack([starts[nodes], last]), columns)
        return grid_thresholds(least, most, below, above)

    def _add_groups(self, questions: Questions, lanes: Ints, nodes: Ints) -> None:
        asked = np.full(self.gain.shape, -1)
        asked[lanes, nodes] = np.arange(len(nodes))
        for pair_lanes, cells, branches in self.groupings:
            question = asked[pair_lanes, cells.nodes].repeat(cells.sizes)
            kept = (question >= 0).nonzero()[0]
            if not len(kept):
                continue
            question, branch = question[kept], branches[kept]
            questions.add_groups(question << FIELD_BITS | cells.codes[kept], branch)
            np.maximum.at(questions.width, question, branch + 1)
            questions.set_fallbacks(question, branch, cells.rows[kept])
