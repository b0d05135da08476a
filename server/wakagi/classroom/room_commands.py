"""What a teacher can do to a room."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, TypeAdapter

from wakagi.classroom.homework.records import SetDue
from wakagi.classroom.rooms import NO_HOMEWORK, RoomSettings, RoomState
from wakagi.classroom.survey_commands import SurveyCommand
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.state import Record


class Switch(Record):
    type: Literal["show_gains", "hide_gains", "pause", "resume", "open_sealed", "renew_code"]


class ConfigureRoom(Record):
    type: Literal["configure"]
    settings: dict[str, Any]


class Rename(Record):
    type: Literal["rename"]
    session: str
    name: str


class Remove(Record):
    type: Literal["remove"]
    session: str


RoomCommand: TypeAlias = Annotated[
    Switch | ConfigureRoom | Rename | Remove | SetDue | SurveyCommand, Field(discriminator="type")
]
ROOM_COMMANDS: TypeAdapter[RoomCommand] = TypeAdapter(RoomCommand)


def apply_to_room(room: RoomState, command: Switch | ConfigureRoom | SetDue) -> RoomState:
    if isinstance(command, SetDue):
        if room.homework is None:
            raise UserError(NO_HOMEWORK)
        return room.but(homework=room.homework.but(due=command.due))
    if isinstance(command, ConfigureRoom):
        settings = RoomSettings.model_validate(room.settings.model_dump() | command.settings)
        return room.but(settings=settings, revealed=room.revealed and room.settings.hide_gains).checked()
    if command.type == "open_sealed" and room.sealed_table is None:
        raise UserError(Message("This room has no hidden test set."))
    changes: dict[str, dict[str, Any]] = {
        "show_gains": {"revealed": True},
        "hide_gains": {"revealed": False, "settings": room.settings.but(hide_gains=True)},
        "pause": {"paused": True},
        "resume": {"paused": False},
        "open_sealed": {"opened": True},
    }
    return room.but(**changes.get(command.type, {}))
