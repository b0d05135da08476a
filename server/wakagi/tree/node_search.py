"""One node's search, in the terms that a student sees: an offer and a curve for each variable."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.data import BLANK_RANK, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import summarise
from wakagi.tree.rules import Rules
from wakagi.tree.search.grid import grid_points
from wakagi.tree.search.groupings import EXHAUSTIVE, candidates_of, cells_of
from wakagi.tree.search.level import Search
from wakagi.tree.search.scan import CLOSED
from wakagi.tree.search.sorted_columns import every_column
from wakagi.tree.search.thresholds import midpoints, round_thresholds
from wakagi.tree.splits import Cut, Grouping, Split


class BestSplit(NamedTuple):
    """A variable's best split."""

    split: Split
    gain: float
    ratio: float | None  # under gain ratio only
    competes: bool  # false when gain ratio rules it out for its low gain


class Curve(NamedTuple):
    """A number variable's filled rows in order of value, and the gain of a cut after each."""

    rows: Ints
    values: Floats
    gains: Floats  # CLOSED where there is no cut


@dataclass(frozen=True, eq=False)
class Candidates:
    thresholds: Floats
    gains: Floats
    filled_left: Ints  # how many of the curve's rows lie left of each


class NodeSearch:
    def __init__(self, data: Dataset, rules: Rules, rows: Ints) -> None:
        self.data = data
        self.rules = rules
        frontier = Frontier(rows, np.array([len(rows)]))
        summary = summarise(data, frontier, rules.criterion)
        self._search = search = Search(data, rules, frontier, summary, every_column(data, frontier))
        self.impurity, self.tolerance = summary.impurity.item(), search.scan.tolerance.item()

    @cached_property
    def tied(self) -> list[str]:
        """The variables whose offer is the best, in column order."""
        return list(compress(self.data.names, self._search.leaders().ravel().tolist()))

    @cached_property
    def by_column(self) -> dict[str, BestSplit]:
        """In column order; only the variables that offer a split."""
        search = self._search
        lanes = search.offered.nonzero()[0]
        splits = search.questions(lanes, np.zeros(len(lanes), np.int64)).splits(self.data)
        gains, ratios, competing = search.gain[lanes, 0].tolist(), [None] * len(lanes), [True] * len(lanes)
        if self.rules.criterion == "gain_ratio":
            ratios, competing = search.ratios()[lanes, 0].tolist(), search.competing()[lanes, 0].tolist()
        return {
            split.column: BestSplit(split, gain, ratio, competes)
            for split, gain, ratio, competes in zip(splits, gains, ratios, competing, strict=True)
            if split
        }

    @property
    def best(self) -> BestSplit | None:
        return self.by_column[self.tied[0]] if self.tied else None

    @property
    def best_gain(self) -> float | None:
        """Needs no threshold worked out."""
        return float(self._search.gain[self.data.index[self.tied[0]], 0]) if self.tied else None

    @property
    def nbytes(self) -> int:
        return (
            4 * self._search.lanes.positions.nbytes
            + 64 * self._search.scan.size
            + 1000 * len(self.data.names)
        )

    def curve(self, column: str) -> Curve:
        lane, search = self.data.index[column], self._search
        ranks = search.lanes.ranks
        filled = None if ranks is None else int(ranks[lane].searchsorted(np.int32(BLANK_RANK)))
        rows = search.scan.frontier.rows.take(search.lanes.positions[lane, :filled])
        return Curve(rows, self.data.values[lane].take(rows), search.cuts.curves[lane, :filled])

    def candidates(self, column: str) -> Candidates:
        curve = self.curve(column)
        values, step = curve.values, self.data.variables[self.data.index[column]].step
        if self.rules.cuts == "grid" and len(values) and values[0] < values[-1]:
            points = np.array(grid_points(float(values[0]), float(values[-1])))
            last = values.searchsorted(points) - 1
            points, last = points[curve.gains[last] > CLOSED], last[curve.gains[last] > CLOSED]
            thresholds = round_thresholds(points, values[last], values[last + 1], step)
            if step:
                # Several grid points may round up to one multiple.
                thresholds, first = np.unique(thresholds, return_index=True)
                last = last[first]
        else:
            last = (curve.gains > CLOSED).nonzero()[0]
            thresholds = midpoints(values[last], values[last + 1], step)
        gains = curve.gains[last]
        return Candidates(thresholds, np.where(gains > self.tolerance, gains, 0.0), last + 1)

    def twin(self, column: str) -> float | None:
        """The next threshold, if any, that cuts elsewhere and gains as much as the column's offer."""
        offer = self.by_column[column]
        gains = self._search.cuts.gains[self.data.index[column]]
        if not isinstance(offer.split, Cut) or np.count_nonzero(gains >= offer.gain - self.tolerance) < 2:
            return None
        found = self.candidates(column)
        equal = (found.gains >= offer.gain - self.tolerance).nonzero()[0]
        others = equal[found.filled_left[equal] > found.filled_left[equal[0]]]
        return float(found.thresholds[others[0]]) if len(others) else None

    def groupings(self, column: str, count: int) -> list[tuple[Grouping, float]]:
        """The best `count` groupings of a category variable that offers one, best first."""
        offer = self.by_column[column]
        assert isinstance(offer.split, Grouping)
        found = {offer.split: offer.gain}
        if self.rules.categories == "multiway":
            return list(found.items())
        lane, scan = self.data.index[column], self._search.scan
        cells, words = cells_of(scan, scan.run(self._search.lanes, slice(lane, lane + 1)), lane)
        candidates = candidates_of(scan, [cells.rows, *words], cells.nodes, np.arange(len(cells.rows))[None])
        names = np.array(self.data.variables[lane].categories, object)[cells.codes]
        gains = candidates.gains[0]
        for candidate in (-np.rint(gains / (self.tolerance or 1))).argsort(kind="stable").tolist():
            if len(found) == count or gains[candidate] == CLOSED:
                break
            right = candidates.goes_right(np.array([0]), np.array([candidate]))[0]
            gain = float(gains[candidate])
            grouping = Grouping(column, (tuple(names[~right]), tuple(names[right])))
            found.setdefault(grouping, gain if gain > self.tolerance else 0.0)
        return list(found.items())

    def is_approximate(self, column: str) -> bool:
        """Whether a better grouping than the one offered may exist."""
        split = self.by_column[column].split
        if not isinstance(split, Grouping) or self.rules.categories == "multiway":
            return False
        classes = np.count_nonzero(self._search.scan.summary.counts)
        return sum(map(len, split.groups)) > EXHAUSTIVE and bool(classes > 2 or self.rules.min_rows_leaf > 1)


class NodeBest(NamedTuple):
    split: Split | None = None
    gain: float | None = None


def best_splits(data: Dataset, rules: Rules, nodes: list[Ints]) -> list[NodeBest]:
    """The best split of each of many nodes, given by their rows."""
    if not nodes:
        return []
    frontier = Frontier.of(nodes)
    summary = summarise(data, frontier, rules.criterion)
    search = Search(data, rules, frontier, summary, every_column(data, frontier))
    lanes, gains = search.choose()
    offered = (gains > CLOSED).nonzero()[0]
    splits = dict(zip(offered.tolist(), search.questions(lanes[offered], offered).splits(data), strict=True))
    return [
        NodeBest(splits[node], gain) if node in splits else NodeBest()
        for node, gain in enumerate(gains.tolist())
    ]
