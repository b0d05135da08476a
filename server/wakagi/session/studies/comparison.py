"""Bagging, a random forest and boosting side by side, on rows that none of them has seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wakagi.errors import UserError
from wakagi.jobs.job import Job
from wakagi.jobs.together import require_all
from wakagi.messages import Message
from wakagi.session import holdout
from wakagi.session.studies.runs import METHODS, Method, Run
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.boosting import Boosted
from wakagi.tree.evaluation.scores import value_of
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import grow_levels, predict_by_level
from wakagi.tree.rules import DEEPEST, Rules

# The share of the rows that the comparison sets aside, if the session has no test rows.
HELD_SHARE = 0.3


def _with_test_rows(bench: Workbench) -> Workbench:
    if len(bench.test_rows):
        return bench
    try:
        rows = holdout.draw_rows(bench.problem, HELD_SHARE, bench.state.settings.seed)
    except UserError:
        raise UserError(
            Message("There are too few rows to set some aside, so the methods cannot be compared.")
        ) from None
    return bench.but(bench.state.but(test_rows=holdout.pack(bench.table.row_ids[rows]), splits={}))


def _deep_tree(
    data: Dataset, rules: Rules, rows: Ints, test: Ints, progress: Callable[[float], None]
) -> Array:
    """What one tree with no depth limit predicts for the test rows."""
    levels = list(grow_levels(data, rules._replace(max_depth=DEEPEST), Frontier.of([rows])))
    *_, predictions = predict_by_level(levels, data.values, np.zeros_like(test), test)
    return predictions


@dataclass(frozen=True, eq=False)
class Comparison:
    """Scores on the same unseen rows. A curve has one for the first tree, the first two, and so on."""

    rows: int
    is_on_test_rows: bool  # the session's own, rather than rows set aside for this
    has_classes: bool
    single: float
    curves: dict[Method, list[float]]
    pinned: list[float]  # empty if no run is pinned
    boosting_train: list[float]  # on the rows that boosting learnt from

    @property
    def best_size(self) -> int:
        """The fewest boosted trees that give boosting's best score."""
        curve = self.curves["boosting"]
        return curve.index(max(curve) if self.has_classes else min(curve)) + 1

    @property
    def overfits(self) -> bool:
        """Whether boosting ends clearly worse than its best, although it fits its own rows better."""
        curve, train, at = self.curves["boosting"], self.boosting_train, self.best_size - 1
        if not self.has_classes:
            return curve[-1] > 1.05 * curve[at] and train[-1] <= train[at]
        return round((curve[at] - curve[-1]) * self.rows) >= max(3, self.rows / 50) and train[-1] >= train[at]


def compare(
    bench: Workbench, run: Run, pinned: Run | None = None, also: Sequence[Job[Any]] = ()
) -> Comparison:
    """May raise `Pending`, for a job that does the work of `also` too."""
    held = _with_test_rows(bench)
    data, rows, test = held.tree.data, held.tree.rows, held.test_rows
    single = Job(
        ("deep tree", held.key_of(held.tree.root)),
        partial(_deep_tree, data, held.rules, rows, test),
        quick=False,
    )
    runs = [*map(run.by, METHODS), *filter(None, [pinned])]
    predicted, *results = require_all([single, *(each.job(held) for each in runs), *also])
    curves = [each.test if isinstance(each, Boosted) else each.test_by_size for each in results[: len(runs)]]
    return Comparison(
        len(test),
        held is bench,
        bool(data.class_count),
        value_of(data, float(data.objective.row_losses(test, predicted).sum()), len(test)),
        dict(zip(METHODS, curves, strict=False)),
        curves[-1] if pinned else [],
        results[METHODS.index("boosting")].train,
    )
