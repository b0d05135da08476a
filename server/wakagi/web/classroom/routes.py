"""The teacher's pages."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.room_commands import ROOM_COMMANDS
from wakagi.classroom.rooms import LONGEST_TITLE, Opening
from wakagi.store.rights import Secrets, new_secret
from wakagi.store.rooms import BOARD
from wakagi.web.classroom.board import BoardQuery, board_stage, prepare
from wakagi.web.classroom.marking import class_csv
from wakagi.web.components.links import key_link, resume_link
from wakagi.web.components.rooms.context import RoomContext, Taught
from wakagi.web.components.rooms.opening import open_room
from wakagi.web.components.screen import show_board
from wakagi.web.core import urls
from wakagi.web.core.forms import Posted
from wakagi.web.core.identity import identify, keep_cookie, redirect, secrets_of
from wakagi.web.core.rendering import fragment, markup
from wakagi.web.core.routing import JobRoute, with_jobs
from wakagi.web.core.session_context import OwnedOutright

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/room")
def room_dialog(context: OwnedOutright) -> Response:
    return fragment("classroom/open.html", context=context)


@router.post("/s/{session_id}/room")
def create_room(request: Request, context: OwnedOutright, new: Annotated[Opening, Form()]) -> Response:
    room_id = open_room(
        context, new.settings, new.sealed_share, identify(request), keep_splits=new.keep_splits
    )
    return redirect(request, urls.room(room_id))


async def _show(classroom: RoomContext, query: BoardQuery) -> Response:
    if query.view != "settings":
        if activity := classroom.room.state.activity:
            return redirect(classroom.request, f"{classroom.path}/{activity}")
        await prepare(classroom, query)
    return await run_in_threadpool(_draw, classroom, query)


def _draw(classroom: RoomContext, query: BoardQuery) -> Response:
    if query.view == "settings":
        stage = markup("classroom/settings.html", classroom=classroom)
    else:
        stage = board_stage(classroom, query)
    return show_board(classroom, query.view, stage, query.link())


@router.get("/r/{room_id}")
async def look(classroom: Taught, query: Annotated[BoardQuery, Query()]) -> Response:
    return await _show(classroom, query)


@router.post("/r/{room_id}")
async def act(
    request: Request, classroom: Taught, form: Posted, query: Annotated[BoardQuery, Query()]
) -> Response:
    changed = await classroom.run(ROOM_COMMANDS.validate_python(form.fields()))
    return await with_jobs(request, lambda: _show(changed, query))


@router.get("/r/{room_id}/live", response_class=EventSourceResponse)
async def live(classroom: Taught) -> AsyncIterator[ServerSentEvent]:
    version = await run_in_threadpool(lambda: classroom.version)
    async with aclosing(classroom.services.live.listen(BOARD + classroom.room.id, version)) as versions:
        async for latest in versions:
            yield ServerSentEvent(event="version", raw_data=latest)


router.get("/r/{room_id}/class.csv")(class_csv)


@router.post("/r/{room_id}/resume-link")
def show_resume_link(
    request: Request,
    classroom: Taught,
    student: Annotated[str, Form()] = "",
    replace: Annotated[bool, Form()] = False,
) -> Response:
    """The teacher's own link, or a new one for a student, which signs out whoever had their tree."""
    rights, room_id = classroom.services.rights, classroom.room.id
    if student:
        found = classroom.student(student)
        rights.revoke(found.id, but=Secrets())
        link = key_link(request, rights.give(found.id, new_secret(), is_key=True))
        return fragment("classroom/link.html", classroom=classroom, link=link, student=found)
    if replace:
        rights.revoke(room_id, but=secrets_of(request))
        classroom = RoomContext(request, room_id)
    link = resume_link(request, classroom.start)
    return fragment("classroom/link.html", classroom=classroom, link=link, student=None)


@router.get("/r/{room_id}/copies")
def reuse_dialog(classroom: Taught) -> Response:
    return fragment("classroom/reuse.html", classroom=classroom)


@router.post("/r/{room_id}/copies")
def reuse(
    request: Request, classroom: Taught, title: Annotated[str, Form(max_length=LONGEST_TITLE)] = ""
) -> Response:
    room_id = classroom.for_next_class(identify(request), title or classroom.start.title)
    return keep_cookie(request, redirect(request, urls.room(room_id)))


@router.post("/r/{room_id}/delete")
def delete(request: Request, classroom: Taught) -> Response:
    classroom.services.sessions.delete([classroom.room.id])
    return redirect(request, urls.to())
