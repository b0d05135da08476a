"""Growing the trees of a random forest, many in each pass."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.draws import bootstrap, derive, draw_columns
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import Children, Level, Splitter, grow_levels, predict_by_level
from wakagi.tree.objective import Summary
from wakagi.tree.rules import Rules
from wakagi.tree.search.level import Search
from wakagi.tree.search.sorted_columns import sort_columns
from wakagi.tree.split_arrays import SplitArrays

# About how many rows, over all its trees, a batch holds.
_BATCH_ROWS = 250_000


@dataclass(frozen=True, slots=True)
class Plan:
    """The settings of a forest."""

    trees: int
    columns: int  # drawn at each node
    sample_share: float
    max_depth: int
    seed: int

    def seeds(self, trees: range) -> Array:
        return derive(derive(np.array([self.seed], np.uint64), 0), np.array(trees))

    def draws(self, rows: int) -> int:
        return max(1, round(rows * self.sample_share))


def usual_columns(data: Dataset) -> int:
    return max(1, math.isqrt(len(data.names)) if data.class_count else len(data.names) // 3)


def node_seed(tree_seed: Array, branches: list[int]) -> Array:
    seed = derive(tree_seed, 1 << 40)
    for branch in branches:
        seed = derive(seed, branch)
    return seed


class _RandomSplitter(Splitter):
    """Chooses from `count` variables drawn at each node, and draws on where none of them splits it."""

    def __init__(self, data: Dataset, rules: Rules, count: int, seeds: Array) -> None:
        super().__init__(data, rules)
        self.count = count
        self.seeds = seeds  # the level's nodes

    def _search(self, frontier: Frontier, summary: Summary, columns: Ints) -> Search:
        return Search(self.data, self.rules, frontier, summary, sort_columns(self.data, frontier, columns))

    def choose(self, frontier: Frontier, summary: Summary, nodes: Ints) -> tuple[SplitArrays, Floats]:
        seeds, every = self.seeds[nodes], len(self.data.names)
        # Sorted, so that the leftmost column wins a tie.
        search = self._search(frontier, summary, np.sort(draw_columns(seeds, every, self.count), axis=0))
        splits, gain = search.worthwhile_splits(*search.choose())
        if self.count < every and np.count_nonzero(gain) < len(gain):
            stuck = (gain == 0).nonzero()[0]
            part = frontier.gather(frontier.positions_of(gain == 0), frontier.sizes[stuck])
            later_columns = draw_columns(seeds[stuck], every, every)[self.count :]
            search = self._search(part, summary.select(stuck), later_columns)
            first = search.worthwhile(search.gain).argmax(axis=0)
            later, gain[stuck] = search.worthwhile_splits(first, search.gain[first, np.arange(len(stuck))])
            splits.put(stuck, later)
        return splits, gain

    def descend(self, children: Children, origins: Ints, left_count: int) -> None:
        self.seeds = derive(self.seeds[children.parents], children.branches)


@dataclass(frozen=True, eq=False)
class Batch:
    """Some trees of a forest, grown together."""

    trees: range
    drawn: Ints  # trees × training rows: how many times each was drawn
    levels: list[Level]

    def predict(self, values: Floats, rows: Ints) -> Array:
        """The predictions, trees × rows. `values` is laid out as in a Dataset."""
        count = len(self.trees)
        roots = np.arange(count).repeat(len(rows))
        *_, predictions = predict_by_level(self.levels, values, roots, np.tile(rows, count))
        return predictions.reshape(count, len(rows))


def grow_batch(data: Dataset, rules: Rules, rows: Ints, plan: Plan, trees: range) -> Batch:
    seeds, rules = plan.seeds(trees), rules._replace(max_depth=plan.max_depth)
    drawn = bootstrap(seeds, len(rows), plan.draws(len(rows)))
    # A row drawn several times takes one position, and weighs that much.
    cells = (drawn > 0).ravel().nonzero()[0]
    sizes = np.diff(cells.searchsorted(np.arange(len(trees) + 1) * len(rows)))
    roots = Frontier(np.tile(rows, len(trees)).take(cells), sizes, drawn.take(cells))
    splitter = _RandomSplitter(data, rules, plan.columns, node_seed(seeds, []))
    return Batch(trees, drawn, list(grow_levels(data, rules, roots, splitter=splitter)))


def grow_forest(data: Dataset, rules: Rules, rows: Ints, plan: Plan) -> Iterator[Batch]:
    size = max(1, min(_BATCH_ROWS, 4_000_000 // len(data.names)) // len(rows))
    for first in range(0, plan.trees, size):
        yield grow_batch(data, rules, rows, plan, range(first, min(first + size, plan.trees)))
