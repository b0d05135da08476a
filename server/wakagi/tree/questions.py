"""The splits of one level of nodes, as arrays that send many rows down at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wakagi.tree.arrays import Floats, Ints, starts_of
from wakagi.tree.data import FIELD, FIELD_BITS, Dataset
from wakagi.tree.splits import Cut, Grouping, Split


def _nothing() -> Ints:
    return np.empty(0, np.int64)


@dataclass(eq=False)
class Questions:
    """One entry for each node, except the `group_` arrays."""

    width: Ints  # how many branches; 0 for a leaf
    column: Ints
    threshold: Floats  # NaN for a category split
    fallback: Ints  # the branch for a blank number, or for a category that the node never saw
    group_keys: Ints = field(default_factory=_nothing)  # node and category code, sorted
    group_branches: Ints = field(default_factory=_nothing)

    @classmethod
    def leaves(cls, count: int) -> "Questions":
        width, column, fallback = np.zeros((3, count), np.int64)
        return cls(width, column, np.full(count, np.nan), fallback)

    @classmethod
    def of(cls, data: Dataset, splits: Sequence[Split | None]) -> "Questions":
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

    def put(self, nodes: Ints, other: "Questions") -> None:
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
        bounds = self.group_keys.searchsorted(np.arange(len(self.width) + 1) << FIELD_BITS).tolist()
        codes, branches = (self.group_keys & FIELD).tolist(), self.group_branches.tolist()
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
                for cell in range(bounds[node], bounds[node + 1]):
                    groups[branches[cell]].append(categories[codes[cell]])
                splits.append(Grouping(data.names[column], tuple(map(tuple, groups))))
        return splits

    def branches(self, values: Floats, nodes: Ints, rows: Ints) -> Ints:
        """The branch that each row takes at its node. `values` is variables × rows, as in a Dataset."""
        return self._route(values, nodes, rows, self.fallback)

    def known_branches(self, values: Floats, nodes: Ints, rows: Ints) -> Ints:
        """As `branches`, but -1 where the fallback would decide."""
        return self._route(values, nodes, rows, np.full(len(self.width), -1))

    def _route(self, values: Floats, nodes: Ints, rows: Ints, fallback: Ints) -> Ints:
        value = values.take((self.column * values.shape[1]).take(nodes) + rows)
        threshold = self.threshold.take(nodes)
        at_least = value >= threshold
        branches = at_least.astype(np.int64)
        undecided = (at_least == (value < threshold)).nonzero()[0]
        if not len(undecided):
            return branches
        branches[undecided] = fallback[nodes[undecided]]
        if len(self.group_keys):
            grouped = undecided[np.isnan(threshold[undecided]) & ~np.isnan(value[undecided])]
            keys = nodes[grouped] << FIELD_BITS | value[grouped].astype(np.int64)
            found = self.group_keys.searchsorted(keys)
            known = self.group_keys.take(found, mode="clip") == keys
            branches[grouped[known]] = self.group_branches[found[known]]
        return branches


class Children:
    """Numbers the next level: every first child, then every second, and so on."""

    def __init__(self, width: Ints) -> None:
        self._first = starts_of(width)
        parents = np.arange(len(width)).repeat(width)
        branches = np.arange(len(parents)) - self._first.repeat(width)
        order = branches.argsort(kind="stable")
        self.parents: Ints = parents[order]
        self.branches: Ints = branches[order]
        self._index = np.empty_like(order)
        self._index[order] = np.arange(len(order))

    def of(self, nodes: Ints, branches: Ints) -> Ints:
        return self._index.take(self._first.take(nodes) + branches)
