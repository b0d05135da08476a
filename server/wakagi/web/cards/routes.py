"""Cards and worksheets to print."""

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.web.cards.worksheet import dealt, worksheet
from wakagi.web.components.subject import Subject, made
from wakagi.web.core.rendering import page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Viewed

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/worksheet")
async def show_worksheet(request: Request, context: Viewed) -> Response:
    context.permissions.require_growth()
    cards = await made(request, dealt, await run_in_threadpool(Subject.of, context))
    return await run_in_threadpool(
        lambda: page(request, "cards/worksheet.html", **worksheet(context, *cards))
    )
