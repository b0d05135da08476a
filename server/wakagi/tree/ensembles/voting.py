"""A forest's votes, scores and variable importance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.forest import Plan, grow_forest
from wakagi.tree.evaluation.scores import Score, score
from wakagi.tree.rules import Rules

# Each tree's own prediction is kept for this many rows of the table.
KEPT_ROWS = 1000
_CURVE_POINTS = 60


class VoteCounter:
    """Adds up trees' predictions for a fixed list of rows."""

    def __init__(self, size: int, class_count: int | None) -> None:
        self.class_count = class_count
        self.voters = np.zeros(size, np.intp)  # rows
        self.totals = np.zeros((size, class_count or 1))  # rows × classes, or rows × 1

    def add(self, predictions: Array, counted: Array | bool = True) -> None:
        """Adds predictions, trees × rows. `counted` marks the rows whose votes count."""
        self.voters += len(predictions) * counted
        if self.class_count:
            cells = np.asarray(predictions, np.intp) + np.arange(0, self.totals.size, self.class_count)
            votes = np.bincount(cells.ravel(), minlength=self.totals.size).reshape(self.totals.shape)
            self.totals += votes * np.reshape(counted, (-1, 1))
        else:
            self.totals[:, 0] += predictions.sum(axis=0) * counted

    def result(self) -> Array:
        """The majority, the first class on a tie; or the mean."""
        if self.class_count:
            return self.totals.argmax(axis=1)
        return self.totals[:, 0] / np.maximum(self.voters, 1)


@dataclass(frozen=True, eq=False)
class ForestResult:
    train: Score | None
    out_of_bag: Score | None
    test: Score | None
    by_size: list[tuple[int, float]]  # the out-of-bag score of the first so many trees
    importance: Floats  # variables
    each: Array  # trees × the first rows of the table: each tree's prediction
    probed: Array  # probes: the forest's prediction
    majorities: Floats | None  # probes: the share of the trees that voted for it; None for regression

    @property
    def nbytes(self) -> int:
        return self.each.nbytes + 2 * self.probed.nbytes + 10_000


def evaluate_forest(
    data: Dataset,
    rules: Rules,
    rows: Ints,
    test: Ints,
    plan: Plan,
    probes: Floats | None,
    progress: Callable[[float], None],
) -> ForestResult:
    """Grows a forest and scores it. It also predicts `probes`: made-up rows, laid out as in a Dataset."""
    probes = data.values[:, :0] if probes is None else probes
    everyone, left_out = VoteCounter(data.rows, data.class_count), VoteCounter(len(rows), data.class_count)
    probed = VoteCounter(probes.shape[1], data.class_count)
    sizes = set(np.rint(np.geomspace(1, plan.trees, _CURVE_POINTS)).astype(int).tolist())
    gains, each, by_size, out_of_bag = np.zeros(len(data.names)), [], [], None
    for batch in grow_forest(data, rules, rows, plan):
        predictions = batch.predict(data.values, np.arange(data.rows))
        everyone.add(predictions)
        each.append(predictions[:, :KEPT_ROWS].copy())
        probed.add(batch.predict(probes, np.arange(probes.shape[1])))
        for index, tree in enumerate(batch.trees):
            left_out.add(predictions[index : index + 1, rows], batch.drawn[index] == 0)
            if tree + 1 in sizes:
                voted = left_out.voters > 0
                out_of_bag = score(data, rows[voted], left_out.result()[voted])
                by_size += [(tree + 1, out_of_bag.value)] if out_of_bag else []
        for level in batch.levels:
            gains += np.bincount(level.splits.column, level.summary.rows * level.gain, len(gains))
        progress(batch.trees.stop / plan.trees)
    result = everyone.result()
    return ForestResult(
        score(data, rows, result[rows]),
        out_of_bag,
        score(data, test, result[test]),
        by_size,
        gains / (gains.sum() or 1),
        np.concatenate(each),
        probed.result(),
        probed.totals.max(axis=1) / plan.trees if data.class_count else None,
    )
