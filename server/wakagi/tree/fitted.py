"""A tree of given questions, with the numbers that its training rows give it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import gain_of, summarise
from wakagi.tree.questions import Children, Questions
from wakagi.tree.rules import Criterion
from wakagi.tree.splits import ROOT, Grouping, Split

# Levels are described once they hold more rows than this between them.
_DESCRIBED_TOGETHER = 4096


@dataclass(slots=True, eq=False)
class Node:
    path: str
    parent: "Node | None"
    depth: int
    split: Split | None
    rows: int = 0
    impurity: float = 0.0
    prediction: float = 0  # a class index, or the mean; an empty node has its parent's
    counts: list[int] = field(default_factory=list)  # empty for regression
    gain: float = 0.0
    children: list["Node"] = field(default_factory=list)
    index: int = 0  # in pre-order
    end: int = 0  # the index after its last descendant
    leaves: int = 1

    @property
    def loss(self) -> float:
        """The rows that it gets wrong as a leaf, or their summed squared error."""
        return self.rows - max(self.counts) if self.counts else self.rows * self.impurity

    def add_child(self, rows: int) -> "Node":
        child = Node(f"{self.path}-{len(self.children)}", self, self.depth + 1, None, rows)
        self.children.append(child)
        return child

    def lineage(self) -> list["Node"]:
        """From the root down to this node."""
        return [*self.parent.lineage(), self] if self.parent else [self]


class Tree:
    def __init__(self, data: Dataset, rows: Ints, criterion: Criterion, splits: Mapping[str, Split]) -> None:
        """`rows` are the training rows, in increasing order; there must be some."""
        self.data = data
        self.rows = rows
        self.root = Node(ROOT, None, 0, splits.get(ROOT), len(rows))
        self._questions: list[tuple[Questions, Children]] = []  # for each level but the last
        levels, resting = self._fit(criterion, splits)
        self.nodes = link(self.root)
        self.by_path = {node.path: node for node in self.nodes}
        self._levels = levels
        # By training row, the index of its leaf.
        self.leaf_of: Ints = np.array([node.index for nodes in levels for node in nodes]).take(resting)

    @cached_property
    def _indexes(self) -> list[Ints]:
        return [np.array([node.index for node in nodes]) for nodes in self._levels]

    def _fit(self, criterion: Criterion, splits: Mapping[str, Split]) -> tuple[list[list[Node]], Ints]:
        """Gives the nodes of each level, and where each training row ends, counted through all of them."""
        data, rows, nodes = self.data, self.rows, [self.root]
        # The training rows still on their way down, as indexes into `self.rows`, sorted by their node.
        walkers, at = np.arange(len(rows)), np.zeros(len(rows), np.int64)
        levels, resting, placed = [nodes], at.copy(), 1
        # Small levels wait to be described together, which costs no more than one.
        waiting, waiting_rows = [self.root], [rows]
        while any(asked := [node.split for node in nodes]):
            if sum(map(len, waiting_rows)) > _DESCRIBED_TOGETHER:
                describe(data, criterion, waiting, waiting_rows)
                waiting, waiting_rows = [], []
            questions = Questions.of(data, asked)
            children = Children(questions.width)
            self._questions.append((questions, children))
            if not all(asked):
                going = questions.width.take(at).nonzero()[0]
                walkers, at, rows = walkers.take(going), at.take(going), rows.take(going)
            if Grouping in map(type, asked):
                _settle_groups(data, nodes, questions, at, rows)
            at = children.of(at, questions.branches(data.values, at, rows))
            order = (at.astype(np.uint16) if len(children.parents) < 1 << 16 else at).argsort(kind="stable")
            walkers, at, rows = walkers.take(order), at.take(order), rows.take(order)
            sizes = np.bincount(at, minlength=len(children.parents)).tolist()
            pairs = zip(children.parents.tolist(), sizes, strict=True)
            nodes = [nodes[parent].add_child(size) for parent, size in pairs]
            for node in nodes:
                node.split = splits.get(node.path)
            resting[walkers] = at + placed
            placed += len(nodes)
            levels.append(nodes)
            waiting += nodes
            waiting_rows.append(rows)
        describe(data, criterion, waiting, waiting_rows)
        return levels, resting

    def rows_of(self, node: Node) -> Ints:
        """The node's training rows, in increasing order."""
        return self.rows if node is self.root else self.rows[reaches(self.leaf_of, node)]

    def rows_of_leaves(self, leaves: list[Node]) -> list[Ints]:
        """As `rows_of`, in one pass however many they are."""
        if len(leaves) == 1:
            return [self.rows_of(leaves[0])]
        rows = self.rows.take(self.leaf_of.argsort(kind="stable"))
        ends = np.bincount(self.leaf_of, minlength=len(self.nodes)).cumsum().tolist()
        return [rows[ends[leaf.index] - leaf.rows : ends[leaf.index]] for leaf in leaves]

    def leaves_for(self, values: Floats, rows: Ints) -> Ints:
        """The index of the leaf where each of these rows ends. `values` is laid out as in a Dataset."""
        leaves = np.zeros(len(rows), np.int64)
        walkers, at = np.arange(len(rows)), np.zeros(len(rows), np.int64)
        for (questions, children), indexes in zip(self._questions, self._indexes[1:], strict=True):
            going = questions.width.take(at).nonzero()[0]
            walkers, at, rows = walkers.take(going), at.take(going), rows.take(going)
            at = children.of(at, questions.branches(values, at, rows))
            leaves[walkers] = indexes.take(at)
        return leaves

    @property
    def loss(self) -> float:
        """On the training rows."""
        return sum(node.loss for node in self.nodes if not node.children)

    def predictions(self, leaves: Ints) -> Array:
        return np.array([node.prediction for node in self.nodes]).take(leaves)

    @property
    def nbytes(self) -> int:
        return (
            24 * len(self.rows)
            + len(self.nodes) * (500 + 8 * len(self.root.counts))
            + 2000 * len(self._levels)
        )


def reaches(leaves: Ints, node: Node) -> Array:
    """Which of the rows that end in these leaves pass through the node."""
    return (leaves >= node.index) & (leaves < node.end)


def describe(data: Dataset, criterion: Criterion, nodes: list[Node], rows: list[Ints]) -> None:
    """Fills in the figures of nodes that know their size, parents first. `rows` holds theirs end to end."""
    figures: Iterator[tuple[float, float, list[int]]] = iter(())
    if sizes := [node.rows for node in nodes if node.rows]:
        summary = summarise(data, Frontier(np.concatenate(rows), np.array(sizes)), criterion)
        figures = zip(
            summary.impurity.tolist(), summary.prediction.tolist(), summary.counts.tolist(), strict=True
        )
    for node in nodes:
        if node.rows:
            node.impurity, node.prediction, node.counts = next(figures)
        elif node.parent:
            node.prediction, node.counts = node.parent.prediction, [0] * len(node.parent.counts)


def link(root: Node) -> list[Node]:
    """Lists described nodes in pre-order, and gives each the figures that depend on the others."""
    nodes: list[Node] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        node.index, node.end = len(nodes), len(nodes) + 1
        nodes.append(node)
        waiting += node.children[::-1]
    for node in reversed(nodes):
        if children := node.children:
            node.end, node.leaves = children[-1].end, sum([child.leaves for child in children])
            sizes, impurities = [child.rows for child in children], [child.impurity for child in children]
            node.gain = gain_of(node.impurity, sizes, impurities)
    return nodes


def _settle_groups(data: Dataset, nodes: list[Node], questions: Questions, at: Ints, rows: Ints) -> None:
    """Brings category splits up to date with the rows that now reach them.

    A category that has gone leaves its group, unless that would leave the branch nameless. One that is
    new joins the branch with most rows, where the node would send it unseen.
    """
    grouped = np.isnan(questions.threshold).take(at)
    at, rows = at[grouped], rows[grouped]
    known = questions.known_branches(data.values, at, rows)
    questions.set_fallbacks(at[known >= 0], known[known >= 0])
    codes = data.values[questions.column.take(at), rows].astype(np.int64)
    present: dict[int, list[int]] = {}
    for key in np.unique(at << FIELD_BITS | codes).tolist():
        present.setdefault(key >> FIELD_BITS, []).append(key & FIELD)
    changed = False
    for index, seen in present.items():
        split = nodes[index].split
        assert isinstance(split, Grouping)
        categories = data.variables[data.index[split.column]].categories or ()
        branch_of = {category: branch for branch, group in enumerate(split.groups) for category in group}
        groups: list[list[str | None]] = [[] for _ in split.groups]
        for code in seen:
            groups[branch_of.get(categories[code], questions.fallback[index])].append(categories[code])
        settled = tuple(tuple(new) or old for new, old in zip(groups, split.groups, strict=True))
        if settled != split.groups:
            nodes[index].split, changed = Grouping(split.column, settled), True
    if changed:
        fresh = Questions.of(data, [node.split for node in nodes])
        questions.group_keys, questions.group_branches = fresh.group_keys, fresh.group_branches
