"""A forest on a session's training rows, and any one of its trees."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pydantic import BaseModel, Field

from wakagi.errors import TooLarge, UserError
from wakagi.jobs.job import Job, require
from wakagi.messages import Message
from wakagi.session.apply import Outcome, copy
from wakagi.session.splitting import check_size
from wakagi.session.state import LARGEST_SEED
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.ensembles.forest import Plan, grow_batch, usual_columns
from wakagi.tree.ensembles.voting import KEPT_ROWS, ForestResult, evaluate_forest
from wakagi.tree.fitted import Tree
from wakagi.tree.growth import steps_of
from wakagi.tree.rules import DEEPEST, Rules
from wakagi.tree.splits import ROOT, Split

MOST_TREES = 500
# Trees × rows × variables drawn at a node.
FOREST_BUDGET = 100_000_000
_QUICK_FOREST, _QUICK_MEMBERS = 40_000, 60_000


class ForestRequest(BaseModel, frozen=True):
    trees: int = Field(100, ge=1, le=MOST_TREES)
    columns: int | None = Field(None, ge=1)
    sample_share: float = Field(1.0, gt=0, le=1)
    max_depth: int = Field(DEEPEST, ge=0, le=DEEPEST)
    seed: int | None = Field(None, ge=0, le=LARGEST_SEED)


def plan_of(bench: Workbench, request: ForestRequest) -> Plan:
    bench.require_growable()
    data = bench.tree.data
    if (request.columns or 0) > len(data.names):
        raise UserError(
            Message(
                "The number of variables per node cannot be more than the %(count)s in use.",
                count=len(data.names),
            )
        )
    seed = bench.state.settings.seed if request.seed is None else request.seed
    return Plan(
        request.trees, request.columns or usual_columns(data), request.sample_share, request.max_depth, seed
    )


def forest_job(bench: Workbench, plan: Plan, probes: Floats | None = None, row: int = 0) -> Job[ForestResult]:
    """The result keeps each tree's prediction for `row`, at `row % KEPT_ROWS`."""
    data, rows = bench.tree.data, bench.tree.rows
    cost = plan.trees * len(rows) * plan.columns
    if cost > FOREST_BUDGET:
        raise TooLarge(
            Message(
                "This forest is too large: trees × rows × variables per node is %(cost)s, and the limit "
                "is %(limit)s. Reduce one of them.",
                limit=FOREST_BUDGET,
                cost=cost,
            )
        )
    asked: Hashable = None if probes is None else hash(probes.tobytes())
    first = row - row % KEPT_ROWS
    work = partial(evaluate_forest, data, bench.rules, rows, bench.test_rows, plan, probes, first_kept=first)
    return Job(
        ("forest", bench.key_of(bench.tree.root), plan, asked, first),
        work,
        cost <= _QUICK_FOREST and asked is None,
    )


@dataclass
class Members:
    """Some of a forest's trees: their splits, and each training row's count in their bootstrap samples."""

    splits: list[dict[str, Split]]
    drawn: list[Ints]
    _trees: list[Tree] | None = None

    @property
    def nbytes(self) -> int:
        """The size to charge the cache, with room for the fitted trees."""
        return sum(5 * drawn.nbytes for drawn in self.drawn) + sum(2000 * len(each) for each in self.splits)

    def trees(self, bench: Workbench) -> list[Tree]:
        self._trees = self._trees or [
            Tree(bench.tree.data, bench.tree.rows.repeat(drawn), bench.rules.criterion, splits)
            for splits, drawn in zip(self.splits, self.drawn, strict=True)
        ]
        return self._trees


def _grow_members(
    data: Dataset, rules: Rules, rows: Ints, plan: Plan, indexes: range, progress: Callable[[float], None]
) -> Members:
    members = Members([], [])
    for done, index in enumerate(indexes):
        progress(done / len(indexes))
        batch = grow_batch(data, rules, rows, plan, range(index, index + 1))
        check_size(sum(len(level.gain) for level in batch.levels))
        members.splits.append({step.path: step.split for step in steps_of(data, iter(batch.levels), [ROOT])})
        members.drawn.append(batch.drawn[0])
    return members


def members_job(bench: Workbench, plan: Plan, indexes: range, depth: int) -> Job[Members]:
    data, rows = bench.tree.data, bench.tree.rows
    plan = replace(plan, trees=0, max_depth=min(plan.max_depth, depth))
    return Job(
        ("members", bench.key_of(bench.tree.root), plan, indexes),
        partial(_grow_members, data, bench.rules, rows, plan, indexes),
        len(indexes) * len(rows) * plan.columns <= _QUICK_MEMBERS,
    )


def member(bench: Workbench, plan: Plan, index: int, depth: int = DEEPEST) -> tuple[Workbench, Ints]:
    """One tree down to a depth, fitted to its bootstrap sample, and each row's count in that sample.

    May raise `Pending`.
    """
    members = require(members_job(bench, plan, range(index, index + 1), depth))
    return bench.showing(members.trees(bench)[0]), members.drawn[0]


def copy_member(bench: Workbench, plan: Plan, index: int) -> Outcome:
    """A session whose table is one tree's bootstrap sample, so that its numbers are that tree's."""
    tree = member(bench, plan, index)[0].tree
    plain = bench.state.by_majority()
    settings = plain.settings.but(max_depth=plan.max_depth)
    state = plain.with_tree(tree.splits).but(settings=settings)
    return copy(bench.but(state), np.concatenate([tree.rows, bench.test_rows]))
