"""A forest's votes, scores and variable importance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Bools, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.forest import Plan, grow_forest
from wakagi.tree.evaluation.scores import Score, score, value_of
from wakagi.tree.rules import Rules

# Each tree's own prediction is kept for this many rows of the table at a time.
KEPT_ROWS = 1000


class VoteCounter:
    """Adds up trees' predictions for a fixed list of rows."""

    def __init__(self, size: int, class_count: int | None) -> None:
        self.class_count = class_count
        self.voters = np.zeros(size, np.intp)  # rows
        self.totals = np.zeros((size, class_count or 1))  # rows × classes, or rows × 1

    def add(self, predictions: Array, counted: Bools | None = None) -> None:
        """Adds predictions, trees × rows. `counted` marks those that count, if not all do."""
        self.voters += len(predictions) if counted is None else counted.sum(axis=0)
        if self.class_count:
            cells = np.asarray(predictions, np.intp) + np.arange(0, self.totals.size, self.class_count)
            votes = cells.ravel() if counted is None else cells.compress(counted.ravel())
            self.totals += np.bincount(votes, minlength=self.totals.size).reshape(self.totals.shape)
        else:
            self.totals[:, 0] += (predictions if counted is None else predictions * counted).sum(axis=0)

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
    test_by_size: list[float]  # the test score of the first tree, the first two, and so on; or empty
    importance: Floats  # variables
    each: Array  # trees × the kept rows: each tree's prediction
    in_sample: Bools  # trees × the kept rows: whether the row is in the tree's bootstrap sample
    probed: Array  # probes: the forest's prediction
    majorities: Floats | None  # probes: the share of the trees that voted for it; None for regression

    @property
    def nbytes(self) -> int:
        return self.each.nbytes + self.in_sample.nbytes + 2 * self.probed.nbytes + 10_000


def evaluate_forest(
    data: Dataset,
    rules: Rules,
    rows: Ints,
    test: Ints,
    plan: Plan,
    probes: Floats | None,
    progress: Callable[[float], None],
    first_kept: int = 0,
) -> ForestResult:
    """Grows a forest and scores it. It also predicts `probes`: made-up rows, laid out as in a Dataset."""
    probes = data.values[:, :0] if probes is None else probes
    everyone, left_out = VoteCounter(data.rows, data.class_count), VoteCounter(len(rows), data.class_count)
    probed, tested = VoteCounter(probes.shape[1], data.class_count), VoteCounter(len(test), data.class_count)
    gains, each, test_by_size = np.zeros(len(data.names)), [], []
    is_kept = (first_kept <= rows) & (rows < first_kept + KEPT_ROWS)
    in_sample = np.zeros((plan.trees, min(KEPT_ROWS, data.rows - first_kept)), bool)
    for batch in grow_forest(data, rules, rows, plan):
        predictions = batch.predict(data.values, np.arange(data.rows))
        everyone.add(predictions)
        each.append(predictions[:, first_kept : first_kept + KEPT_ROWS].copy())
        in_sample[batch.trees.start : batch.trees.stop, rows[is_kept] - first_kept] = batch.drawn[:, is_kept]
        probed.add(batch.predict(probes, np.arange(probes.shape[1])))
        left_out.add(predictions.take(rows, axis=1), batch.drawn == 0)
        for votes in predictions.take(test, axis=1) if len(test) else ():
            tested.add(votes[None])
            loss = float(data.objective.row_losses(test, tested.result()).sum())
            test_by_size.append(value_of(data, loss, len(test)))
        for level in batch.levels:
            gains += np.bincount(level.splits.column, level.summary.rows * level.gain, len(gains))
        progress(batch.trees.stop / plan.trees)
    result, voted = everyone.result(), left_out.voters > 0
    return ForestResult(
        score(data, rows, result[rows]),
        score(data, rows[voted], left_out.result()[voted]),
        score(data, test, result[test]),
        test_by_size,
        gains / (gains.sum() or 1),
        np.concatenate(each),
        in_sample,
        probed.result(),
        probed.totals.max(axis=1) / plan.trees if data.class_count else None,
    )
