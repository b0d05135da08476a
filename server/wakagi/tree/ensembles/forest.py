"""Growing the trees of a random forest, many in each pass."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.draws import bootstrap, derive, draw_columns
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import Descent, Level, grow_levels, take_offers, walk
from wakagi.tree.impurity import Summary
from wakagi.tree.rules import Rules
from wakagi.tree.search.level import Search
from wakagi.tree.search.sorted_columns import sort_lanes
from wakagi.tree.split_arrays import SplitArrays

# About how many rows, over all its trees, a batch holds.
_BATCH_ROWS = 250_000


@dataclass(frozen=True, slots=True)
class Plan:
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


class _DrawnColumns:
    def __init__(self, data: Dataset, rules: Rules, count: int, seeds: Array) -> None:
        self.data = data
        self.rules = rules
        self.count = count
        self.seeds = seeds  # by node of the level

    def _search(self, frontier: Frontier, summary: Summary, columns: Ints) -> Search:
        return Search(self.data, self.rules, frontier, summary, sort_lanes(self.data, frontier, columns))

    def choose(self, frontier: Frontier, summary: Summary, nodes: Ints) -> tuple[SplitArrays, Floats]:
        seeds, every = self.seeds[nodes], len(self.data.names)
        # Sorted, so that the leftmost column wins a tie.
        search = self._search(frontier, summary, np.sort(draw_columns(seeds, every, self.count), axis=0))
        questions, gain = take_offers(search, *search.choose())
        if self.count < every and np.count_nonzero(gain) < len(gain):
            stuck = (gain == 0).nonzero()[0]
            part = frontier.gather(frontier.positions_of(gain == 0), frontier.sizes[stuck])
            search = self._search(
                part, summary.select(stuck), draw_columns(seeds[stuck], every, every)[self.count :]
            )
            first = search.worthwhile(search.gain).argmax(axis=0)
            later, gain[stuck] = take_offers(search, first, search.gain[first, np.arange(len(stuck))])
            questions.put(stuck, later)
        return questions, gain

    def descend(self, descent: Descent, kept: Ints | None) -> None:
        self.seeds = derive(self.seeds[descent.children.parents], descent.children.branches)


@dataclass(frozen=True, eq=False)
class Batch:
    trees: range
    drawn: Ints  # trees × training rows
    levels: list[Level]

    def predict(self, values: Floats, rows: Ints) -> Array:
        """Trees × rows. `values` is laid out as in a Dataset."""
        count = len(self.trees)
        predictions = np.empty(count * len(rows), self.levels[0].summary.prediction.dtype)
        roots = np.arange(count).repeat(len(rows))
        for level, walkers, nodes in walk(self.levels, values, roots, np.tile(rows, count)):
            ending = (level.questions.width == 0).take(nodes, mode="wrap").nonzero()[0]
            predictions[walkers.take(ending)] = level.summary.prediction.take(nodes.take(ending))
        return predictions.reshape(count, len(rows))


def grow_batch(data: Dataset, rules: Rules, rows: Ints, plan: Plan, trees: range) -> Batch:
    seeds, rules = plan.seeds(trees), rules._replace(max_depth=plan.max_depth)
    drawn = bootstrap(seeds, len(rows), plan.draws(len(rows)))
    # A row drawn several times takes one position, and weighs that much.
    cells = (drawn > 0).ravel().nonzero()[0]
    sizes = np.diff(cells.searchsorted(np.arange(len(trees) + 1) * len(rows)))
    roots = Frontier(np.tile(rows, len(trees)).take(cells), sizes, drawn.take(cells))
    chooser = _DrawnColumns(data, rules, plan.columns, node_seed(seeds, []))
    return Batch(trees, drawn, list(grow_levels(data, rules, roots, chooser=chooser)))


def grow_forest(data: Dataset, rules: Rules, rows: Ints, plan: Plan) -> Iterator[Batch]:
    size = max(1, min(_BATCH_ROWS, 4_000_000 // len(data.names)) // len(rows))
    for first in range(0, plan.trees, size):
        yield grow_batch(data, rules, rows, plan, range(first, min(first + size, plan.trees)))
