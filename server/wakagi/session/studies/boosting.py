"""Boosting on a session's training rows, and its scores after any number of trees."""

from collections.abc import Callable
from functools import partial

import numpy as np
from pydantic import BaseModel, Field

from wakagi.errors import TooLarge
from wakagi.jobs.job import Job, require
from wakagi.messages import Message
from wakagi.session.studies.forests import MOST_TREES
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats
from wakagi.tree.ensembles.boosting import Boosted, BoostingPlan, boost
from wakagi.tree.ensembles.losses import loss_for

DEEPEST_BOOSTED, HIGHEST_RATE = 10, 2
# Trees × rows × variables × depth. With three classes or more, each class has trees of its own.
BOOSTING_BUDGET = 2_000_000_000
# Of all the trees. A screen needs up to three models, which must fit in the cache together.
MOST_LEAVES = 100_000
# In the same units, a level costs this much however few its rows.
_LEVEL_COST, _QUICK_BOOSTING = 30_000, 1_500_000
# Scores are kept after every so many rounds, so that a step to any tree walks through only a few.
_STRIDE = 10
_QUICK_SCORES = 6_000_000


class BoostingRequest(BaseModel, frozen=True):
    trees: int = Field(100, ge=1, le=MOST_TREES)
    max_depth: int = Field(3, ge=1, le=DEEPEST_BOOSTED)
    learning_rate: float = Field(0.1, gt=0, le=HIGHEST_RATE)

    def plan(self) -> BoostingPlan:
        return BoostingPlan(self.trees, self.max_depth, self.learning_rate)


def boosting_job(bench: Workbench, plan: BoostingPlan) -> Job[Boosted]:
    bench.require_growable()
    data, rows = bench.tree.data, bench.tree.rows
    trees = plan.trees * loss_for(data.class_count).outputs
    cost = trees * len(rows) * len(plan.columns or data.names) * plan.max_depth
    if cost > BOOSTING_BUDGET:
        raise TooLarge(
            Message(
                "This is too much to boost: %(trees)s trees × rows × variables × depth is %(cost)s, and the "
                "limit is %(limit)s. Reduce one of them.",
                trees=trees,
                cost=cost,
                limit=BOOSTING_BUDGET,
            )
        )
    if (leaves := trees * min(len(rows), 2**plan.max_depth)) > MOST_LEAVES:
        raise TooLarge(
            Message(
                "These trees could have %(leaves)s leaves in all, and the limit is %(limit)s. Use fewer "
                "trees, or a smaller depth.",
                leaves=leaves,
                limit=MOST_LEAVES,
            )
        )
    return Job(
        ("boosting", bench.key_of(bench.tree.root), plan),
        partial(boost, data, bench.rules, rows, bench.test_rows, plan),
        cost + plan.trees * plan.max_depth * _LEVEL_COST <= _QUICK_BOOSTING,
    )


def _strided_scores(model: Boosted, values: Floats, progress: Callable[[float], None]) -> Floats:
    rounds = len(model.roots)
    scores = [model.start[:, None].repeat(values.shape[1], axis=1)]
    for stop in range(_STRIDE, rounds + 1, _STRIDE):
        scores.append(scores[-1] + model.added_by(slice(stop - _STRIDE, stop), values))
        progress(stop / rounds)
    return np.array(scores)


def scores_after(bench: Workbench, plan: BoostingPlan, rounds: int, values: Floats) -> Floats:
    """The scores after so many rounds, of rows that are laid out as in a Dataset. May raise `Pending`."""
    job = boosting_job(bench, plan)
    model = require(job)
    is_quick = model.roots.size * plan.max_depth * values.shape[1] <= _QUICK_SCORES
    kept = require(Job((job.key, hash(values.tobytes())), partial(_strided_scores, model, values), is_quick))
    scores: Floats = kept[rounds // _STRIDE] + model.added_by(
        slice(rounds - rounds % _STRIDE, rounds), values
    )
    return scores
