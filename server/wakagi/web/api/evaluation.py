"""The JSON calls that evaluate a session's tree. A score is accuracy, or RMSE for regression."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wakagi.jobs.job import require
from wakagi.session.labelling import check_classes
from wakagi.session.studies import evaluation
from wakagi.session.studies.groups import by_group
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column, Table
from wakagi.tree.evaluation import scores
from wakagi.tree.rules import DEEPEST
from wakagi.web.api.replies import is_absent
from wakagi.web.components.scores import by_variable
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Viewed

router = APIRouter(prefix="/api/sessions/{session_id}", tags=["evaluation"], route_class=JobRoute)


class GroupReply(BaseModel):
    value: str | float | None
    rows: int
    score: float
    confusion: list[list[int]] | None


class RocPoint(BaseModel):
    threshold: float
    false_positive_rate: float
    true_positive_rate: float


class ScoreReply(BaseModel):
    rows: int
    score: float
    baseline: float
    r2: float | None
    confusion: list[list[int]] | None
    auc: float | None = None
    roc: list[RocPoint] | None = None
    groups: list[GroupReply] | None = Field(default=None, exclude_if=is_absent)


class EvaluationReply(BaseModel):
    train: ScoreReply | None
    test: ScoreReply | None
    positive: str | None
    importance: dict[str, float]


class DepthReply(BaseModel):
    depth: int
    train: float
    cv: float


class DepthCurveReply(BaseModel):
    folds: list[int]
    points: list[DepthReply]
    best_depth: int


class PruningStepReply(BaseModel):
    alpha: float
    leaves: int
    error: float
    cv_alpha: float | None = None
    cv_error: float | None = None


class PruningPathReply(BaseModel):
    steps: list[PruningStepReply]
    folds: list[int] | None = None
    best_step: int | None = None


def _score(bench: Workbench, by: Column | None, positive: int | None, *, test: bool) -> ScoreReply | None:
    found, data = evaluation.predictions(bench, test=test), bench.tree.data
    if found is None:
        return None
    reply = ScoreReply(
        rows=found.score.rows,
        score=found.score.value,
        baseline=evaluation.baseline(bench, found.rows).score.value,
        r2=found.score.r2,
        confusion=scores.confusion(data, found.rows, found.predictions).tolist()
        if data.class_count
        else None,
    )
    if positive is not None and (roc := evaluation.roc(bench, found, positive)):
        points = zip(roc.thresholds, roc.false_positive_rates, roc.true_positive_rates, strict=True)
        reply.auc = roc.area
        reply.roc = [
            RocPoint(threshold=threshold, false_positive_rate=alarms, true_positive_rate=hits)
            for threshold, alarms, hits in points
        ]
    if by:
        reply.groups = [
            GroupReply(
                value=by.cells.values(group.row)[0],
                rows=group.score.rows,
                score=group.score.value,
                confusion=None if group.confusion is None else group.confusion.tolist(),
            )
            for group in by_group(bench, by, found)
        ]
    return reply


@router.get("/evaluation")
def get_evaluation(context: Viewed, by: str | None = None, positive: str | None = None) -> EvaluationReply:
    bench, classes = context.bench, context.bench.problem.classes or ()
    # To anyone else, a private column does not exist.
    column = None if by is None else Table.of(context.columns).column(by)
    if positive is not None:
        check_classes(bench, [positive])
    elif len(classes) > 1:
        positive = classes[1]
    index = None if positive is None else classes.index(positive)
    return EvaluationReply(
        train=_score(bench, column, index, test=False),
        test=_score(bench, column, index, test=True),
        positive=positive,
        importance={} if bench.hides_gains else by_variable(bench, scores.importance(bench.tree)),
    )


@router.get("/depth-curve")
def get_depth_curve(
    context: Viewed,
    folds: Annotated[int, Query(ge=2, le=1000)] = 5,
    max_depth: Annotated[int, Query(ge=1, le=DEEPEST)] = 12,
) -> DepthCurveReply:
    context.permissions.require_growth()
    curve = require(evaluation.depth_job(context.bench, folds, max_depth))
    pairs = enumerate(zip(curve.train, curve.validated, strict=True), 1)
    points = [DepthReply(depth=depth, train=train, cv=validated) for depth, (train, validated) in pairs]
    return DepthCurveReply(folds=curve.folds.tolist(), points=points, best_depth=curve.best_depth)


@router.get("/pruning-path", response_model_exclude_unset=True)
def get_pruning_path(
    context: Viewed, folds: Annotated[int | None, Query(ge=2, le=1000)] = None
) -> PruningPathReply:
    pruning = evaluation.pruning(context.bench)
    alphas = pruning.alphas()
    figures = zip(
        alphas.tolist(), pruning.leaves(alphas).tolist(), pruning.errors(alphas).tolist(), strict=True
    )
    steps = [PruningStepReply(alpha=alpha, leaves=leaves, error=error) for alpha, leaves, error in figures]
    if folds is None:
        return PruningPathReply(steps=steps)
    context.permissions.require_growth()
    paths = require(evaluation.fold_paths_job(context.bench, folds))
    validated = paths.validate(pruning)
    pruned_at = [*validated.alphas[:-1].tolist(), None]
    for step, alpha, error in zip(steps, pruned_at, validated.errors.tolist(), strict=True):
        step.cv_alpha, step.cv_error = alpha, error
    return PruningPathReply(steps=steps, folds=paths.folds.tolist(), best_step=validated.best)
