"""The Right size view: a tree is kept small by a depth limit or by pruning, and both are cross-validated."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from wakagi.charts.plot import Plot, score_plot
from wakagi.charts.skeleton import skeleton
from wakagi.errors import UserError
from wakagi.jobs.job import Job, Pending, require
from wakagi.session.studies import evaluation
from wakagi.session.studies.evaluation import CURVE_DEPTH, FOLDS
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats
from wakagi.tree.evaluation.validated_pruning import node_costs
from wakagi.web.components.drawing.listings import fallen_branches
from wakagi.web.components.drawing.maps import Plane, shading
from wakagi.web.core.session_context import SessionContext
from wakagi.web.evaluate.query import EvaluateQuery

T = TypeVar("T")
Line: TypeAlias = Literal["train", "held", "third"]  # training, cross-validation and test, as they are styled

_SKELETON, _MAP = (420, 190), (720, 540)


@dataclass(frozen=True, slots=True)
class ErrorCurve:
    """The errors of trees of several sizes."""

    sizes: list[int]  # depths, or numbers of leaves
    errors: dict[Line, list[float]]
    best: int | None  # an index, once cross-validation has said
    plot: Plot

    @classmethod
    def of(
        cls, bench: Workbench, sizes: list[int], means: dict[Line, Floats], best: int | None
    ) -> "ErrorCurve":
        """`means` are mean costs, or mean squared errors."""
        is_number = not bench.problem.classes
        errors = {
            line: (np.maximum(mean, 0) ** (0.5 if is_number else 1)).tolist() for line, mean in means.items()
        }
        plot = score_plot(
            sizes,
            [error for line in errors.values() for error in line],
            shares=not is_number and not bench.costs,
            target=bench.target.cells if is_number else None,
            width=720,
            height=560,
        )
        return cls(sizes, errors, best, plot)


@dataclass(slots=True)
class Missing:
    """What the view is drawn without: jobs that are still running, or why they cannot run."""

    jobs: list[Job[Any]] = field(default_factory=list)
    reason: UserError | None = None


def size(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench, missing = context.bench, Missing()
    depths = _depths(context, missing)
    arguments = {"depths": depths, "folds": FOLDS, "depth": None} | _pruning(
        context, query.step or 0, missing
    )
    if depths and (query.depth or not bench.tree.root.split):
        try:
            arguments |= _at_depth(context, query, depths)
        except Pending as waiting:
            missing.jobs.insert(0, waiting.job)
    return arguments | {"pending": next(iter(missing.jobs), None), "lacking": missing.reason}


def _validated(context: SessionContext, job_of: Callable[[], Job[T]], missing: Missing) -> T | None:
    try:
        context.permissions.require_growth()
        return require(job_of())
    except Pending as waiting:
        missing.jobs.append(waiting.job)
    except UserError as refusal:
        missing.reason = refusal
    return None


def _depths(context: SessionContext, missing: Missing) -> ErrorCurve | None:
    curve = _validated(context, lambda: evaluation.depth_job(context.bench, FOLDS, CURVE_DEPTH), missing)
    if curve is None:
        return None
    count = max(curve.deepest, 2)
    means: dict[Line, Floats] = {
        "train": np.array(curve.train_cost[:count]),
        "held": np.array(curve.validated_cost[:count]),
    }
    return ErrorCurve.of(context.bench, list(range(1, count + 1)), means, curve.best_depth - 1)


def _at_depth(context: SessionContext, query: EvaluateQuery, depths: ErrorCurve) -> dict[str, Any]:
    """The algorithm's tree of the chosen depth, beside those that are too small, right and too large."""
    bench = context.bench
    states = evaluation.greedy_by_depth(bench, depths.sizes[-1])
    # The limit on nodes may stop the deepest trees from being made.
    deepest, best = len(states) - 1, depths.sizes[depths.best or 0]
    if deepest < 1:
        return {}
    chosen = min(query.depth or best, deepest)
    # A depth is too small or too large only if it gives another tree.
    three = {
        kind: depth
        for kind, depth in {"shallow": best // 2, "right": best, "deep": deepest}.items()
        if best <= deepest and (kind == "right" or states[depth].splits != states[best].splits)
    }
    trees = {depth: bench.but(states[depth]) for depth in (chosen, *three.values())}
    return {
        "depth": chosen,
        "three": list(three.items()),
        "trees": trees,
        "plane": Plane(trees[three.get("right", chosen)], context.labels, query.axes(bench), size=_MAP),
        "skeleton": skeleton(trees[chosen].tree, _SKELETON[0], _SKELETON[1] // 2, shading(bench)),
    }


def _pruning(context: SessionContext, step: int, missing: Missing) -> dict[str, Any]:
    bench, tree = context.bench, context.bench.tree
    if not tree.root.split:
        return {"pruned": None}
    pruning = evaluation.pruning(bench)
    alphas = pruning.alphas()
    step = min(step, len(alphas) - 1)
    paths = _validated(context, lambda: evaluation.fold_paths_job(bench, FOLDS), missing)
    validated = paths.validate(pruning) if paths else None
    means: dict[Line, Floats] = {"train": pruning.errors(alphas)}
    if validated:
        means["held"] = validated.errors
    if len(bench.test_rows):
        means["third"] = pruning.along(alphas, node_costs(tree, bench.test_rows)) / len(bench.test_rows)
    curve = ErrorCurve.of(
        bench, pruning.leaves(alphas).tolist(), means, validated.best if validated else None
    )
    # The cached pruning may hold an older copy of this tree.
    fallen = {tree.by_path[node.path] for node in pruning.fallen(float(alphas[step]))}
    tops = [node for node in fallen if tree.parent_of(node) not in fallen]
    return {
        "pruned": curve,
        "alphas": alphas.tolist(),
        "step": step,
        "is_by_hand": bool(validated and not validated.is_algorithms),
        "skeleton": skeleton(tree, *_SKELETON, shading(bench), fallen),
        "tops": sorted(tops, key=lambda node: (-node.rows, node.index)),
        "falling": fallen_branches(context.labels, bench, fallen),
        # R(T) and |T|, before and after.
        "terms": [
            (tree.cost / tree.root.rows, tree.root.leaves),
            (max(float(means["train"][step]), 0), curve.sizes[step]),
        ],
    }
