"""Automatic growth of a session's tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wakagi.jobs.job import Job, require
from wakagi.messages import Message
from wakagi.session.commands import Grow
from wakagi.session.splitting import MOST_NODES, check_size, too_many_nodes, without_splits
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.data import Dataset
from wakagi.tree.fitted import Node
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import GrownSplit, Level, best_first, grow_levels, steps_of
from wakagi.tree.rules import Rules
from wakagi.tree.splits import ROOT, Split, branch_count, is_within

# Rows × variables × levels × classes. Anything more is grown as a job.
_QUICK_GROWTH = 8_000_000


class Goal(NamedTuple):
    """Where growth stops, besides the stopping rules."""

    more_leaves: int | None = None  # the best splits are made first, until there are this many more
    may_exceed: bool = False  # the last split is made even if it has too many branches for that
    one_step: bool = False

    @property
    def is_best_first(self) -> bool:
        return self.one_step or self.more_leaves is not None


@dataclass(frozen=True, slots=True)
class Growth:
    splits: dict[str, Split]
    # How many levels were grown, if the next would have passed the limit on nodes.
    stopped_after: int | None = None

    @property
    def nbytes(self) -> int:
        return 400 * len(self.splits)


def _best_steps(steps: list[GrownSplit], paths: list[str], goal: Goal) -> Iterator[GrownSplit]:
    wanted = goal.more_leaves or MOST_NODES
    by_path = {step.path: step for step in steps}
    for step in best_first(by_path, paths, MOST_NODES if goal.may_exceed else wanted):
        yield step
        wanted -= branch_count(step.split) - 1
        if wanted <= 0 or goal.one_step:
            return


def _grow_leaves(
    data: Dataset,
    rules: Rules,
    leaves: dict[str, Ints],
    goal: Goal,
    most_levels: int,
    progress: Callable[[float], None],
) -> Growth:
    """Works out the new splits. `leaves` has the rows of each leaf to grow, by path."""
    paths = list(leaves)
    depths = np.array([path.count("-") for path in paths])
    levels: list[Level] = []
    nodes, stopped_after = len(paths), None
    for level in grow_levels(data, rules, Frontier.of(list(leaves.values())), depths):
        nodes += len(level.children.parents)
        if not goal.is_best_first and nodes > MOST_NODES:
            stopped_after = len(levels)
            break
        levels.append(level)
        progress(len(levels) / most_levels)
        if len(levels) == most_levels:
            break
    steps = list(steps_of(data, iter(levels), paths))
    taken = _best_steps(steps, paths, goal) if goal.is_best_first else steps
    return Growth({step.path: step.split for step in taken}, stopped_after)


def growth_job(bench: Workbench, goal: Goal, under: str = ROOT) -> Job[Growth]:
    """The splits that automatic growth adds to the leaves under a node."""
    tree, rules = bench.tree, bench.rules
    key = ("growth", bench.state.by_majority().digest, goal, under)
    leaves = [
        node for node in tree.leaf_nodes if is_within(node.path, under) and bench.plain_stop(node) is None
    ]
    if not leaves or (goal.more_leaves is not None and goal.more_leaves <= 0):
        return Job(key, lambda _: Growth({}), quick=True)
    # Each split adds a leaf, so none lies more levels down than there are leaves to add.
    reach = 1 if goal.one_step else goal.more_leaves or rules.max_depth
    levels = min(reach, rules.max_depth - min(leaf.depth for leaf in leaves))
    rows = dict(zip((leaf.path for leaf in leaves), tree.rows_of_leaves(leaves), strict=True))
    cost = sum(leaf.rows for leaf in leaves) * len(tree.data.names) * levels * (tree.data.class_count or 2)
    return Job(key, partial(_grow_leaves, tree.data, rules, rows, goal, levels), cost <= _QUICK_GROWTH)


def grow(bench: Workbench, command: Grow) -> State:
    """The state after automatic growth. Raises `Pending` if that must run as a job."""
    bench.require_growable()
    bench.node(command.node)
    if command.depth is not None:
        bench = bench.with_settings(max_depth=command.depth)
    if command.afresh:
        bench = bench.but(without_splits(bench.state, command.node))
    room = None if command.max_leaves is None else command.max_leaves - bench.state.leaves
    return with_growth(bench, require(growth_job(bench, Goal(room, one_step=command.one_step), command.node)))


def with_growth(bench: Workbench, growth: Growth) -> State:
    if growth.stopped_after is not None:
        raise too_many_nodes()
    if not growth.splits:
        return bench.state
    state = bench.state.but(splits=bench.state.splits | growth.splits)
    check_size(state.leaves + len(state.splits))
    return state


def why_not_grown(bench: Workbench, command: Grow) -> Message:
    """For a command that added no split."""
    if command.max_leaves is not None and bench.state.leaves >= command.max_leaves:
        return Message(
            "The tree already has %(count)s leaves. To grow it, ask for more than that.",
            count=bench.state.leaves,
        )
    if command.max_leaves is not None and next_to_grow(bench):
        return Message("The next split would make more than %(count)s leaves.", count=command.max_leaves)
    return Message("The tree cannot grow any further. Select a leaf to see why.")


def next_to_grow(bench: Workbench) -> Node | None:
    """The leaf that one step of automatic growth would split."""
    splits = growth_job(bench, Goal(one_step=True)).result().splits
    return bench.node(next(iter(splits))) if splits else None
