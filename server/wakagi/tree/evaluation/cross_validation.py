"""Cross-validation, and the depth curve. One tree for each fold is grown once, and scored at every level."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import BLOCK, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.evaluation.scores import value_of
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import Level, grow_levels, predict_by_level
from wakagi.tree.objective import Costs, class_to_predict
from wakagi.tree.rules import TIE, Rules


@dataclass(frozen=True, eq=False)
class DepthCurve:
    folds: Ints  # training rows: the fold of each
    train: list[float]  # from depth 1
    validated: list[float]
    train_cost: list[float]  # the mean cost of the mistakes
    validated_cost: list[float]
    best_depth: int  # the shallowest with the least validated cost
    deepest: int  # beyond it nothing changes

    @property
    def nbytes(self) -> int:
        return self.folds.nbytes + 2000


def deal_folds(data: Dataset, rows: Ints, count: int, seed: int) -> Ints:
    """Shuffles the rows and deals them out class by class, so that the folds match in size and mix."""
    order = np.random.default_rng(seed).permutation(len(rows))
    if data.class_count:
        order = order[data.target[rows[order]].argsort(kind="stable")]
    folds = np.empty(len(rows), np.intp)
    folds[order] = np.arange(len(rows)) % count
    return folds


def grow_folds(
    data: Dataset, rules: Rules, rows: Ints, folds: Ints, fold_count: int
) -> Iterator[tuple[range, list[Level]]]:
    """Trees, several at a time, that each leave out the fold of their number. One more leaves out nothing."""
    together = max(1, BLOCK // 8 // len(rows))
    for first in range(0, fold_count + 1, together):
        trees = range(first, min(first + together, fold_count + 1))
        yield trees, list(grow_levels(data, rules, Frontier.of([rows[folds != tree] for tree in trees])))


def depth_curve(
    data: Dataset,
    rules: Rules,
    rows: Ints,
    fold_count: int,
    depth: int,
    seed: int,
    progress: Callable[[float], None],
    costs: Costs = None,
) -> DepthCurve:
    folds, rules = deal_folds(data, rows, fold_count, seed), rules._replace(max_depth=depth)
    # Trees × depths. The last tree trains on every row, and is scored on them.
    loss, cost = np.zeros((2, fold_count + 1, depth + 1))
    deepest = 1
    for trees, levels in grow_folds(data, rules, rows, folds, fold_count):
        scored = Frontier.of([rows[folds == tree] if tree < fold_count else rows for tree in trees])
        weights = np.take(costs, data.target.take(scored.rows)) if costs else 1
        for level in levels if costs else ():
            level.summary.prediction = class_to_predict(level.summary.counts, costs)
        for reached, predictions in enumerate(
            predict_by_level(levels, data.values, scored.nodes, scored.rows)
        ):
            losses = data.objective.row_losses(scored.rows, predictions)
            for totals, each in ((loss, losses), (cost, losses * weights)):
                sums = np.add.reduceat(each, scored.starts, dtype=float)
                totals[trees.start : trees.stop, reached:] = sums[:, None]
        deepest = max(deepest, len(levels) - 1)
        progress(trees.stop / (fold_count + 1))
    train = [value_of(data, total, len(rows)) for total in loss[-1, 1:].tolist()]
    validated = [value_of(data, total, len(rows)) for total in loss[:-1, 1:].sum(axis=0).tolist()]
    pooled = cost[:-1, 1:].sum(axis=0) / len(rows)
    best = int((pooled <= pooled.min() * (1 + TIE)).argmax()) + 1
    return DepthCurve(
        folds, train, validated, (cost[-1, 1:] / len(rows)).tolist(), pooled.tolist(), best, deepest
    )
