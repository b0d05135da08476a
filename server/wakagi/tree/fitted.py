"""A tree of given questions, with the numbers that its training rows give it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import gain_of, summarise
from wakagi.tree.questions import Children, Questions
from wakagi.tree.rules import Criterion
from wakagi.tree.splits import ROOT, Grouping, Split


@dataclass(slots=True, eq=False)
class Node:
    path: str
    parent: "Node | None"
    depth: int
    rows: int
    impurity: float
    prediction: float  # a class index, or the mean; an empty node has its parent's
    counts: list[int]  # empty for regression
    split: Split | None
    gain: float = 0.0
    children: list["Node"] = field(default_factory=list)
    index: int = 0  # in pre-order
    end: int = 0  # the index after its last descendant
    leaves: int = 1

    @property
    def loss(self) -> float:
        """The rows that it gets wrong as a leaf, or their summed squared error."""
        return self.rows - max(self.counts) if self.counts else self.rows * self.impurity

    def lineage(self) -> list["Node"]:
        """From the root down to this node."""
        return [*self.parent.lineage(), self] if self.parent else [self]


class Tree:
    def __init__(self, data: Dataset, rows: Ints, criterion: Criterion, splits: Mapping[str, Split]) -> None:
        """`rows` are the training rows, in increasing order; there must be some."""
        self.data = data
        self.rows = rows
        self._levels: list[tuple[list[Node], Questions, Children]] = []
        self._fit(criterion, splits)
        self.root = self._levels[0][0][0]
        self.nodes = list(_preorder(self.root))
        for index, node in enumerate(self.nodes):
            node.index = index
        for node in reversed(self.nodes):
            node.end = node.children[-1].end if node.children else node.index + 1
            if children := node.children:
                node.leaves = sum(child.leaves for child in children)
                sizes, impurities = [child.rows for child in children], [child.impurity for child in children]
                node.gain = gain_of(node.impurity, sizes, impurities)
        self.by_path = {node.path: node for node in self.nodes}
        self._indexes = [np.array([node.index for node in nodes]) for nodes, _, _ in self._levels]
        # By training row, the index of its leaf.
        self.leaf_of: Ints = np.concatenate(self._indexes).take(self._resting)

    def _fit(self, criterion: Criterion, splits: Mapping[str, Split]) -> None:
        data = self.data
        places: list[tuple[str, Node | None]] = [(ROOT, None)]
        # The training rows still on their way down, as indexes into `self.rows`, sorted by their node.
        walkers, at = np.arange(len(self.rows)), np.zeros(len(self.rows), np.int64)
        self._resting = np.empty(len(self.rows), np.int64)
        placed = 0
        while places:
            rows = self.rows.take(walkers)
            self._resting[walkers] = at + placed
            placed += len(places)
            nodes = self._nodes(places, rows, np.bincount(at, minlength=len(places)), criterion, splits)
            questions = Questions.of(data, [node.split for node in nodes])
            children = Children(questions.width)
            self._levels.append((nodes, questions, children))
            if not len(children.parents):
                return
            going = questions.width.take(at).nonzero()[0]
            walkers, at, rows = walkers.take(going), at.take(going), rows.take(going)
            if any(isinstance(node.split, Grouping) for node in nodes):
                _settle_groups(data, nodes, questions, at, rows)
            at = children.of(at, questions.branches(data.values, at, rows))
            order = (at.astype(np.uint16) if len(children.parents) < 1 << 16 else at).argsort(kind="stable")
            walkers, at = walkers.take(order), at.take(order)
            pairs = zip(children.parents.tolist(), children.branches.tolist(), strict=True)
            places = [(f"{nodes[parent].path}-{branch}", nodes[parent]) for parent, branch in pairs]

    def _nodes(
        self,
        places: list[tuple[str, Node | None]],
        rows: Ints,
        sizes: Ints,
        criterion: Criterion,
        splits: Mapping[str, Split],
    ) -> list[Node]:
        summary = summarise(self.data, Frontier(rows, sizes[sizes > 0]), criterion)
        figures = zip(*(part.tolist() for part in (summary.impurity, summary.prediction, summary.counts)))  # noqa: B905
        nodes = []
        for (path, parent), size in zip(places, sizes.tolist(), strict=True):
            if size or parent is None:
                impurity, prediction, counts = next(figures)
            else:
                impurity, prediction, counts = 0.0, parent.prediction, [0] * len(parent.counts)
            node = Node(path, parent, len(self._levels), size, impurity, prediction, counts, splits.get(path))
            nodes.append(node)
            if parent:
                parent.children.append(node)
        return nodes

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
        leaves = np.empty(len(rows), np.int64)
        walkers, at = np.arange(len(rows)), np.zeros(len(rows), np.int64)
        for (_, questions, children), indexes in zip(self._levels, self._indexes, strict=True):
            leaves[walkers] = indexes.take(at)
            going = questions.width.take(at).nonzero()[0]
            walkers, at, rows = walkers.take(going), at.take(going), rows.take(going)
            at = children.of(at, questions.branches(values, at, rows))
        return leaves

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


def _preorder(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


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
