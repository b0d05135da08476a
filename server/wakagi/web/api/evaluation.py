"""The JSON calls that judge a session's tree."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.jobs.job import Job
from wakagi.session import evaluation
from wakagi.session.forests import ForestRequest, forest_job, plan_of
from wakagi.session.workbench import Workbench
from wakagi.tree.evaluation import scores
from wakagi.tree.evaluation.validated_pruning import FoldPaths
from wakagi.tree.rules import DEEPEST
from wakagi.web.api.replies import json_response
from wakagi.web.core.jobs import result_of
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

router = APIRouter(prefix="/api/sessions/{session_id}", tags=["judging"], route_class=JobRoute)

T = TypeVar("T")


async def _compute(
    request: Request, session_id: str, job_for: Callable[[Workbench], Job[T]]
) -> tuple[T, Workbench]:
    def begin() -> tuple[Job[T], Workbench]:
        context = SessionContext.open(request, session_id)
        context.permissions.require_growth()
        return job_for(context.bench), context.bench

    job, bench = await run_in_threadpool(begin)
    return await result_of(request, services_of(request).jobs.compute(job)), bench


@router.get("/evaluation")
def get_evaluation(request: Request, session_id: str) -> Response:
    bench = SessionContext.open(request, session_id).bench
    data = bench.tree.data

    def part(found: evaluation.Predictions | None) -> dict[str, Any] | None:
        if found is None:
            return None
        matrix = scores.confusion(data, found.rows, found.predictions).tolist() if data.class_count else None
        return {
            "rows": found.score.rows,
            "score": found.score.value,
            "r2": found.score.r2,
            "confusion": matrix,
        }

    shares = dict(zip(data.names, scores.importance(bench.tree).tolist(), strict=True))
    return json_response(
        {
            "train": part(evaluation.outcomes(bench, test=False)),
            "test": part(evaluation.outcomes(bench, test=True)),
            "importance": {} if bench.hides_gains else shares,
        }
    )


@router.get("/depth-curve")
async def get_depth_curve(
    request: Request,
    session_id: str,
    folds: Annotated[int, Query(ge=2, le=1000)] = 5,
    max_depth: Annotated[int, Query(ge=1, le=DEEPEST)] = 12,
) -> Response:
    curve, _ = await _compute(
        request, session_id, lambda bench: evaluation.depth_job(bench, folds, max_depth)
    )
    pairs = enumerate(zip(curve.train, curve.validated, strict=True), 1)
    points = [{"depth": depth, "train": train, "cv": validated} for depth, (train, validated) in pairs]
    return json_response({"folds": curve.folds.tolist(), "points": points, "best_depth": curve.best_depth})


@router.get("/pruning-path")
async def get_pruning_path(
    request: Request, session_id: str, folds: Annotated[int | None, Query(ge=2, le=1000)] = None
) -> Response:
    if folds is None:
        return await run_in_threadpool(
            lambda: _pruning_path(SessionContext.open(request, session_id).bench, None)
        )
    paths, bench = await _compute(request, session_id, lambda bench: evaluation.fold_paths_job(bench, folds))
    return await run_in_threadpool(_pruning_path, bench, paths)


def _pruning_path(bench: Workbench, paths: FoldPaths | None) -> Response:
    pruning = evaluation.pruning(bench)
    alphas = pruning.alphas()
    columns = {
        "alpha": alphas.tolist(),
        "leaves": pruning.leaves(alphas).tolist(),
        "error": pruning.errors(alphas).tolist(),
    }
    others: dict[str, Any] = {}
    if paths:
        validated = paths.validate(pruning)
        columns |= {
            "cv_alpha": [*validated.alphas[:-1].tolist(), None],
            "cv_error": validated.errors.tolist(),
        }
        others = {"folds": paths.folds.tolist(), "best_step": validated.best}
    steps = [dict(zip(columns, step, strict=True)) for step in zip(*columns.values(), strict=True)]
    return json_response({"steps": steps} | others)


@router.get("/forest")
async def get_forest(request: Request, session_id: str, asked: Annotated[ForestRequest, Query()]) -> Response:
    forest, bench = await _compute(
        request, session_id, lambda bench: forest_job(bench, plan_of(bench, asked))
    )
    found = {"train": forest.train, "oob": forest.out_of_bag, "test": forest.test}
    shares = dict(zip(bench.tree.data.names, forest.importance.tolist(), strict=True))
    return json_response(
        {name: score and score.value for name, score in found.items()} | {"importance": shares}
    )
