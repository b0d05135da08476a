"""The Pruning view: which branches fall at each α, and what that does to the error."""

from typing import Any

import numpy as np

from wakagi.charts.plot import score_plot
from wakagi.charts.skeleton import skeleton
from wakagi.messages import Refusal, TooLarge
from wakagi.session import evaluation
from wakagi.session.evaluation import FOLDS
from wakagi.tree.evaluation.pruning import Pruning
from wakagi.web.components.listings import fallen_branches
from wakagi.web.components.maps import shading
from wakagi.web.core.jobs import at_hand
from wakagi.web.core.session_context import Visit


def _validation(visit: Visit, pruning: Pruning) -> dict[str, Any]:
    """The rest of the view works without it: while it is worked out, or if it cannot be."""
    nothing: dict[str, Any] = {"validated": None, "lacking": None}
    if not pruning.tree.root.split:
        return nothing
    if not visit.allowed.grows:
        return nothing | {"lacking": "room"}
    try:
        task = evaluation.fold_paths_task(visit.bench, FOLDS)
    except Refusal as refusal:
        return nothing | {"lacking": "large" if isinstance(refusal, TooLarge) else "small"}
    paths = at_hand(task)
    return nothing | ({"validated": paths.validate(pruning)} if paths else {"pending": task})


def prune(visit: Visit, step: int) -> dict[str, Any]:
    bench, tree = visit.bench, visit.bench.tree
    pruning = evaluation.pruning(bench)
    alphas, context = pruning.alphas(), _validation(visit, pruning)
    step, leaves = min(step, len(alphas) - 1), pruning.leaves(alphas).tolist()
    # By the style of its line.
    errors = {"train": np.maximum(pruning.errors(alphas), 0)}
    if context["validated"]:
        errors["held"] = context["validated"].errors
    if tested := evaluation.tested(bench):
        errors["third"] = np.maximum(pruning.along(alphas, tested[1]), 0) / len(bench.test_rows)
    shares = bool(bench.problem.classes)
    shown = {kind: (error if shares else np.sqrt(error)).tolist() for kind, error in errors.items()}
    # The cached pruning may hold an older copy of this tree.
    fallen = {tree.by_path[node.path] for node in pruning.fallen(float(alphas[step]))}
    return context | {
        "alphas": alphas.tolist(),
        "step": step,
        "leaves": leaves,
        "errors": shown,
        "folds": FOLDS,
        "plot": score_plot(leaves, [value for line in shown.values() for value in line], shares=shares),
        "skeleton": skeleton(tree, 520, 300, shading(bench), fallen),
        "falling": fallen_branches(visit.words, tree, fallen),
    }
