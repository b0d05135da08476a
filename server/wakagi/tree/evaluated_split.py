"""The children and gain that one given split would give a node."""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Ints
from wakagi.tree.data import Dataset
from wakagi.tree.fitted import Node, Tree
from wakagi.tree.impurity import class_impurity
from wakagi.tree.rules import TIE, Criterion, Rules
from wakagi.tree.search.cuts import blanks_go_left
from wakagi.tree.splits import ROOT, Cut, Split


@dataclass(frozen=True, eq=False)
class EvaluatedSplit:
    split: Split
    node: Node  # the root of a tree of this one split
    branches: Ints  # the node's rows: the branch that each takes

    @property
    def split_entropy(self) -> float:
        return float(class_impurity(np.array([child.rows for child in self.node.children]), "entropy"))

    @property
    def ratio(self) -> float:
        return self.node.gain / (self.split_entropy or 1)

    @property
    def fewest_rows(self) -> int:
        return min(child.rows for child in self.node.children)


def evaluate_split(data: Dataset, criterion: Criterion, rows: Ints, split: Split) -> EvaluatedSplit:
    stump = Tree(data, rows, criterion, {ROOT: split})
    return EvaluatedSplit(split, stump.root, stump.leaf_of - 1)


def place_blanks(data: Dataset, rules: Rules, rows: Ints, column: str, threshold: float) -> Cut:
    """The cut at this threshold, with blanks on the side that the search would give them."""
    values = data.values[data.index[column]].take(rows)
    left, right = int(np.count_nonzero(values < threshold)), int(np.count_nonzero(values >= threshold))
    gains, tolerance = [0.0, 0.0], 0.0
    if left + right < len(rows):
        tried = [evaluate_split(data, rules.criterion, rows, Cut(column, threshold, side)) for side in (0, 1)]
        gains = [one.node.gain if one.fewest_rows >= rules.min_rows_leaf else -1 for one in tried]
        tolerance = TIE * tried[0].node.impurity
    return Cut(column, threshold, 0 if blanks_go_left(gains[0], gains[1], left, right, tolerance) else 1)
