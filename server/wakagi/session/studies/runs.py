"""Bagging, a random forest and boosting side by side, on rows that none of them has seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, Field

from wakagi.cache import job_results
from wakagi.errors import UserError
from wakagi.jobs.job import Job, require
from wakagi.jobs.runner import Work
from wakagi.messages import Message
from wakagi.session import holdout
from wakagi.session.state import LARGEST_SEED
from wakagi.session.studies.boosting import DEEPEST_BOOSTED, HIGHEST_RATE, boosting_job
from wakagi.session.studies.forests import MOST_TREES, ForestRequest, forest_job, plan_of
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.boosting import Boosted, BoostingPlan
from wakagi.tree.ensembles.forest import Plan
from wakagi.tree.evaluation.scores import value_of
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import grow_levels, predict_by_level
from wakagi.tree.rules import DEEPEST, Rules

Method: TypeAlias = Literal["bagging", "forest", "boosting"]
METHODS: tuple[Method, ...] = ("bagging", "forest", "boosting")
# The share of the rows that the comparison sets aside, if the session has no test rows.
HELD_SHARE = 0.3


class Run(BaseModel, frozen=True):
    """A method, and the settings of all three, as a page's address gives them."""

    method: Method = "forest"
    trees: int = Field(100, ge=1, le=MOST_TREES)
    percent: int = Field(100, ge=1, le=100)  # of the rows, in a bootstrap sample
    columns: int | None = Field(None, ge=1)
    max_depth: int = Field(DEEPEST, ge=0, le=DEEPEST)
    seed: int | None = Field(None, ge=0, le=LARGEST_SEED)
    depth: int = Field(3, ge=1, le=DEEPEST_BOOSTED)  # of a boosted tree
    learning_rate: float = Field(0.1, gt=0, le=HIGHEST_RATE)

    def by(self, method: Method) -> "Run":
        return self.model_copy(update={"method": method})

    def forest_plan(self, bench: Workbench) -> Plan:
        every = len(bench.tree.data.names)
        # A remembered number of variables may be more than the table has now.
        columns = every if self.method == "bagging" else self.columns and min(self.columns, every)
        request = ForestRequest(
            trees=self.trees,
            columns=columns,
            sample_share=self.percent / 100,
            max_depth=self.max_depth,
            seed=self.seed,
        )
        return plan_of(bench, request)

    def boosting_plan(self, columns: tuple[int, ...] = ()) -> BoostingPlan:
        return BoostingPlan(self.trees, self.depth, self.learning_rate, columns)

    def job(self, bench: Workbench) -> Job[Any]:
        if self.method == "boosting":
            return boosting_job(bench, self.boosting_plan())
        return forest_job(bench, self.forest_plan(bench))


@dataclass(frozen=True, eq=False)
class _Results:
    each: list[Any]

    @property
    def nbytes(self) -> int:
        return sum(result.nbytes for result in self.each)


def _in_turn(works: list[Work[Any]], progress: Callable[[float], None]) -> _Results:
    def report(done: int, share: float) -> None:
        progress((done + share) / len(works))

    return _Results([work(partial(report, done)) for done, work in enumerate(works)])


def _require_all(jobs: Sequence[Job[Any]]) -> list[Any]:
    """The jobs' results. Those that are not cached make one job: one wait, and quick ones cannot add up."""
    found = {job.key: job_results.find(job.key) for job in jobs}
    if missing := list({job.key: job for job in jobs if found[job.key] is None}.values()):
        work = partial(_in_turn, [job.work for job in missing])
        results = require(Job(tuple(job.key for job in missing), work, quick=False))
        for job, result in zip(missing, results.each, strict=True):
            job.keep(result)
            found[job.key] = result
    return [found[job.key] for job in jobs]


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
    predicted, *results = _require_all([single, *(each.job(held) for each in runs), *also])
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
