"""The splits of many nodes as arrays, and the routing of rows through them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from wakagi.tree.arrays import Bools, Floats, Int64s, Ints, pack_keys, starts_of, unpack_keys
from wakagi.tree.data import Dataset
from wakagi.tree.splits import Cut, Grouping, Split, branch_count


@dataclass(eq=False)
class SplitArrays:
    """A split, or none, for each of many nodes. `values` is always variables × rows, as in a Dataset."""

    branch_counts: Ints  # nodes; 0 for a leaf
    column: Ints  # nodes
    threshold: Floats  # nodes; NaN for a leaf or a category split
    fallback: Ints  # nodes: the branch for a blank number or an unseen category; -1 for a leaf
    group_keys: Int64s = field(default_factory=lambda: np.empty(0, np.int64))  # sorted (node, category) keys
    group_branches: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # one for each key

    @classmethod
    def leaves(cls, count: int) -> "SplitArrays":
        branch_counts, column = np.zeros(count, np.intp), np.zeros(count, np.intp)
        return cls(branch_counts, column, np.full(count, np.nan), branch_counts - 1)

    @classmethod
    def of(cls, data: Dataset, splits: Sequence[Split | None]) -> "SplitArrays":
        arrays, members = cls.leaves(len(splits)), []
        for node, split in enumerate(splits):
            if split:
                arrays.branch_counts[node], arrays.column[node] = (
                    branch_count(split),
                    data.index[split.column],
                )
                arrays.fallback[node] = split.blank_branch if isinstance(split, Cut) else 0
            if isinstance(split, Cut):
                arrays.threshold[node] = split.threshold
            elif split:
                code_of = data.variables[data.index[split.column]].code_of
                for branch, group in enumerate(split.groups):
                    members += [(node, code_of[name], branch) for name in group if name in code_of]
        if members:
            arrays.add_groups(*np.array(members).T)
        return arrays

    @classmethod
    def join(cls, parts: "Sequence[SplitArrays]") -> "SplitArrays":
        """The parts' nodes, end to end."""
        fields = zip(*((p.branch_counts, p.column, p.threshold, p.fallback) for p in parts), strict=True)
        joined = cls(*map(np.concatenate, fields))
        if any(len(part.group_keys) for part in parts):
            starts = starts_of(np.array([len(part.column) for part in parts]))
            shifts = pack_keys(starts, np.zeros_like(starts)).repeat([len(part.group_keys) for part in parts])
            joined.group_keys = np.concatenate([part.group_keys for part in parts]) + shifts
            joined.group_branches = np.concatenate([part.group_branches for part in parts])
        return joined

    def at(self, node: int) -> "SplitArrays":
        """The split of that node alone."""
        first, stop = pack_keys(np.array([node, node + 1]), np.zeros(2, np.intp))
        own, groups = slice(node, node + 1), slice(*self.group_keys.searchsorted([first, stop]))
        parts = (self.branch_counts[own], self.column[own], self.threshold[own], self.fallback[own])
        return SplitArrays(*parts, self.group_keys[groups] - first, self.group_branches[groups])

    def put(self, nodes: Ints, other: "SplitArrays") -> None:
        """Gives these nodes, which are leaves so far, the other's splits."""
        self.branch_counts[nodes], self.column[nodes] = other.branch_counts, other.column
        self.threshold[nodes], self.fallback[nodes] = other.threshold, other.fallback
        if len(other.group_keys):
            owners, codes = unpack_keys(other.group_keys)
            self.add_groups(nodes[owners], codes, other.group_branches)

    def add_groups(self, nodes: Ints, codes: Ints, branches: Ints) -> None:
        """Records the branch that each category takes at its node."""
        keys = np.concatenate([self.group_keys, pack_keys(nodes, codes)])
        order = keys.argsort(kind="stable")
        self.group_keys = keys[order]
        self.group_branches = np.concatenate([self.group_branches, branches])[order]

    def set_fallbacks(self, nodes: Ints, branches: Ints, rows: Ints | None = None) -> None:
        """Points these nodes' unseen categories at the branch with most rows, the first on a tie."""
        keys, inverse = np.unique(pack_keys(nodes, branches), return_inverse=True)
        nodes, branches = unpack_keys(keys)
        order = np.lexsort((-np.bincount(inverse, rows), nodes))
        nodes, first = np.unique(nodes, return_index=True)
        self.fallback[nodes] = branches[order[first]]

    def to_splits(self, data: Dataset) -> list[Split | None]:
        codes = defaultdict(list)
        if len(self.group_keys):
            members = (*unpack_keys(self.group_keys), self.group_branches)
            for node, code, branch in zip(*(part.tolist() for part in members), strict=True):
                codes[node, branch].append(code)

        def split_of(node: int, count: int, column: int, threshold: float, fallback: int) -> Split | None:
            if not count:
                return None
            if (names := data.variables[column].categories) is None:
                return Cut(data.names[column], threshold, fallback)
            groups = (tuple(map(names.__getitem__, codes[node, branch])) for branch in range(count))
            return Grouping(data.names[column], tuple(groups))

        parts = (self.branch_counts, self.column, self.threshold, self.fallback)
        return list(map(split_of, range(len(self.column)), *(part.tolist() for part in parts)))

    def branches(self, values: Floats, nodes: Ints, rows: Ints, fallback: Ints | None = None) -> Ints:
        """The branch that each row takes at its node, or -1 at a leaf. `fallback` replaces the nodes' own."""
        value = values.take((self.column * values.shape[1]).take(nodes) + rows)
        threshold = self.threshold.take(nodes)
        at_least = value >= threshold
        branches = at_least.astype(np.intp)
        # Both comparisons fail for a blank, a category split and a leaf.
        undecided = (at_least == (value < threshold)).nonzero()[0]
        if not len(undecided):
            return branches
        nodes, value = nodes[undecided], value[undecided]
        branches[undecided] = (self.fallback if fallback is None else fallback)[nodes]
        if len(self.group_keys):
            is_grouped = self.is_grouping()[nodes] & ~np.isnan(value)
            keys = pack_keys(nodes[is_grouped], value[is_grouped].astype(np.intp))
            found = self.group_keys.searchsorted(keys)
            known = self.group_keys.take(found, mode="clip") == keys
            branches[undecided[is_grouped][known]] = self.group_branches[found[known]]
        return branches

    def is_grouping(self) -> Bools:
        return np.isnan(self.threshold) & (self.branch_counts > 0)

    def send_down(self, values: Floats, nodes: Ints, rows: Ints, indexes: Ints) -> tuple[Ints, Ints, Ints]:
        """The child, row and index of each row that is not at a leaf. Children count parent by parent."""
        going = (self.branch_counts > 0).take(nodes).nonzero()[0]
        if len(going) < len(nodes):
            nodes, rows, indexes = nodes.take(going), rows.take(going), indexes.take(going)
        return starts_of(self.branch_counts).take(nodes) + self.branches(values, nodes, rows), rows, indexes


def walk(
    levels: Iterable[tuple[SplitArrays, Ints]], values: Floats, nodes: Ints, rows: Ints
) -> Iterator[tuple[Ints, Ints]]:
    """For each level, the indexes into `rows` of those that reach it, and their nodes.

    A level is its splits, and the node numbers of their children, listed parent by parent.
    """
    indexes = np.arange(len(rows))
    for splits, child_numbers in levels:
        yield indexes, nodes
        children, rows, indexes = splits.send_down(values, nodes, rows, indexes)
        if not len(rows):
            return
        nodes = child_numbers.take(children)
