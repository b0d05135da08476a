"""Cross-validates a pruning path as CART does: a tree for each fold, pruned at each α and then tested."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.evaluation.cross_validation import deal_folds, grow_folds
from wakagi.tree.evaluation.pruning import Pruning, pruning_of
from wakagi.tree.evaluation.scores import node_losses
from wakagi.tree.fitted import Tree
from wakagi.tree.growth import steps_of
from wakagi.tree.objective import Costs
from wakagi.tree.rules import TIE, Rules
from wakagi.tree.splits import ROOT, Split


@dataclass(frozen=True, eq=False)
class PruningPath:
    """A grown tree's pruning path, without the tree."""

    alphas: Floats  # subtrees, from the whole tree to the root alone
    leaves: Ints  # subtrees
    loss: Floats  # subtrees: on the rows that it is scored on
    tolerance: float

    def loss_at(self, alphas: Floats) -> Floats:
        return self.loss[self.alphas.searchsorted(alphas + self.tolerance, "right") - 1]


@dataclass(frozen=True, eq=False)
class ValidatedPruning:
    """The cross-validated error of each subtree on one tree's pruning path."""

    alphas: Floats  # subtrees: the α at which the folds' trees were pruned; the last is infinite
    errors: Floats  # subtrees, in the units of `Pruning.errors`
    best: int  # the smallest tree with the least error
    is_algorithms: bool  # whether the path is that of the algorithm's own tree, or the end of it


@dataclass(frozen=True, eq=False)
class FoldPaths:
    """The folds' pruning paths. They do not depend on the tree being pruned, so students share them."""

    folds: Ints  # training rows: the fold of each
    tested: list[PruningPath]  # each fold's tree, scored on the rows that it left out
    whole: PruningPath  # the tree of every training row, scored on them

    @property
    def nbytes(self) -> int:
        return self.folds.nbytes + sum(3 * path.alphas.nbytes + 500 for path in (*self.tested, self.whole))

    def validate(self, pruning: Pruning) -> ValidatedPruning:
        alphas, whole, rows = pruning.alphas(), self.whole, len(self.folds)
        leaves = pruning.leaves(alphas)
        # A tree that is already pruned starts at α = 0, but must not be scored by unpruned trees.
        first = int((whole.leaves <= leaves[0]).argmax())
        between = np.maximum(_typical(alphas), _typical(whole.alphas)[first])
        errors = np.sum([path.loss_at(between) for path in self.tested], axis=0) / rows
        best = int((errors <= errors.min() * (1 + TIE)).nonzero()[0][-1])
        is_algorithms = np.array_equal(whole.leaves[first:], leaves) and np.allclose(
            whole.loss[first:] / rows, pruning.errors(alphas), rtol=TIE, atol=pruning.tolerance
        )
        return ValidatedPruning(between, errors, best, is_algorithms)


def _typical(alphas: Floats) -> Floats:
    """For each step, the geometric mean of its α and the next. The last step has no end."""
    roots = np.sqrt(alphas)
    return np.append(roots[:-1] * roots[1:], np.inf)


def node_costs(tree: Tree, rows: Ints) -> Floats:
    """By node, the summed cost of its mistakes on those of the rows that reach it, if it were a leaf."""
    if tree.costs is None:
        return node_losses(tree, rows)[1]
    costs = np.take(tree.costs, tree.data.target.take(rows))
    return sum(
        (cost * node_losses(tree, rows[costs == cost])[1] for cost in np.unique(costs)),
        np.zeros(len(tree.nodes)),
    )


def _path_of(tree: Tree, scored: Ints) -> PruningPath:
    pruning = pruning_of(tree)
    alphas = pruning.alphas()
    loss = np.maximum(pruning.along(alphas, node_costs(tree, scored)), 0)
    return PruningPath(alphas, pruning.leaves(alphas), loss, pruning.tolerance)


def fold_paths(
    data: Dataset,
    rules: Rules,
    rows: Ints,
    fold_count: int,
    seed: int,
    progress: Callable[[float], None],
    costs: Costs = None,
) -> FoldPaths:
    folds, paths = deal_folds(data, rows, fold_count, seed), []
    for trees, levels in grow_folds(data, rules, rows, folds, fold_count):
        splits: dict[int, dict[str, Split]] = {tree: {} for tree in trees}
        for step in steps_of(data, iter(levels), [f"{tree} {ROOT}" for tree in trees]):
            number, path = step.path.split()
            splits[int(number)][path] = step.split
        for tree in trees:
            fitted = Tree(data, rows[folds != tree], rules.criterion, splits.pop(tree)).deciding(costs, {})
            paths.append(_path_of(fitted, rows[folds == tree] if tree < fold_count else rows))
            progress((tree + 1) / (fold_count + 1))
    return FoldPaths(folds, paths[:-1], paths[-1])
