"""Automatic growth: any number of trees at once, a whole level in each pass."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import Summary, summarise
from wakagi.tree.rules import TIE, Rules
from wakagi.tree.search.level import Search
from wakagi.tree.search.sorted_columns import SortedColumns, carry_lanes, every_column
from wakagi.tree.split_arrays import Children, SplitArrays
from wakagi.tree.splits import Split, branch_count, preorder_key


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes at one distance from the roots."""

    summary: Summary
    questions: SplitArrays
    gain: Floats  # 0 for a leaf
    children: Children


@dataclass(frozen=True, eq=False)
class Descent:
    """How a level came from the last searched frontier."""

    children: Children
    positions: Ints  # where each of its positions was
    left_count: int | None  # how many of them, the first, went left; None after a multiway split


class Chooser(Protocol):
    """Decides which variables each node may use."""

    def choose(self, frontier: Frontier, summary: Summary, nodes: Ints) -> tuple[SplitArrays, Floats]:
        """The question and gain for each of the level's open `nodes`, which the frontier holds."""

    def descend(self, descent: Descent, kept: Ints | None) -> None:
        """The next frontier is the `kept` positions of the new level, or all of them."""


class EveryColumn:
    def __init__(self, data: Dataset, rules: Rules) -> None:
        self.data = data
        self.rules = rules
        self.lanes: SortedColumns | None = None

    def choose(self, frontier: Frontier, summary: Summary, nodes: Ints) -> tuple[SplitArrays, Floats]:
        self.lanes = self.lanes or every_column(self.data, frontier)
        search = Search(self.data, self.rules, frontier, summary, self.lanes)
        return take_offers(search, *search.choose())

    def descend(self, descent: Descent, kept: Ints | None) -> None:
        positions, left_count = descent.positions, descent.left_count
        if self.lanes is None or left_count is None:
            self.lanes = None
            return
        if kept is not None:
            positions, left_count = positions.take(kept), int(kept.searchsorted(left_count))
        self.lanes = carry_lanes(self.lanes, positions, left_count)


def take_offers(search: Search, lanes: Ints, gain: Floats) -> tuple[SplitArrays, Floats]:
    """Splits each node by the given lane's offer, where that is worth it."""
    worthwhile = search.worthwhile(gain)
    nodes = worthwhile.nonzero()[0]
    if len(nodes) == len(lanes):
        return search.questions(lanes, nodes), gain
    questions = SplitArrays.leaves(len(lanes))
    questions.put(nodes, search.questions(lanes[nodes], nodes))
    return questions, gain * worthwhile


def grow_levels(
    data: Dataset, rules: Rules, roots: Frontier, depths: Ints | None = None, chooser: Chooser | None = None
) -> Iterator[Level]:
    chooser = chooser or EveryColumn(data, rules)
    depths = np.zeros(len(roots.sizes), np.int64) if depths is None else depths
    frontier = roots
    descent: Descent | None = None
    while True:
        summary = summarise(data, frontier, rules.criterion)
        is_open = (
            (summary.impurity != 0) & (depths < rules.max_depth) & (summary.rows >= rules.min_rows_split)
        )
        nodes = is_open.nonzero()[0]
        questions, gain = SplitArrays.leaves(len(depths)), np.zeros(len(depths))
        if len(nodes) and data.names:
            kept, open_summary = None, summary
            if len(nodes) < len(depths):
                kept, open_summary = frontier.positions_of(is_open), summary.select(nodes)
                frontier = frontier.gather(kept, frontier.sizes[nodes])
            if descent:
                chooser.descend(descent, kept)
            chosen, gain[nodes] = chooser.choose(frontier, open_summary, nodes)
            questions.put(nodes, chosen)
        children = Children(questions.width)
        yield Level(summary, questions, gain, children)
        if not len(children.parents):
            return

        if children.two_way:
            positions, sizes, left_count = _part_in_two(data, frontier, chosen)
        else:
            branches = _branches(data, frontier, chosen)
            positions = branches.argsort(kind="stable")[np.count_nonzero(branches < 0) :]
            sizes = np.bincount(children.of(nodes[frontier.nodes[positions]], branches[positions]))
            left_count = None
        descent = Descent(children, positions, left_count)
        frontier = frontier.gather(positions, sizes)
        depths = depths.take(children.parents) + 1


def _branches(data: Dataset, frontier: Frontier, questions: SplitArrays) -> Ints:
    """By position. The rows of a node that stays a leaf take branch -1, and go no further."""
    questions.fallback[questions.width == 0] = -1
    return questions.branches(data.values, frontier.nodes, frontier.rows)


def _part_in_two(data: Dataset, frontier: Frontier, questions: SplitArrays) -> tuple[Ints, Ints, int]:
    """The positions that go left and then those that go right, the children's sizes, and how many go left."""
    if data.any_blanks or len(questions.group_keys):
        branches = _branches(data, frontier, questions)
        goes_left, goes_right = branches == 0, branches == 1
    else:
        goes_left, goes_right = questions.sides(data.values, frontier.spread, frontier.rows)
    left, right = goes_left.nonzero()[0], goes_right.nonzero()[0]
    left_sizes = np.add.reduceat(goes_left, frontier.starts, dtype=np.int32)
    sizes = np.concatenate([left_sizes, frontier.sizes - left_sizes])
    if len(left) + len(right) < len(frontier.rows):
        sizes = sizes[np.tile(questions.width > 0, 2)]
    return np.concatenate([left, right]), sizes, len(left)


def walk(levels: list[Level], values: Floats, roots: Ints, rows: Ints) -> Iterator[tuple[Level, Ints, Ints]]:
    """Sends each row down from its root. Yields a level, which of the rows reach it, and their nodes."""
    walkers, nodes = np.arange(len(rows)), roots
    for level in levels:
        yield level, walkers, nodes
        going = (level.questions.width > 0).take(nodes, mode="wrap").nonzero()[0]
        if not len(going):
            return
        if len(going) < len(nodes):
            walkers, nodes, rows = (part.take(going, mode="wrap") for part in (walkers, nodes, rows))
        nodes = level.children.of(nodes, level.questions.branches(values, nodes, rows))


@dataclass(frozen=True, slots=True)
class GrownSplit:
    path: str
    split: Split
    worth: float  # rows × gain
    tolerance: float


def steps_of(data: Dataset, levels: Iterator[Level], paths: list[str]) -> Iterator[GrownSplit]:
    """Every split in the levels that grew from the nodes with these paths."""
    for level in levels:
        rows = level.summary.rows
        worths, tolerances = (rows * level.gain).tolist(), (TIE * rows * level.summary.impurity).tolist()
        for path, split, *figures in zip(
            paths, level.questions.splits(data), worths, tolerances, strict=True
        ):
            if split:
                yield GrownSplit(path, split, *figures)
        children = zip(level.children.parents.tolist(), level.children.branches.tolist(), strict=True)
        paths = [f"{paths[parent]}-{branch}" for parent, branch in children]


def best_first(steps: dict[str, GrownSplit], leaves: list[str], room: int) -> Iterator[GrownSplit]:
    """The steps in the order of growth to `room` more leaves: most worth first, in pre-order on a tie."""
    # Thousands of small nodes can be worth the same, so each distinct worth has a heap of its own.
    worths: list[float] = []
    waiting: dict[float, list[tuple[list[int], str]]] = {}

    def offer(paths: list[str]) -> None:
        for path in filter(steps.__contains__, paths):
            if (worth := -steps[path].worth) not in waiting:
                heapq.heappush(worths, worth)
            heapq.heappush(waiting.setdefault(worth, []), (preorder_key(path), path))

    offer(leaves)
    while worths and room > 0:
        # Worths that differ only by rounding are equal.
        tied = [heapq.heappop(worths)]
        while worths and worths[0] <= tied[0] + steps[waiting[tied[0]][0][1]].tolerance:
            tied.append(heapq.heappop(worths))
        step = steps[heapq.heappop(min((waiting[worth] for worth in tied), key=lambda heap: heap[0]))[1]]
        for worth in tied:
            if waiting[worth]:
                heapq.heappush(worths, worth)
            else:
                del waiting[worth]
        if (added := branch_count(step.split) - 1) <= room:
            room -= added
            yield step
            offer([f"{step.path}-{branch}" for branch in range(added + 1)])
