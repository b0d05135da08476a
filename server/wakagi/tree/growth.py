"""Automatic growth: any number of trees at once, a whole level in each pass."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints, starts_of
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.objective import Summary
from wakagi.tree.rules import TIE, Rules
from wakagi.tree.search.level import Search
from wakagi.tree.search.sorted_columns import SortedColumns, carry_down, every_column
from wakagi.tree.split_arrays import SplitArrays, walk
from wakagi.tree.splits import Split, branch_count, preorder_key


class Children:
    """The nodes of the next level, numbered so: every first child, then every second, and so on."""

    def __init__(self, branch_counts: Ints) -> None:
        split = branch_counts.nonzero()[0]
        self.two_way = not np.count_nonzero(branch_counts.take(split) != 2)
        if self.two_way:
            self.parents: Ints = np.concatenate([split, split])  # children
            self.branches: Ints = np.arange(2).repeat(len(split))  # children
        else:
            parents = np.arange(len(branch_counts)).repeat(branch_counts)
            branches = np.arange(len(parents)) - starts_of(branch_counts).repeat(branch_counts)
            order = branches.argsort(kind="stable")
            self.parents, self.branches = parents[order], branches[order]

    @cached_property
    def numbers(self) -> Ints:
        """The children's numbers, listed parent by parent."""
        return self.parents.argsort(kind="stable")


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes at one distance from the roots."""

    summary: Summary
    splits: SplitArrays
    gain: Floats  # nodes; 0 for a leaf
    children: Children


class Splitter:
    """Chooses the splits of each level in turn, from every variable."""

    def __init__(self, data: Dataset, rules: Rules) -> None:
        self.data = data
        self.rules = rules
        self._sorted: SortedColumns | None = None

    def choose(self, frontier: Frontier, summary: Summary, nodes: Ints) -> tuple[SplitArrays, Floats]:
        """The split and gain of each node of the frontier. `nodes` are their numbers in the level."""
        self._sorted = self._sorted or every_column(self.data, frontier)
        search = Search(self.data, self.rules, frontier, summary, self._sorted)
        return search.worthwhile_splits(*search.choose())

    def descend(self, children: Children, origins: Ints, left_count: int) -> None:
        """Moves to the next frontier, made of these positions of the last. The first so many went left."""
        last = self._sorted
        self._sorted = carry_down(last, origins, left_count) if last and children.two_way else None


def grow_levels(
    data: Dataset, rules: Rules, roots: Frontier, depths: Ints | None = None, splitter: Splitter | None = None
) -> Iterator[Level]:
    """The levels of the trees that grow from these roots, which lie at these depths."""
    splitter = splitter or Splitter(data, rules)
    depths = np.zeros(len(roots.sizes), np.intp) if depths is None else depths
    frontier, children, origins = roots, None, np.arange(len(roots.rows))
    while True:
        summary = data.objective.summarise(frontier, rules.criterion)
        is_open = (summary.impurity != 0) & (depths < rules.max_depth)
        is_open &= summary.rows >= rules.min_rows_split
        nodes = is_open.nonzero()[0]
        splits, gain = SplitArrays.leaves(len(depths)), np.zeros(len(depths))
        if len(nodes) and data.names:
            open_summary = summary
            if len(nodes) < len(depths):
                kept, open_summary = frontier.positions_of(is_open), summary.select(nodes)
                frontier, origins = frontier.gather(kept, frontier.sizes[nodes]), origins.take(kept)
            if children:
                splitter.descend(children, origins, int(frontier.sizes.dot(children.branches[nodes] == 0)))
            chosen, gain[nodes] = splitter.choose(frontier, open_summary, nodes)
            splits.put(nodes, chosen)
        children = Children(splits.branch_counts)
        yield Level(summary, splits, gain, children)
        if not len(children.parents):
            return
        origins, sizes = _partition(data, frontier, chosen, children)
        frontier, depths = frontier.gather(origins, sizes), depths.take(children.parents) + 1


def _partition(
    data: Dataset, frontier: Frontier, splits: SplitArrays, children: Children
) -> tuple[Ints, Ints]:
    """The frontier's positions in order of the child that they go to, and each child's size."""
    if not children.two_way:
        positions = np.arange(len(frontier.rows))
        child, _, positions = splits.send_down(data.values, frontier.nodes, frontier.rows, positions)
        child = children.numbers.take(child)
        return positions.take(child.argsort(kind="stable")), np.bincount(child)
    # Two branches need no sort.
    branches = splits.branches(data.values, frontier.nodes, frontier.rows)
    left, right = (branches == 0).nonzero()[0], (branches == 1).nonzero()[0]
    split = splits.branch_counts.nonzero()[0]
    right_sizes = np.add.reduceat(branches, frontier.starts)[split]
    return np.concatenate([left, right]), np.concatenate([frontier.sizes[split] - right_sizes, right_sizes])


def predict_by_level(levels: list[Level], values: Floats, roots: Ints, rows: Ints) -> Iterator[Array]:
    """Each row's prediction if its tree stopped at each level in turn. One array is updated in place."""
    predictions = np.empty(len(rows), levels[0].summary.prediction.dtype)
    routes = ((level.splits, level.children.numbers) for level in levels)
    for level, (indexes, nodes) in zip(levels, walk(routes, values, roots, rows), strict=False):
        predictions[indexes] = level.summary.prediction.take(nodes)
        yield predictions


@dataclass(frozen=True, slots=True)
class GrownSplit:
    """One step of growth: a split, and the node that takes it."""

    path: str
    split: Split
    weighted_gain: float  # rows × gain
    tolerance: float


def steps_of(data: Dataset, levels: Iterator[Level], paths: list[str]) -> Iterator[GrownSplit]:
    """Every split in the levels that grew from the nodes with these paths."""
    for level in levels:
        rows = level.summary.rows
        gains, tolerances = (rows * level.gain).tolist(), (TIE * rows * level.summary.impurity).tolist()
        splits = level.splits.to_splits(data)
        for path, split, *figures in zip(paths, splits, gains, tolerances, strict=True):
            if split:
                yield GrownSplit(path, split, *figures)
        children = zip(level.children.parents.tolist(), level.children.branches.tolist(), strict=True)
        paths = [f"{paths[parent]}-{branch}" for parent, branch in children]


def best_first(steps: dict[str, GrownSplit], leaves: list[str], room: int) -> Iterator[GrownSplit]:
    """The steps in the order of growth to `room` more leaves: most rows × gain first, then in pre-order."""
    # Thousands of small nodes can gain the same, so each distinct gain has a heap of its own.
    gains: list[float] = []
    waiting: dict[float, list[tuple[list[int], str]]] = {}

    def push(paths: list[str]) -> None:
        for path in filter(steps.__contains__, paths):
            if (gain := -steps[path].weighted_gain) not in waiting:
                heapq.heappush(gains, gain)
            heapq.heappush(waiting.setdefault(gain, []), (preorder_key(path), path))

    push(leaves)
    while gains and room > 0:
        # Gains that differ only by rounding are equal.
        tied = [heapq.heappop(gains)]
        while gains and gains[0] <= tied[0] + steps[waiting[tied[0]][0][1]].tolerance:
            tied.append(heapq.heappop(gains))
        step = steps[heapq.heappop(min((waiting[gain] for gain in tied), key=lambda heap: heap[0]))[1]]
        for gain in tied:
            if waiting[gain]:
                heapq.heappush(gains, gain)
            else:
                del waiting[gain]
        if (added := branch_count(step.split) - 1) <= room:
            room -= added
            yield step
            push([f"{step.path}-{branch}" for branch in range(added + 1)])
