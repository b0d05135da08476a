"""The Grow screen, and the stream that keeps any screen of a session live."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from wakagi.lessons import story
from wakagi.session.commands import (
    Command,
    Configure,
    Grow,
    Label,
    SetDetail,
    ShowRegions,
    SplitNode,
    Unsplit,
)
from wakagi.session.growing import why_not_grown
from wakagi.web.components.commands import run_command
from wakagi.web.components.screen import show
from wakagi.web.core.forms import Posted
from wakagi.web.core.identity import PASSING_COOKIE, cookie_of, redirect, shorten_stay, wants_fragments
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import SessionContext, owned, viewed
from wakagi.web.grow.choice import GrowQuery
from wakagi.web.grow.views import arithmetic_check, candidate_list, grow_stage, requires_labels

router = APIRouter(route_class=JobRoute)


# These two serve most clicks, so they read their own session and query. Dependencies add a third to the time.
@router.get("/s/{session_id}")
def look(request: Request, session_id: str) -> Response:
    context, query = viewed(request, session_id), GrowQuery.model_validate(dict(request.query_params))
    session = context.session
    is_reading = (session.lesson, session.lesson_phase) == (story.NAME, story.READING)
    if is_reading and context.owner and not wants_fragments(request):
        return redirect(request, context.path + "/story")
    if query.candidates is not None and wants_fragments(request):
        return HTMLResponse(candidate_list(context, query))
    if query.check and wants_fragments(request):
        return HTMLResponse(arithmetic_check(context, query))
    stage = grow_stage(context, query)
    if query.play is not None and not stage.is_playing and not context.bench.obstacle:
        context.note = why_not_grown(context.bench, Grow(max_leaves=context.permissions.max_leaves))
    response = show(context, "grow", stage.markup, stage.query)
    if context.session.on_shared_computer and not cookie_of(request, PASSING_COOKIE):
        # The teacher has just changed the setting, and the live stream has made this page ask again.
        return shorten_stay(request, context.session, response)
    return response


@router.post("/s/{session_id}")
def act(request: Request, session_id: str, form: Posted) -> Response:
    context, query = owned(request, session_id), GrowQuery.model_validate(dict(request.query_params))
    return run_command(context, form, partial(_acted, context, query))


def _acted(context: SessionContext, query: GrowQuery, command: Command) -> Response:
    bench, labels = context.bench, context.labels
    stage = grow_stage(context, _after(context, command, query))
    news = None
    if isinstance(command, SplitNode) and (split := bench.node(command.node).split):
        news = labels.phrase("Split applied: %(question)s", question=labels.question(bench, split))
    if stage.score:
        news = f"{news or ''} {stage.score}"
    return show(context, "grow", stage.markup, stage.query, news=news)


def _after(context: SessionContext, command: Command, query: GrowQuery) -> GrowQuery:
    """What to select once the command is done."""
    bench = context.bench
    if isinstance(command, SplitNode):
        # With gains hidden the student stays, to see this cut on the curve when they are revealed.
        node = bench.node(command.node)
        if bench.hides_gains:
            return GrowQuery(node=node.path)
        if requires_labels(bench, context.permissions):
            return GrowQuery(node=node.children[0].path)
        return GrowQuery(node=(bench.next_leaf(node) or node).path)
    if isinstance(command, Label):
        return GrowQuery(node=command.node, label=True)
    if isinstance(command, Unsplit):
        return GrowQuery(node=command.node)
    if isinstance(command, Configure | SetDetail | ShowRegions):
        return query
    if isinstance(command, Grow):
        return GrowQuery(node=command.node if command.afresh else None, play=query.play)
    return GrowQuery()
