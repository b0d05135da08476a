"""The JSON calls on rooms."""

from operator import not_
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.homework.dealing import deck_for
from wakagi.classroom.homework.records import Homework, Question
from wakagi.classroom.room_commands import RoomCommand
from wakagi.classroom.rooms import Opening, RoomSettings
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.state import Record
from wakagi.store.rights import Secrets, new_secret
from wakagi.web.api.replies import NewSessionReply, SessionReply
from wakagi.web.classroom.marking import class_csv, entries_of
from wakagi.web.classroom.seating import room_for_code, seat
from wakagi.web.components.rooms.context import Taught
from wakagi.web.components.rooms.opening import open_homework, open_room, require_no_room
from wakagi.web.core.routing import JobRoute, with_jobs
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext, owned

router = APIRouter(prefix="/api/rooms", tags=["rooms"], route_class=JobRoute)


class NewRoom(Opening):
    session: str
    homework: Homework | None = None


class Joining(Record):
    code: str
    name: str


class NewRoomReply(BaseModel):
    id: str
    code: str
    key: str
    # That the table is too small for every student to be sure of their own rows.
    warning: str | None = Field(None, exclude_if=not_)

    @classmethod
    def of(cls, request: Request, room_id: str, key: str) -> "NewRoomReply":
        start = services_of(request).sessions.find(room_id, Secrets())
        assert start is not None and start.room is not None
        return cls(id=start.id, code=start.room.code, key=key)


class StudentReply(BaseModel):
    name: str | None
    session: str
    leaves: int
    train: float | None
    sealed: float | None
    rank: int | None
    over_budget: bool
    other_rows: bool
    handed_in: bool
    reason: str
    lesson_step: int | None
    marks: dict[Question, float | None] | None  # for homework; a question that was not tried has none
    total: float | None


class RoomReply(BaseModel):
    id: str
    code: str
    settings: RoomSettings
    revealed: bool
    paused: bool
    opened: bool
    answered: int | None  # how many have answered its survey, if it has one
    homework: Homework | None
    students: list[StudentReply]


def _set_homework(context: SessionContext, opening: Opening, homework: Homework, key: str) -> NewRoomReply:
    require_no_room(context)
    if opening.sealed_share or opening.keep_splits:
        raise UserError(Message("Homework cannot have a hidden test set or starting splits."))
    deck = deck_for(context.bench, homework)
    settings = opening.settings.but(title=opening.title or context.session.title)
    reply = NewRoomReply.of(
        context.request, open_homework(context.request, deck, homework.due, settings, key), key
    )
    reply.warning = context.labels.say(deck.shortage) if deck.shortage else None
    return reply


@router.post("", status_code=201)
def create_room(request: Request, new: NewRoom) -> NewRoomReply:
    context, key = owned(request, new.session), new_secret()
    if new.homework:
        return _set_homework(context, new, new.homework, key)
    room_id = open_room(context, new.settings, new.sealed_share, key, keep_splits=new.keep_splits)
    return NewRoomReply.of(request, room_id, key)


@router.post("/join", status_code=201)
def join_room(request: Request, joining: Joining) -> NewSessionReply:
    start, key = room_for_code(request, joining.code), new_secret()
    student = seat(request, start, joining.name, key)
    reply = SessionReply.of(SessionContext(request, student)).with_key(key)
    if student.sheet:
        # The root's impurity is an answer.
        reply.nodes = []
    return reply


@router.get("/{room_id}")
async def get_room(classroom: Taught) -> RoomReply:
    students = [
        StudentReply(
            name=entry.student.name,
            session=entry.student.id,
            leaves=entry.leaves,
            train=entry.train,
            sealed=entry.student.sealed_score,
            rank=entry.rank,
            over_budget=entry.over_budget,
            other_rows=entry.other_rows,
            handed_in=entry.student.handed_in is not None,
            reason=entry.student.reason,
            lesson_step=entry.student.lesson_step if entry.student.lesson else None,
            marks=entry.student.sheet and entry.student.sheet.marks,
            total=entry.student.sheet and entry.student.sheet.total,
        )
        for entry in await run_in_threadpool(entries_of, await classroom.assessed())
    ]
    room = classroom.room
    flags = room.state.model_dump(include={"settings", "revealed", "paused", "opened"})
    answers = await run_in_threadpool(classroom.services.surveys.answers, room.id)
    return RoomReply(
        id=room.id,
        code=room.code,
        answered=answers.count if room.state.survey else None,
        homework=room.state.homework,
        students=students,
        **flags,
    )


@router.delete("/{room_id}", status_code=204)
def delete_room(classroom: Taught) -> None:
    classroom.services.sessions.delete([classroom.room.id])


@router.post("/{room_id}/commands")
async def run_room_command(
    request: Request, classroom: Taught, command: Annotated[RoomCommand, Body()]
) -> RoomReply:
    changed = await classroom.run(command)
    return await with_jobs(request, lambda: get_room(changed))


router.get("/{room_id}/class.csv", response_class=Response)(class_csv)
