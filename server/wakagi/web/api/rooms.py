"""The JSON calls on rooms."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.rooms import ROOM_COMMANDS, Opening
from wakagi.session.state import Record
from wakagi.store.rights import Secrets, new_secret
from wakagi.web.api.replies import json_response, session_document
from wakagi.web.classroom.marking import class_csv, room_document
from wakagi.web.classroom.room_context import RoomContext, open_room, room_for_code
from wakagi.web.core.routing import JobRoute, with_jobs
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

router = APIRouter(prefix="/api/rooms", tags=["rooms"], route_class=JobRoute)


class NewRoom(Opening):
    session: str


class Joining(Record):
    code: str
    name: str


@router.post("", status_code=201)
def create_room(request: Request, new: NewRoom) -> Response:
    context, key = SessionContext.own(request, new.session), new_secret()
    room_id = open_room(context, new.settings, new.sealed_share, key, keep_splits=new.keep_splits)
    start = context.services.sessions.find(room_id, Secrets())
    assert start is not None and start.room is not None
    return json_response({"id": start.id, "code": start.room.code, "key": key}, 201)


@router.post("/join", status_code=201)
def join_room(request: Request, joining: Joining) -> Response:
    key = new_secret()
    student = services_of(request).rooms.join(
        room_for_code(request, joining.code), joining.name, key, is_key=True
    )
    return json_response(session_document(SessionContext(request, student)) | {"key": key}, 201)


async def _document(classroom: RoomContext) -> Response:
    return json_response(await run_in_threadpool(room_document, await classroom.assessed()))


@router.get("/{room_id}")
async def get_room(request: Request, room_id: str) -> Response:
    return await _document(await RoomContext.open(request, room_id))


@router.delete("/{room_id}", status_code=204)
def delete_room(request: Request, room_id: str) -> None:
    RoomContext(request, room_id).services.sessions.delete([room_id])


@router.post("/{room_id}/commands")
async def run_room_command(
    request: Request, room_id: str, fields: Annotated[dict[str, Any], Body()]
) -> Response:
    classroom = await RoomContext.open(request, room_id)
    classroom = await classroom.run(ROOM_COMMANDS.validate_python(fields))
    return await with_jobs(request, lambda: _document(classroom))


@router.get("/{room_id}/class.csv")
async def get_class_csv(request: Request, room_id: str) -> Response:
    return await class_csv(await RoomContext.open(request, room_id))
