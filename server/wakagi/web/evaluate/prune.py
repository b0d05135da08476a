"""The Pruning view: which branches fall at each α, and what that does to the error."""

from typing import Any

import numpy as np

from wakagi.charts.plot import score_plot
from wakagi.charts.skeleton import skeleton
from wakagi.errors import TooLarge, UserError
from wakagi.session.studies import evaluation
from wakagi.session.studies.evaluation import FOLDS
from wakagi.tree.evaluation.pruning import Pruning
from wakagi.web.components.drawing.listings import fallen_branches
from wakagi.web.components.drawing.maps import shading
from wakagi.web.core.session_context import SessionContext


def _validation(context: SessionContext, pruning: Pruning) -> dict[str, Any]:
    """The rest of the view works without it: while it is worked out, or if it cannot be."""
    nothing: dict[str, Any] = {"validated": None, "lacking": None}
    if not pruning.tree.root.split:
        return nothing
    if not context.permissions.grows:
        return nothing | {"lacking": "room"}
    try:
        job = evaluation.fold_paths_job(context.bench, FOLDS)
    except UserError as refusal:
        return nothing | {"lacking": "large" if isinstance(refusal, TooLarge) else "small"}
    paths = job.result_if_ready()
    return nothing | ({"validated": paths.validate(pruning)} if paths else {"pending": job})


def prune(context: SessionContext, step: int) -> dict[str, Any]:
    bench, tree = context.bench, context.bench.tree
    pruning = evaluation.pruning(bench)
    alphas, arguments = pruning.alphas(), _validation(context, pruning)
    step, leaves = min(step, len(alphas) - 1), pruning.leaves(alphas).tolist()
    # By the style of its line.
    errors = {"train": np.maximum(pruning.errors(alphas), 0)}
    if arguments["validated"]:
        errors["held"] = arguments["validated"].errors
    if tested := evaluation.tested(bench):
        errors["third"] = np.maximum(pruning.along(alphas, tested[1]), 0) / len(bench.test_rows)
    shares = bool(bench.problem.classes)
    shown = {kind: (error if shares else np.sqrt(error)).tolist() for kind, error in errors.items()}
    # The cached pruning may hold an older copy of this tree.
    fallen = {tree.by_path[node.path] for node in pruning.fallen(float(alphas[step]))}
    return arguments | {
        "alphas": alphas.tolist(),
        "step": step,
        "leaves": leaves,
        "errors": shown,
        "folds": FOLDS,
        "plot": score_plot(
            leaves,
            [value for line in shown.values() for value in line],
            shares=shares,
            target=bench.target.cells,
        ),
        "skeleton": skeleton(tree, 520, 300, shading(bench), fallen),
        "falling": fallen_branches(context.labels, bench, fallen),
    }
