"""The JSON calls on rooms."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from pydantic import Field

from wakagi.session.rooms import ROOM_COMMANDS, RoomSettings
from wakagi.session.state import Record
from wakagi.store.rights import Secrets, new_secret
from wakagi.web.classroom import Classroom, open_room, room_for_code
from wakagi.web.documents import json_response, session_document
from wakagi.web.services import services_of
from wakagi.web.views.marking import class_csv, room_document
from wakagi.web.visit import Visit

router = APIRouter(prefix="/api/rooms", tags=["rooms"])


class NewRoom(RoomSettings):
    session: str
    sealed_share: float = Field(0, ge=0, lt=1)


class Joining(Record):
    code: str
    name: str


@router.post("", status_code=201)
def create_room(request: Request, new: NewRoom) -> Response:
    visit, key = Visit.own(request, new.session), new_secret()
    settings = RoomSettings(**new.model_dump(exclude={"session", "sealed_share"}))
    start = visit.services.sessions.find(open_room(visit, settings, new.sealed_share, key), Secrets())
    assert start is not None and start.room is not None
    return json_response({"id": start.id, "code": start.room.code, "key": key}, 201)


@router.post("/join", status_code=201)
def join_room(request: Request, joining: Joining) -> Response:
    key = new_secret()
    student = services_of(request).rooms.join(
        room_for_code(request, joining.code), joining.name, key, is_key=True
    )
    return json_response(session_document(Visit(request, student)) | {"key": key}, 201)


@router.get("/{room_id}")
def get_room(request: Request, room_id: str) -> Response:
    return json_response(room_document(Classroom(request, room_id)))


@router.delete("/{room_id}", status_code=204)
def delete_room(request: Request, room_id: str) -> None:
    Classroom(request, room_id).services.sessions.delete([room_id])


@router.post("/{room_id}/commands")
def run_room_command(request: Request, room_id: str, fields: Annotated[dict[str, Any], Body()]) -> Response:
    return json_response(
        room_document(Classroom(request, room_id).run(ROOM_COMMANDS.validate_python(fields)))
    )


@router.get("/{room_id}/class.csv")
def get_class_csv(request: Request, room_id: str) -> Response:
    return class_csv(Classroom(request, room_id))
