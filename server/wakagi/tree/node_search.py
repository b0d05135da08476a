"""The split search at one node: each variable's best split, and the gain of each of its candidates."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.data import BLANK_RANK, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.rules import Rules
from wakagi.tree.search.context import INVALID
from wakagi.tree.search.grid import grid_points
from wakagi.tree.search.groupings import EXHAUSTIVE, candidates_of, cells_of
from wakagi.tree.search.level import Search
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

    rows: Ints  # filled rows
    values: Floats  # filled rows
    gains: Floats  # filled rows; INVALID where there is no cut


@dataclass(frozen=True, eq=False)
class Candidates:
    thresholds: Floats  # candidates, in increasing order
    gains: Floats  # candidates
    filled_left: Ints  # candidates: how many of the curve's rows lie left of each


class NodeSearch:
    """The search of the node that holds these rows."""

    def __init__(self, data: Dataset, rules: Rules, rows: Ints) -> None:
        self.data = data
        self.rules = rules
        frontier = Frontier(rows, np.array([len(rows)]))
        summary = data.objective.summarise(frontier, rules.criterion)
        self._search = search = Search(data, rules, frontier, summary, every_column(data, frontier))
        self.impurity, self.tolerance = summary.impurity.item(), search.context.tolerance.item()

    @cached_property
    def tied(self) -> list[str]:
        """The variables whose best split is the node's best, in column order."""
        return list(compress(self.data.names, self._search.is_best().ravel().tolist()))

    @cached_property
    def by_column(self) -> dict[str, BestSplit]:
        """The best split of each variable that has one, in column order."""
        search = self._search
        features = search.has_split.nonzero()[0]
        splits = search.splits_of(features, np.zeros(len(features), np.intp)).to_splits(self.data)
        gains, ratios, competing = (
            search.gain[features, 0].tolist(),
            [None] * len(features),
            [True] * len(features),
        )
        if self.rules.criterion == "gain_ratio":
            ratios, competing = (
                search.ratios()[features, 0].tolist(),
                search.competing()[features, 0].tolist(),
            )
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
        """The gain of the best split, without the cost of working out its threshold."""
        return float(self._search.gain[self.data.index[self.tied[0]], 0]) if self.tied else None

    @property
    def nbytes(self) -> int:
        positions = self._search.sorted_columns.positions
        return 4 * positions.nbytes + 64 * positions.shape[1] + 1000 * len(self.data.names)

    def curve(self, column: str) -> Curve:
        feature, search = self.data.index[column], self._search
        ranks = search.sorted_columns.ranks
        filled = None if ranks is None else int(ranks[feature].searchsorted(np.int32(BLANK_RANK)))
        rows = search.context.frontier.rows.take(search.sorted_columns.positions[feature, :filled])
        return Curve(rows, self.data.values[feature].take(rows), search.cuts.curves[feature, :filled])

    def candidates(self, column: str) -> Candidates:
        curve = self.curve(column)
        values, step = curve.values, self.data.variables[self.data.index[column]].step
        if self.rules.cuts == "grid" and len(values) and values[0] < values[-1]:
            points = np.array(grid_points(float(values[0]), float(values[-1])))
            last = values.searchsorted(points) - 1
            points, last = points[curve.gains[last] > INVALID], last[curve.gains[last] > INVALID]
            thresholds = round_thresholds(points, values[last], values[last + 1], step)
            if step:
                # Several grid points may round up to one multiple.
                thresholds, first = np.unique(thresholds, return_index=True)
                last = last[first]
        else:
            last = (curve.gains > INVALID).nonzero()[0]
            thresholds = midpoints(values[last], values[last + 1], step)
        gains = curve.gains[last]
        return Candidates(thresholds, np.where(gains > self.tolerance, gains, 0.0), last + 1)

    def twin(self, column: str) -> float | None:
        """The next threshold, if any, that cuts elsewhere and gains as much as the column's best."""
        best = self.by_column[column]
        gains = self._search.cuts.gains[self.data.index[column]]
        if not isinstance(best.split, Cut) or np.count_nonzero(gains >= best.gain - self.tolerance) < 2:
            return None
        found = self.candidates(column)
        equal = (found.gains >= best.gain - self.tolerance).nonzero()[0]
        others = equal[found.filled_left[equal] > found.filled_left[equal[0]]]
        return float(found.thresholds[others[0]]) if len(others) else None

    def groupings(self, column: str, count: int) -> list[tuple[Grouping, float]]:
        """The best `count` groupings of a category variable that has a split, best first."""
        best = self.by_column[column]
        assert isinstance(best.split, Grouping)
        found = {best.split: best.gain}
        if self.rules.categories == "multiway":
            return list(found.items())
        feature, context = self.data.index[column], self._search.context
        cells, sums = cells_of(
            context,
            context.cumulative_sums(self._search.sorted_columns, slice(feature, feature + 1)),
            feature,
        )
        candidates = candidates_of(
            context, [cells.rows, *sums], cells.nodes, np.arange(len(cells.rows))[None]
        )
        names = np.array(self.data.variables[feature].categories, object)[cells.codes]
        gains = candidates.gains[0]
        for candidate in (-np.rint(gains / (self.tolerance or 1))).argsort(kind="stable").tolist():
            if len(found) == count or gains[candidate] == INVALID:
                break
            right = candidates.goes_right(np.array([0]), np.array([candidate]))[0]
            gain = float(gains[candidate])
            grouping = Grouping(column, (tuple(names[~right]), tuple(names[right])))
            found.setdefault(grouping, gain if gain > self.tolerance else 0.0)
        return list(found.items())

    def is_approximate(self, column: str) -> bool:
        """Whether a better grouping than the one found may exist."""
        split = self.by_column[column].split
        if not isinstance(split, Grouping) or self.rules.categories == "multiway":
            return False
        classes = np.count_nonzero(self._search.context.summary.counts)
        return sum(map(len, split.groups)) > EXHAUSTIVE and bool(classes > 2 or self.rules.min_rows_leaf > 1)


class NodeBest(NamedTuple):
    split: Split | None = None
    gain: float | None = None


def best_splits(data: Dataset, rules: Rules, nodes: list[Ints]) -> list[NodeBest]:
    """The best split of each of many nodes, given by their rows."""
    if not nodes:
        return []
    frontier = Frontier.of(nodes)
    summary = data.objective.summarise(frontier, rules.criterion)
    search = Search(data, rules, frontier, summary, every_column(data, frontier))
    features, gains = search.choose()
    pairs = zip(search.splits_where(gains > INVALID, features).to_splits(data), gains.tolist(), strict=True)
    return [NodeBest(split, gain) if split else NodeBest() for split, gain in pairs]
