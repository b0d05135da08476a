"""A forest on a session's training rows, and any one of its trees."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np
from pydantic import BaseModel, Field

from wakagi.cache import derived
from wakagi.messages import Message, Refusal, TooLarge
from wakagi.session.apply import Outcome, copy
from wakagi.session.long_work import Task
from wakagi.session.splitting import check_size
from wakagi.session.state import LARGEST_SEED
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.fitted import Tree
from wakagi.tree.forest import Plan, grow_batch, usual_columns
from wakagi.tree.growth import steps_of
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import ROOT
from wakagi.tree.voting import Verdicts, judge_forest

MOST_TREES = 500
# Trees × rows × variables drawn at a node.
FOREST_BUDGET = 100_000_000
_QUICK_FOREST = 40_000


class ForestRequest(BaseModel, frozen=True):
    trees: int = Field(100, ge=1, le=MOST_TREES)
    columns: int | None = Field(None, ge=1)
    sample_share: float = Field(1.0, gt=0, le=1)
    max_depth: int = Field(DEEPEST, ge=0, le=DEEPEST)
    seed: int | None = Field(None, ge=0, le=LARGEST_SEED)


def plan_of(bench: Workbench, request: ForestRequest) -> Plan:
    if bench.obstacle:
        raise bench.obstacle
    data = bench.tree.data
    if (request.columns or 0) > len(data.names):
        raise Refusal(
            Message("A node cannot draw more variables than the %(count)s in use.", count=len(data.names))
        )
    seed = bench.state.settings.seed if request.seed is None else request.seed
    return Plan(
        request.trees, request.columns or usual_columns(data), request.sample_share, request.max_depth, seed
    )


def forest_task(bench: Workbench, plan: Plan, probes: Floats | None = None) -> Task[Verdicts]:
    data, rows = bench.tree.data, bench.tree.rows
    cost = plan.trees * len(rows) * plan.columns
    if cost > FOREST_BUDGET:
        raise TooLarge(
            Message(
                "Trees × rows × variables per node is %(cost)s; the limit is %(limit)s. Use fewer.",
                limit=FOREST_BUDGET,
                cost=cost,
            )
        )
    asked: Hashable = None if probes is None else hash(probes.tobytes())
    work = partial(judge_forest, data, bench.rules, rows, bench.test_rows, plan, probes)
    return Task(
        ("forest", bench.key_of(bench.tree.root), plan, asked), work, cost <= _QUICK_FOREST and asked is None
    )


def member(bench: Workbench, plan: Plan, index: int, depth: int = DEEPEST) -> tuple[Workbench, Ints]:
    """One tree down to a depth, fitted to its own draw; and how often it drew each training row."""
    data, rows = bench.tree.data, bench.tree.rows
    plan = replace(plan, trees=0, max_depth=min(plan.max_depth, depth))

    def grow() -> tuple[Tree, Ints]:
        batch = grow_batch(data, bench.rules, rows, plan, range(index, index + 1))
        check_size(sum(len(level.gain) for level in batch.levels))
        splits = {step.path: step.split for step in steps_of(data, iter(batch.levels), [ROOT])}
        return Tree(data, rows.repeat(batch.drawn[0]), bench.rules.criterion, splits), batch.drawn[0]

    key = ("member", bench.key_of(bench.tree.root), plan, index)
    tree, drawn = derived.get(key, grow, lambda made: made[0].nbytes + made[1].nbytes)
    return bench.showing(tree), drawn


def copy_member(bench: Workbench, plan: Plan, index: int) -> Outcome:
    """A session whose table is the tree's draw, repeats and all, so that its numbers are the tree's."""
    tree = member(bench, plan, index)[0].tree
    splits = {node.path: node.split for node in tree.nodes if node.split}
    settings = bench.state.settings.but(max_depth=plan.max_depth)
    state = bench.state.but(splits=splits, settings=settings, passed_over={}, shifted=False)
    return copy(bench.but(state), np.concatenate([tree.rows, bench.test_rows]))
