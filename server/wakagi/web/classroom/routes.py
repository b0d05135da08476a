"""The teacher's pages."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.rooms import ROOM_COMMANDS, Opening
from wakagi.store.rights import Secrets, new_secret
from wakagi.store.rooms import BOARD
from wakagi.web.classroom.board import BoardQuery, board_stage, prepare
from wakagi.web.classroom.marking import class_csv
from wakagi.web.classroom.room_context import RoomContext, open_room
from wakagi.web.components.links import key_link, resume_link
from wakagi.web.components.screen import at_address
from wakagi.web.core.forms import Posted, fields_of
from wakagi.web.core.identity import identify, keep_cookie, redirect, secrets_of, wants_fragments
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.routing import JobRoute, with_jobs
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/room")
def room_dialog(request: Request, session_id: str) -> Response:
    return fragment(request, "classroom/open.html", context=SessionContext.own_outright(request, session_id))


@router.post("/s/{session_id}/room")
def create_room(request: Request, session_id: str, form: Posted) -> Response:
    context = SessionContext.own_outright(request, session_id)
    new = Opening.model_validate({name: value for name, value in form.items() if value != ""})
    room_id = open_room(
        context, new.settings, new.sealed_share, identify(request), keep_splits=new.keep_splits
    )
    return redirect(request, f"/r/{room_id}")


async def _show(classroom: RoomContext) -> Response:
    query = BoardQuery.model_validate(dict(classroom.request.query_params))
    await prepare(classroom, query)
    return await run_in_threadpool(_draw, classroom, query)


def _draw(classroom: RoomContext, query: BoardQuery) -> Response:
    request = classroom.request
    arguments = {"classroom": classroom, "query": query, "stage": board_stage(classroom, query)}
    if not wants_fragments(request):
        return page(request, "classroom/page.html", 200, **arguments)
    return at_address(request, fragment(request, "classroom/update.html", 200, **arguments), query.link())


@router.get("/r/{room_id}")
async def look(request: Request, room_id: str) -> Response:
    return await _show(await RoomContext.open(request, room_id))


@router.post("/r/{room_id}")
async def act(request: Request, room_id: str, form: Posted) -> Response:
    classroom = await RoomContext.open(request, room_id)
    classroom = await classroom.run(ROOM_COMMANDS.validate_python(fields_of(form)))
    return await with_jobs(request, lambda: _show(classroom))


def _version(request: Request, room_id: str) -> str:
    return RoomContext(request, room_id).version


@router.get("/r/{room_id}/live", response_class=EventSourceResponse)
async def live(
    request: Request, room_id: str, version: Annotated[str, Depends(_version)]
) -> AsyncIterator[ServerSentEvent]:
    async with aclosing(services_of(request).live.listen(BOARD + room_id, version)) as versions:
        async for latest in versions:
            yield ServerSentEvent(event="version", raw_data=latest)


@router.get("/r/{room_id}/class.csv")
async def download_class(request: Request, room_id: str) -> Response:
    return await class_csv(await RoomContext.open(request, room_id))


@router.post("/r/{room_id}/resume-link")
def show_resume_link(
    request: Request,
    room_id: str,
    student: Annotated[str, Form()] = "",
    replace: Annotated[bool, Form()] = False,
) -> Response:
    """The teacher's own link, or a new one for a student, which signs out whoever had their tree."""
    classroom = RoomContext(request, room_id)
    rights = classroom.services.rights
    if student:
        found = classroom.student(student)
        rights.revoke(found.id, but=Secrets())
        link = key_link(request, rights.give(found.id, new_secret(), is_key=True))
        return fragment(request, "classroom/link.html", classroom=classroom, link=link, student=found)
    if replace:
        rights.revoke(room_id, but=secrets_of(request))
        classroom = RoomContext(request, room_id)
    link = resume_link(request, classroom.start)
    return fragment(request, "classroom/link.html", classroom=classroom, link=link, student=None)


@router.post("/r/{room_id}/copies")
def reuse(request: Request, room_id: str) -> Response:
    return keep_cookie(
        request, redirect(request, f"/r/{RoomContext(request, room_id).for_next_class(identify(request))}")
    )


@router.post("/r/{room_id}/delete")
def delete(request: Request, room_id: str) -> Response:
    RoomContext(request, room_id).services.sessions.delete([room_id])
    return redirect(request, "/")
