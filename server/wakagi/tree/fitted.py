"""A tree of given questions, with the numbers that its training rows give it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints, starts_of
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import gain_of, summarise
from wakagi.tree.rules import Criterion
from wakagi.tree.split_arrays import SplitArrays
from wakagi.tree.splits import ROOT, Grouping, Split, preorder_key

# Levels are described once they hold more rows than this between them.
_DESCRIBED_TOGETHER = 4096


@dataclass(slots=True, eq=False)
class Node:
    """It does not point to its parent, so that a tree's memory is freed as soon as the cache drops it."""

    path: str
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

    @property
    def largest_branch(self) -> int:
        """The first with most rows, which takes a category that the node never saw."""
        sizes = [child.rows for child in self.children]
        return sizes.index(max(sizes))

    def add_child(self, rows: int) -> "Node":
        child = Node(f"{self.path}-{len(self.children)}", self.depth + 1, None, rows)
        self.children.append(child)
        return child


class Tree:
    def __init__(self, data: Dataset, rows: Ints, criterion: Criterion, splits: Mapping[str, Split]) -> None:
        """`rows` are the training rows, in increasing order; there must be some."""
        self.data = data
        self.rows = rows
        self.root = Node(ROOT, 0, splits.get(ROOT), len(rows))
        fitted, resting = self._fit(criterion, splits)
        self.nodes = link(self.root)
        self.by_path = {node.path: node for node in self.nodes}
        # By training row, the index of its leaf.
        self.leaf_of: Ints = np.array([node.index for node in fitted]).take(resting)

    def _fit(self, criterion: Criterion, splits: Mapping[str, Split]) -> tuple[list[Node], Ints]:
        """Gives the nodes, level by level, and the place among them where each training row ends."""
        data, rows, nodes = self.data, self.rows, [self.root]
        # The training rows still on their way down, as indexes into `self.rows`, sorted by their node.
        walkers, at = np.arange(len(rows)), np.zeros(len(rows), np.int64)
        fitted, resting = [self.root], at.copy()
        # Small levels wait to be described together, which costs no more than one.
        waiting, waiting_rows = [self.root], [rows]
        while any(asked := [node.split for node in nodes]):
            if sum(map(len, waiting_rows)) > _DESCRIBED_TOGETHER:
                describe(data, criterion, waiting, waiting_rows)
                waiting, waiting_rows = [], []
            questions = SplitArrays.of(data, asked)
            firsts, widths = starts_of(questions.width), questions.width.tolist()
            if not all(asked):
                going = questions.width.take(at).nonzero()[0]
                walkers, at, rows = walkers.take(going), at.take(going), rows.take(going)
            if Grouping in map(type, asked):
                _settle_groups(data, nodes, questions, at, rows)
            at = firsts.take(at) + questions.branches(data.values, at, rows)
            order = (at.astype(np.uint16) if sum(widths) < 1 << 16 else at).argsort(kind="stable")
            walkers, at, rows = walkers.take(order), at.take(order), rows.take(order)
            sizes = iter(np.bincount(at, minlength=sum(widths)).tolist())
            pairs = zip(nodes, widths, strict=True)
            nodes = [node.add_child(next(sizes)) for node, width in pairs for _ in range(width)]
            for node in nodes:
                node.split = splits.get(node.path)
            resting[walkers] = at + len(fitted)
            fitted += nodes
            waiting += nodes
            waiting_rows.append(rows)
        describe(data, criterion, waiting, waiting_rows)
        return fitted, resting

    def parent_of(self, node: Node) -> Node | None:
        return self.by_path.get(node.path.rpartition("-")[0])

    def way_to(self, node: Node) -> list[tuple[Node, Split, int]]:
        """Each node above this one, from the root down, with its split and the branch to take."""
        way, above = [], self.root
        for branch in preorder_key(node.path):
            assert above.split
            way.append((above, above.split, branch))
            above = above.children[branch]
        return way

    def lineage(self, node: Node) -> list[Node]:
        return [*(above for above, _, _ in self.way_to(node)), node]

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
        questions, firsts, children = self._routes
        leaves = np.zeros(len(rows), np.int64)
        walkers, at = np.arange(len(rows)), leaves.copy()
        while len(going := questions.width.take(at).nonzero()[0]):
            walkers, at, rows = walkers.take(going), at.take(going), rows.take(going)
            leaves[walkers] = at = children.take(firsts.take(at) + questions.branches(values, at, rows))
        return leaves

    @cached_property
    def _routes(self) -> tuple[SplitArrays, Ints, Ints]:
        """Each node's question, where its children begin in a list of all, and that list."""
        questions = SplitArrays.of(self.data, [node.split for node in self.nodes])
        for node in self.nodes:
            if isinstance(node.split, Grouping):
                questions.fallback[node.index] = node.largest_branch
        children = [child.index for node in self.nodes for child in node.children]
        return questions, starts_of(questions.width), np.array(children, np.int64)

    @property
    def loss(self) -> float:
        """On the training rows."""
        return sum(node.loss for node in self.nodes if not node.children)

    def predictions(self, leaves: Ints) -> Array:
        return np.array([node.prediction for node in self.nodes]).take(leaves)

    @property
    def nbytes(self) -> int:
        return 2000 + 24 * len(self.rows) + len(self.nodes) * (600 + 8 * len(self.root.counts))


def reaches(leaves: Ints, node: Node) -> Array:
    """Which of the rows that end in these leaves pass through the node."""
    return (leaves >= node.index) & (leaves < node.end)


def describe(data: Dataset, criterion: Criterion, nodes: list[Node], rows: list[Ints]) -> None:
    """Fills in the figures of the nodes that have rows. `rows` holds theirs end to end."""
    if nodes := [node for node in nodes if node.rows]:
        sizes = np.array([node.rows for node in nodes])
        summary = summarise(data, Frontier(np.concatenate(rows), sizes), criterion)
        figures = zip(
            summary.impurity.tolist(), summary.prediction.tolist(), summary.counts.tolist(), strict=True
        )
        for node, own in zip(nodes, figures, strict=True):
            node.impurity, node.prediction, node.counts = own


def link(root: Node) -> list[Node]:
    """Lists described nodes in pre-order, and gives each the figures that depend on the others.

    An empty node predicts what its parent does.
    """
    nodes: list[Node] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        node.index, node.end = len(nodes), len(nodes) + 1
        nodes.append(node)
        for child in reversed(node.children):
            waiting.append(child)
            if not child.rows:
                child.prediction, child.counts = node.prediction, [0] * len(node.counts)
    for node in reversed(nodes):
        if children := node.children:
            node.end, node.leaves = children[-1].end, sum([child.leaves for child in children])
            sizes, impurities = [child.rows for child in children], [child.impurity for child in children]
            node.gain = gain_of(node.impurity, sizes, impurities)
    return nodes


def _settle_groups(data: Dataset, nodes: list[Node], questions: SplitArrays, at: Ints, rows: Ints) -> None:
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
    for index, seen in present.items():
        split = nodes[index].split
        assert isinstance(split, Grouping)
        categories = data.variables[data.index[split.column]].categories or ()
        branch_of = {category: branch for branch, group in enumerate(split.groups) for category in group}
        groups: list[list[str | None]] = [[] for _ in split.groups]
        for code in seen:
            groups[branch_of.get(categories[code], questions.fallback[index])].append(categories[code])
        settled = tuple(tuple(new) or old for new, old in zip(groups, split.groups, strict=True))
        nodes[index].split = Grouping(split.column, settled)
