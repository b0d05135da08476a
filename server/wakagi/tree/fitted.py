"""A tree of given splits, with the figures that its training rows give it."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints, pack_keys, unpack_keys
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import gain_of
from wakagi.tree.objective import Costs, class_to_predict, missed
from wakagi.tree.rules import Criterion
from wakagi.tree.split_arrays import SplitArrays, walk
from wakagi.tree.splits import ROOT, Grouping, Split, preorder_key

# Levels are described once they hold more rows than this between them.
_DESCRIBED_TOGETHER = 4096


@dataclass(slots=True, eq=False)
class Node:
    """One node of a fitted tree. It has no link to its parent, so that a dropped tree is freed at once."""

    path: str
    depth: int
    split: Split | None
    rows: int = 0
    impurity: float = 0.0
    prediction: float = 0  # a class index, or the mean; an empty node has its parent's
    counts: list[int] = field(default_factory=list)  # empty for regression
    loss: float = 0  # as a leaf: the rows that it gets wrong, or their summed squared error
    cost: float = 0  # the same, with each wrong row counted at its class's cost
    unlabelled: float = 0  # what it predicts without a label
    is_labelled: bool = False
    gain: float = 0.0
    children: list["Node"] = field(default_factory=list)
    index: int = 0  # in pre-order
    end: int = 0  # the index after its last descendant
    leaves: int = 1

    @property
    def largest_branch(self) -> int:
        """The first branch with most rows, which takes a category that the node never saw."""
        sizes = [child.rows for child in self.children]
        return sizes.index(max(sizes))

    @property
    def majority(self) -> int:
        """The class that most of its rows have, the first on a tie. It must have rows."""
        return self.counts.index(max(self.counts))

    @property
    def lacks_label(self) -> bool:
        return not self.children and not self.is_labelled

    @property
    def overrules_majority(self) -> bool:
        """Whether it predicts a class that fewer of its rows have than some other."""
        return bool(self.counts) and self.counts[int(self.prediction)] < max(self.counts)

    def add_child(self, rows: int) -> "Node":
        child = Node(f"{self.path}-{len(self.children)}", self.depth + 1, None, rows)
        self.children.append(child)
        return child


class Tree:
    """A fitted tree. `nodes` lists its nodes in pre-order."""

    costs: Costs = None

    def __init__(self, data: Dataset, rows: Ints, criterion: Criterion, splits: Mapping[str, Split]) -> None:
        """Fits the splits to the training rows, which are in increasing order; there must be some."""
        self.data = data
        self.rows = rows
        self.root = Node(ROOT, 0, splits.get(ROOT), len(rows))
        fitted, last_node = self._fit(criterion, splits)
        self.nodes = _link(self.root)
        self.by_path = {node.path: node for node in self.nodes}
        # For each training row, the index of its leaf.
        self.leaf_of: Ints = np.array([node.index for node in fitted]).take(last_node)

    def _fit(self, criterion: Criterion, splits: Mapping[str, Split]) -> tuple[list[Node], Ints]:
        """The nodes, level by level, and the place among them where each training row ends."""
        data, rows, nodes = self.data, self.rows, [self.root]
        # The rows still on their way down, sorted by their node `at`, and their indexes into `self.rows`.
        indexes, at = np.arange(len(rows)), np.zeros(len(rows), np.intp)
        fitted, last_node = [self.root], at.copy()
        # Small levels wait to be described together, which costs no more than one.
        waiting, waiting_rows = [self.root], [rows]
        while any(level := [node.split for node in nodes]):
            if sum(map(len, waiting_rows)) > _DESCRIBED_TOGETHER:
                _describe(data, criterion, waiting, waiting_rows)
                waiting, waiting_rows = [], []
            arrays = SplitArrays.of(data, level)
            if Grouping in map(type, level):
                _update_groups(data, nodes, arrays, at, rows)
            at, rows, indexes = arrays.send_down(data.values, at, rows, indexes)
            counts = arrays.branch_counts.tolist()
            # Small integers sort in linear time.
            order = at.astype(np.min_scalar_type(sum(counts))).argsort(kind="stable")
            at, rows, indexes = at.take(order), rows.take(order), indexes.take(order)
            sizes = iter(np.bincount(at, minlength=sum(counts)).tolist())
            pairs = zip(nodes, counts, strict=True)
            nodes = [node.add_child(next(sizes)) for node, count in pairs for _ in range(count)]
            for node in nodes:
                node.split = splits.get(node.path)
            last_node[indexes] = at + len(fitted)
            fitted += nodes
            waiting += nodes
            waiting_rows.append(rows)
        _describe(data, criterion, waiting, waiting_rows)
        return fitted, last_node

    def deciding(self, costs: Costs, labels: Mapping[str, int]) -> "Tree":
        """The same fit, predicting by these costs, and by these labels on its leaves."""
        if costs is None and not labels:
            return self
        other = copy(self)
        other.costs, other.nodes = costs, decided(self.nodes, costs, labels)
        other.root, other.by_path = other.nodes[0], {node.path: node for node in other.nodes}
        other.__dict__["_routes"] = self._routes
        return other

    @property
    def leaf_nodes(self) -> list[Node]:
        return [node for node in self.nodes if not node.children]

    @property
    def splits(self) -> dict[str, Split]:
        """By path, as fitted to the rows."""
        return {node.path: node.split for node in self.nodes if node.split}

    @property
    def split_columns(self) -> set[str]:
        """The variables that the tree asks about."""
        return {node.split.column for node in self.nodes if node.split}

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
        """The training rows of each leaf, found in one pass."""
        if len(leaves) == 1:
            return [self.rows_of(leaves[0])]
        rows = self.rows.take(self.leaf_of.argsort(kind="stable"))
        ends = np.bincount(self.leaf_of, minlength=len(self.nodes)).cumsum().tolist()
        return [rows[ends[leaf.index] - leaf.rows : ends[leaf.index]] for leaf in leaves]

    def leaves_for(self, values: Floats, rows: Ints) -> Ints:
        """The index of the leaf where each of these rows ends. `values` is laid out as in a Dataset."""
        leaves = np.zeros(len(rows), np.intp)
        for indexes, nodes in walk(repeat(self._routes), values, leaves.copy(), rows):
            leaves[indexes] = nodes
        return leaves

    @cached_property
    def _routes(self) -> tuple[SplitArrays, Ints]:
        """The whole tree as one level of `walk`, whose children are its own nodes."""
        arrays = SplitArrays.of(self.data, [node.split for node in self.nodes])
        for node in self.nodes:
            if isinstance(node.split, Grouping):
                arrays.fallback[node.index] = node.largest_branch
        return arrays, np.array([child.index for node in self.nodes for child in node.children], np.intp)

    @property
    def loss(self) -> float:
        """The summed loss of the leaves on the training rows."""
        return sum(leaf.loss for leaf in self.leaf_nodes)

    @property
    def cost(self) -> float:
        """The summed cost of the leaves' mistakes on the training rows."""
        return sum(leaf.cost for leaf in self.leaf_nodes)

    def shares(self) -> Floats:
        """Nodes × classes: each class's share of the training rows. An empty node has its parent's."""
        counts = np.array([node.counts for node in self.nodes], float)
        for node in self.nodes:
            counts[[child.index for child in node.children if not child.rows]] = counts[node.index]
        return counts / counts.sum(1, keepdims=True)

    def predictions(self, leaves: Ints) -> Array:
        return np.array([node.prediction for node in self.nodes]).take(leaves)

    @property
    def nbytes(self) -> int:
        return 2000 + 24 * len(self.rows) + len(self.nodes) * (600 + 8 * len(self.root.counts))


def reaches(leaves: Ints, node: Node) -> Array:
    """Which of the rows that end in these leaves pass through the node."""
    return (leaves >= node.index) & (leaves < node.end)


def decided(nodes: list[Node], costs: Costs, labels: Mapping[str, int]) -> list[Node]:
    """Copies of a classification tree's nodes, in pre-order, that predict by costs and by labels."""
    counts = np.array([node.counts for node in nodes])
    unlabelled = class_to_predict(counts, costs).tolist()
    for node in nodes:
        for child in node.children:
            if not child.rows:
                unlabelled[child.index] = unlabelled[node.index]
    given = [None if node.children else labels.get(node.path) for node in nodes]
    predictions = np.array(
        [own if label is None else label for own, label in zip(unlabelled, given, strict=True)]
    )
    figures = (predictions, missed(counts, predictions), missed(counts, predictions, costs))
    copies = [
        replace(
            node, prediction=prediction, loss=loss, cost=cost, unlabelled=own, is_labelled=label is not None
        )
        for node, own, label, prediction, loss, cost in zip(
            nodes, unlabelled, given, *(figure.tolist() for figure in figures), strict=True
        )
    ]
    for node in copies:
        node.children = [copies[child.index] for child in node.children]
    return copies


def _describe(data: Dataset, criterion: Criterion, nodes: list[Node], rows: list[Ints]) -> None:
    """Fills in the figures of the nodes that have rows. `rows` holds theirs end to end."""
    if nodes := [node for node in nodes if node.rows]:
        sizes = np.array([node.rows for node in nodes])
        summary = data.objective.summarise(Frontier(np.concatenate(rows), sizes), criterion)
        figures = (
            summary.impurity,
            summary.prediction,
            summary.counts,
            data.objective.training_losses(summary),
        )
        for node, *own in zip(nodes, *(figure.tolist() for figure in figures), strict=True):
            node.impurity, node.prediction, node.counts, node.loss = own


def _link(root: Node) -> list[Node]:
    """Lists described nodes in pre-order, and gives each the figures that depend on the others.

    An empty node predicts what its parent does.
    """
    nodes: list[Node] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        node.index, node.end = len(nodes), len(nodes) + 1
        node.unlabelled, node.cost = node.prediction, node.loss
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


def _update_groups(data: Dataset, nodes: list[Node], arrays: SplitArrays, at: Ints, rows: Ints) -> None:
    """Brings category splits up to date with the rows that now reach them.

    A category that has gone leaves its group, unless that would leave the branch nameless. One that is
    new joins the branch with most rows, where the node would send it unseen.
    """
    grouped = arrays.is_grouping().take(at)
    at, rows = at[grouped], rows[grouped]
    known = arrays.branches(data.values, at, rows, fallback=np.full(len(nodes), -1))
    arrays.set_fallbacks(at[known >= 0], known[known >= 0])
    keys = np.unique(pack_keys(at, data.values[arrays.column.take(at), rows].astype(np.intp)))
    present: dict[int, list[int]] = {}
    for index, code in np.transpose(unpack_keys(keys)).tolist():
        present.setdefault(index, []).append(code)
    for index, seen in present.items():
        split = nodes[index].split
        assert isinstance(split, Grouping)
        categories = data.variables[data.index[split.column]].categories or ()
        branch_of = {category: branch for branch, group in enumerate(split.groups) for category in group}
        groups: list[list[str | None]] = [[] for _ in split.groups]
        for code in seen:
            groups[branch_of.get(categories[code], arrays.fallback[index])].append(categories[code])
        updated = tuple(tuple(new) or old for new, old in zip(groups, split.groups, strict=True))
        nodes[index].split = Grouping(split.column, updated)
