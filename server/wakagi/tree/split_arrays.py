"""The splits of many nodes, as arrays that send many rows down at once."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wakagi.tree.arrays import Bools, Floats, Ints, Spread, filled, starts_of
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset
from wakagi.tree.splits import Cut, Grouping, Split


def _nothing() -> Ints:
    return np.empty(0, np.int64)


@dataclass(eq=False)
class SplitArrays:
    """One entry for each node, except the `group_` arrays."""

    width: Ints  # how many branches; 0 for a leaf
    column: Ints
    threshold: Floats  # NaN for a category split
    fallback: Ints  # the branch for a blank number, or for a category that the node never saw
    group_keys: Ints = field(default_factory=_nothing)  # node and category code, sorted
    group_branches: Ints = field(default_factory=_nothing)

    @classmethod
    def leaves(cls, count: int) -> "SplitArrays":
        width, column, fallback = (np.zeros(count, np.int64) for _ in range(3))
        return cls(width, column, filled(count, np.nan), fallback)

    @classmethod
    def of(cls, data: Dataset, splits: Sequence[Split | None]) -> "SplitArrays":
        records: list[tuple[int, int, int]] = []
        thresholds: list[float] = []
        cells: list[tuple[int, int]] = []
        for node, split in enumerate(splits):
            if isinstance(split, Cut):
                records.append((2, data.index[split.column], split.blank_branch))
            elif split is None:
                records.append((0, 0, 0))
            else:
                records.append((len(split.groups), data.index[split.column], 0))
                code_of = data.variables[data.index[split.column]].code_of
                cells += [
                    (node << FIELD_BITS | code_of[category], branch)
                    for branch, group in enumerate(split.groups)
                    for category in group
                    if category in code_of
                ]
            thresholds.append(split.threshold if isinstance(split, Cut) else np.nan)
        width, column, fallback = np.array(records, np.int64).T.copy()
        questions = cls(width, column, np.array(thresholds), fallback)
        if cells:
            questions.group_keys, questions.group_branches = np.array(sorted(cells), np.int64).T.copy()
        return questions

    def put(self, nodes: Ints, other: "SplitArrays") -> None:
        """Gives these nodes, which are leaves so far, the other's questions."""
        self.width[nodes], self.column[nodes] = other.width, other.column
        self.threshold[nodes], self.fallback[nodes] = other.threshold, other.fallback
        if len(other.group_keys):
            moved = nodes[other.group_keys >> FIELD_BITS] << FIELD_BITS | other.group_keys & FIELD
            self.add_groups(moved, other.group_branches)

    def add_groups(self, keys: Ints, branches: Ints) -> None:
        keys = np.concatenate([self.group_keys, keys])
        order = keys.argsort()
        self.group_keys = keys[order]
        self.group_branches = np.concatenate([self.group_branches, branches])[order]

    def set_fallbacks(self, nodes: Ints, branches: Ints, rows: Ints | None = None) -> None:
        """Points these nodes' unseen categories at the branch with most rows, the first on a tie."""
        keys, inverse = np.unique(nodes << FIELD_BITS | branches, return_inverse=True)
        keys = keys[np.lexsort((-np.bincount(inverse, rows), keys >> FIELD_BITS))]
        node, first = np.unique(keys >> FIELD_BITS, return_index=True)
        self.fallback[node] = keys[first] & FIELD

    def splits(self, data: Dataset) -> list[Split | None]:
        splits: list[Split | None] = []
        keys, branches = self.group_keys.tolist(), self.group_branches.tolist()
        parts = (self.width, self.column, self.threshold, self.fallback)
        for node, (width, column, threshold, fallback) in enumerate(
            zip(*(part.tolist() for part in parts), strict=True)
        ):
            if not width:
                splits.append(None)
            elif (categories := data.variables[column].categories) is None:
                splits.append(Cut(data.names[column], threshold, fallback))
            else:
                groups: list[list[str | None]] = [[] for _ in range(width)]
                for cell in range(
                    bisect_left(keys, node << FIELD_BITS), bisect_left(keys, node + 1 << FIELD_BITS)
                ):
                    groups[branches[cell]].append(categories[keys[cell] & FIELD])
                splits.append(Grouping(data.names[column], tuple(map(tuple, groups))))
        return splits

    def branches(self, values: Floats, nodes: Ints, rows: Ints) -> Ints:
        """The branch that each row takes at its node. `values` is variables × rows, as in a Dataset."""
        return self._route(values, nodes, rows, self.fallback)

    def known_branches(self, values: Floats, nodes: Ints, rows: Ints) -> Ints:
        """As `branches`, but -1 where the fallback would decide."""
        return self._route(values, nodes, rows, np.full(len(self.width), -1))

    def sides(self, values: Floats, spread: Spread, rows: Ints) -> tuple[Bools, Bools]:
        """Which rows are below their node's threshold, and which reach it. Some may do neither."""
        value = values.take(spread(self.column * values.shape[1]) + rows, mode="wrap")
        threshold = spread(self.threshold)
        return value < threshold, value >= threshold

    def _route(self, values: Floats, nodes: Ints, rows: Ints, fallback: Ints) -> Ints:
        below, at_least = self.sides(values, lambda per_node: per_node.take(nodes, mode="wrap"), rows)
        branches = at_least.astype(np.int64)
        undecided = (at_least == below).nonzero()[0]
        if not len(undecided):
            return branches
        nodes = nodes[undecided]
        branches[undecided] = fallback[nodes]
        if len(self.group_keys):
            value = values[self.column[nodes], rows[undecided]]
            # A leaf has no threshold either.
            is_grouped = np.isnan(self.threshold[nodes]) & (self.width[nodes] > 0) & ~np.isnan(value)
            grouped = undecided[is_grouped]
            keys = nodes[is_grouped] << FIELD_BITS | value[is_grouped].astype(np.int64)
            found = self.group_keys.searchsorted(keys)
            known = self.group_keys.take(found, mode="clip") == keys
            branches[grouped[known]] = self.group_branches[found[known]]
        return branches


class Children:
    """Numbers the next level: every first child, then every second, and so on."""

    def __init__(self, width: Ints) -> None:
        split = width.nonzero()[0]
        self._width = width
        self.two_way = not np.count_nonzero(width.take(split) != 2)
        if self.two_way:
            self.parents: Ints = np.concatenate([split, split])
            self.branches: Ints = np.arange(2).repeat(len(split))
        else:
            parents = np.arange(len(width)).repeat(width)
            branches = np.arange(len(parents)) - starts_of(width).repeat(width)
            order = branches.argsort(kind="stable")
            self.parents, self.branches = parents[order], branches[order]

    @cached_property
    def _lookup(self) -> tuple[Ints, Ints]:
        """The children listed parent by parent, and where each parent's begin."""
        first, listed = starts_of(self._width), np.empty_like(self.parents)
        listed[first.take(self.parents) + self.branches] = np.arange(len(listed))
        return listed, first

    def of(self, nodes: Ints, branches: Ints) -> Ints:
        listed, first = self._lookup
        places = first.take(nodes, mode="wrap")
        places += branches
        return listed.take(places, mode="wrap")
