"""Scores and studies of a session's tree, and the trees to compare it with."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from wakagi.cache import derived
from wakagi.errors import TooLarge, UserError
from wakagi.jobs.job import Job, require
from wakagi.messages import Message
from wakagi.session.growing import Goal, growth_job, with_growth
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.evaluation import scores
from wakagi.tree.evaluation.cross_validation import DepthCurve, depth_curve
from wakagi.tree.evaluation.pruning import Pruning, pruning_of
from wakagi.tree.evaluation.roc import Roc, roc_of
from wakagi.tree.evaluation.validated_pruning import FoldPaths, fold_paths
from wakagi.tree.fitted import Node
from wakagi.tree.rules import DEEPEST

FOLDS, CURVE_DEPTH = 5, 20  # as the page and the lessons use them
# Rows × variables × folds × depth.
CURVE_BUDGET = 1_500_000_000
_QUICK_CURVE = 1_000_000
# Folds × the leaves that each tree may have. Pruning makes an object of every node.
_QUICK_LEAVES = 2000


@dataclass(frozen=True, eq=False)
class Predictions:
    """The tree's predictions for some rows."""

    rows: Ints
    leaves: Ints  # the node that each row reaches
    predictions: Array
    score: scores.Score
    cost: float  # the loss, with each wrong row counted at its class's cost


def _predicted(bench: Workbench, rows: Ints, leaves: Ints, predicted: Array) -> Predictions:
    data = bench.tree.data
    score = scores.score(data, rows, predicted)
    assert score is not None
    cost = score.loss
    if bench.costs:
        missed = rows[data.objective.row_losses(rows, predicted)]
        cost = float(np.take(bench.costs, data.target.take(missed)).sum())
    return Predictions(rows, leaves, predicted, score, cost)


def predictions(bench: Workbench, *, test: bool) -> Predictions | None:
    tree = bench.tree
    rows = bench.test_rows if test else tree.rows
    if not len(rows):
        return None
    leaves = _test_leaves(bench) if test else tree.leaf_of
    return _predicted(bench, rows, leaves, tree.predictions(leaves))


def _test_leaves(bench: Workbench) -> Ints:
    """Kept while the threshold slider moves, as no cost changes where a row goes."""
    return derived.get(
        ("test leaves", bench.state.by_majority().digest),
        lambda: bench.tree.leaves_for(bench.tree.data.values, bench.test_rows),
        lambda leaves: leaves.nbytes,
    )


def baseline(bench: Workbench, rows: Ints) -> Predictions:
    """What the root alone predicts for these rows, of which there must be some."""
    return _predicted(bench, rows, np.zeros_like(rows), np.full(len(rows), bench.tree.root.unlabelled))


def roc(bench: Workbench, found: Predictions, positive: int) -> Roc | None:
    """One class against the rest, with rows ranked by their leaf's training share of it."""
    tree = bench.tree
    is_positive = tree.data.target.take(found.rows) == positive
    counts = (np.bincount(found.leaves, kind, len(tree.nodes)) for kind in (is_positive, ~is_positive))
    return roc_of(tree.shares()[:, positive], *counts)


def training_score(bench: Workbench) -> float:
    return scores.value_of(bench.tree.data, bench.tree.loss, bench.tree.root.rows)


def tested(bench: Workbench) -> tuple[Ints, Floats] | None:
    """The number of test rows that reach each node, and their loss."""
    if not len(bench.test_rows):
        return None
    return derived.get(
        ("tested", bench.state.digest),
        lambda: scores.node_losses(bench.tree, bench.test_rows),
        lambda pair: 2 * pair[0].nbytes,
    )


def pruning(bench: Workbench) -> Pruning:
    return derived.get(
        ("pruning", bench.state.digest), lambda: pruning_of(bench.tree), lambda found: found.tree.nbytes
    )


def _unsplit(bench: Workbench, depth: int) -> Workbench:
    """The root alone, under this depth limit."""
    settings = bench.state.settings.but(max_depth=min(depth, DEEPEST))
    return bench.but(bench.state.with_tree({}).but(settings=settings))


def greedy(bench: Workbench, *, depth: int, leaves: int | None = None) -> Workbench:
    """What automatic growth makes of the same rows. It grows in this process, so keep the table small."""
    bare = _unsplit(bench, depth)
    return bare.but(with_growth(bare, growth_job(bare, Goal(leaves and leaves - 1)).result()))


def greedy_by_depth(bench: Workbench, deepest: int) -> list[State]:
    """The greedy trees of depth 0, 1, 2…, as far as the limit on nodes allows. May raise `Pending`."""
    bare = _unsplit(bench, deepest)
    growth = require(growth_job(bare, Goal()))
    depths = {path: path.count("-") for path in growth.splits}
    return [
        _unsplit(bench, depth).state.but(
            splits={path: split for path, split in growth.splits.items() if depths[path] < depth}
        )
        for depth in range((deepest if growth.stopped_after is None else growth.stopped_after) + 1)
    ]


def rival_of(bench: Workbench) -> Workbench:
    """The greedy tree with as many leaves, or just more if its last split has many branches.

    It may go as deep as the student went. May raise `Pending`.
    """
    bare = _unsplit(bench, max(bench.rules.max_depth, *(node.depth for node in bench.tree.nodes)))
    growth = require(growth_job(bare, Goal(bench.state.leaves - 1, may_exceed=True)))
    return bare.but(bare.state.but(splits=growth.splits))


def first_difference(mine: Workbench, theirs: Workbench) -> tuple[Node, Node] | None:
    """The shallowest node that the two trees divide differently."""
    pairs = [(mine.tree.root, theirs.tree.root)]
    for ours, other in pairs:
        if bool(ours.split) != bool(other.split):
            return ours, other
        if ours.split and other.split and ours.split != other.split:
            branches = [mine.evaluate(ours, split).branches for split in (ours.split, other.split)]
            if ours.split.column != other.split.column or (branches[0] != branches[1]).any():
                return ours, other
        pairs += zip(ours.children, other.children, strict=False)
    return None


def _cost_of_folds(bench: Workbench, folds: int, depth: int) -> int:
    """The size of the work of cross-validation. Refuses a table on which it cannot be done."""
    bench.require_growable()
    data, rows = bench.tree.data, bench.tree.rows
    plainly = bench.state.is_beginner
    if len(rows) < folds and plainly:
        raise UserError(Message("This needs at least %(count)s training rows.", count=folds))
    if len(rows) < folds:
        raise UserError(
            Message(
                "Cross-validation with %(folds)s folds needs at least as many training rows, but there "
                "are only %(rows)s.",
                folds=folds,
                rows=len(rows),
            )
        )
    cost = len(rows) * len(data.names) * folds * depth
    if cost > CURVE_BUDGET and plainly:
        raise TooLarge(Message("The table is too large for this. Use fewer rows or variables."))
    if cost > CURVE_BUDGET:
        raise TooLarge(
            Message(
                "This is too much to compute: rows × variables × folds × depth is %(cost)s, and the limit"
                " is %(limit)s. Reduce one of them.",
                limit=CURVE_BUDGET,
                cost=cost,
            )
        )
    return cost


def depth_job(bench: Workbench, folds: int, depth: int) -> Job[DepthCurve]:
    cost = _cost_of_folds(bench, folds, depth)
    data, rows, seed = bench.tree.data, bench.tree.rows, bench.state.settings.seed
    key = ("depth curve", bench.key_of(bench.tree.root), folds, depth, seed, bench.costs)
    work = partial(depth_curve, data, bench.rules, rows, folds, depth, seed, costs=bench.costs)
    return Job(key, work, cost <= _QUICK_CURVE)


def fold_paths_job(bench: Workbench, folds: int) -> Job[FoldPaths]:
    rules = bench.rules
    # Few rows go deeper than the depth curve does, whatever the limit.
    cost = _cost_of_folds(bench, folds, min(rules.max_depth, CURVE_DEPTH))
    data, rows, seed = bench.tree.data, bench.tree.rows, bench.state.settings.seed
    leaves = len(rows) if rules.categories == "multiway" else min(len(rows), 2**rules.max_depth)
    return Job(
        ("fold paths", bench.key_of(bench.tree.root), folds, seed, bench.costs),
        partial(fold_paths, data, rules, rows, folds, seed, costs=bench.costs),
        cost <= _QUICK_CURVE and folds * leaves <= _QUICK_LEAVES,
    )
