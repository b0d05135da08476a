"""The Evaluate and Forest screens."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.datastructures import QueryParams

from wakagi.session.commands import Command, Prune
from wakagi.session.forests import copy_member
from wakagi.web.components.commands import run_command
from wakagi.web.components.scores import score_line
from wakagi.web.components.screen import show
from wakagi.web.components.study import Study
from wakagi.web.core.forms import Posted
from wakagi.web.core.identity import keep_cookie, redirect
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import SessionContext
from wakagi.web.core.streaming import stream_job
from wakagi.web.ensembles.views import FOREST, ForestQuery, plan_for
from wakagi.web.evaluate.views import EVALUATE

router = APIRouter(route_class=JobRoute)


def _show(
    context: SessionContext,
    study: Study[Any],
    *,
    work: bool = False,
    dropped: tuple[str, ...] = (),
    news: str | None = None,
) -> Response:
    request = context.request
    url = request.url.remove_query_params(["work", *dropped])
    stage, job = study.stage(context, study.query.model_validate(dict(QueryParams(url.query))))
    if job and work:
        reports = context.services.jobs.compute(job)
        return stream_job(
            request, reports, lambda _: bytes(_show(context, study).body).decode(), region="job"
        )
    return show(context, study.name, stage, "?" + url.query, news=news)


def _acted(study: Study[Any], context: SessionContext, command: Command) -> Response:
    # The path starts afresh from the pruned tree.
    dropped = ("step",) if isinstance(command, Prune) else ()
    return _show(
        context,
        study,
        dropped=dropped,
        news=None if context.bench.obstacle else score_line(context.bench, context.labels),
    )


@router.get("/s/{session_id}/evaluate")
def evaluate(request: Request, session_id: str, work: bool = False) -> Response:
    return _show(SessionContext.open(request, session_id), EVALUATE, work=work)


@router.post("/s/{session_id}/evaluate")
def act_in_evaluate(request: Request, session_id: str, form: Posted) -> Response:
    return run_command(request, session_id, form, partial(_acted, EVALUATE))


@router.get("/s/{session_id}/forest")
def forest(request: Request, session_id: str, work: bool = False) -> Response:
    return _show(SessionContext.open(request, session_id), FOREST, work=work)


@router.post("/s/{session_id}/forest")
def act_in_forest(request: Request, session_id: str, form: Posted) -> Response:
    return run_command(request, session_id, form, partial(_acted, FOREST))


@router.post("/s/{session_id}/forest/copies")
def open_tree(request: Request, session_id: str) -> Response:
    context = SessionContext.open(request, session_id)
    context.permissions.require_copies()
    query = ForestQuery.model_validate(dict(request.query_params))
    # Not `visit.title`, which names the student, as the copy can be shared.
    title = context.labels.title(context.session.title)
    title = context.labels.phrase("%(title)s, tree %(number)s", title=title, number=query.tree)
    outcome = copy_member(context.bench, plan_for(context, query), min(query.tree, query.trees) - 1)
    return keep_cookie(
        request,
        redirect(request, SessionContext.create(request, outcome, title, context.secret_for_copies()).path),
    )
