"""Rooms and their students."""

import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, func, insert, select, update

from wakagi.classroom.homework.dealing import Deck
from wakagi.classroom.joining import CODE_SECONDS, HOMEWORK_CODE_SECONDS, MOST_STUDENTS, new_code, tidy_name
from wakagi.classroom.rooms import RoomState
from wakagi.errors import Conflict, Forbidden, NotFound, TooLarge, UserError
from wakagi.messages import Message
from wakagi.session.apply import Blob
from wakagi.session.state import State
from wakagi.store.homework import dealt_in
from wakagi.store.records import Room, Session, room_state_from, state_from, version
from wakagi.store.rights import Secrets
from wakagi.store.schema import rooms, sessions
from wakagi.store.sessions import STALE, Sessions, new_id, noting

BOARD = "board:"  # starts the live subject of a room's board
NO_ROOM = Message("There is no room with that code. Check it, or ask your teacher whether it has expired.")

_start = sessions.alias()
_VERSIONS = (
    select(
        rooms.c.id,
        _start.c.access_revision,
        rooms.c.revision,
        func.sum(sessions.c.revision + sessions.c.metadata_revision + 1),
    )
    .select_from(rooms.join(_start, _start.c.id == rooms.c.id).join(sessions, sessions.c.room == rooms.c.id))
    .where(rooms.c.id.in_(bindparam("ids", expanding=True)))
    .group_by(rooms.c.id, _start.c.access_revision, rooms.c.revision)
)
_BY_CODE = select(rooms.c.id).where(
    rooms.c.code == bindparam("code"), rooms.c.code_expires > bindparam("now")
)
_NEXT_SEAT = update(rooms).where(rooms.c.id == bindparam("room")).values(joined=rooms.c.joined + 1)
_SEATING = (
    select(rooms.c.joined, rooms.c.revision, rooms.c.state, sessions.c.state.label("start"))
    .join_from(rooms, sessions)
    .where(rooms.c.id == bindparam("room"))
)


def _taken(name: str) -> UserError:
    return UserError(
        Message(
            "“%(name)s” is taken in this room. If it is yours, ask your teacher for your link.", name=name
        )
    )


class Rooms:
    def __init__(self, sessions: Sessions) -> None:
        self.sessions = sessions
        self.database = sessions.database

    def create(
        self, start: Session, state: RoomState, blobs: Sequence[Blob], secret: str, *, is_key: bool
    ) -> str:
        """Stores a new room. `start` gives the title, state and lesson that students begin with."""
        room_id = new_id()
        with self.database.write() as connection:
            session = Session(room_id, start.title, start.state, shared=False, lesson=start.lesson)
            self.sessions.add(connection, session, secret, is_key=is_key, room=room_id)
            self.sessions.blobs.hold(connection, room_id, blobs)
            row = {"id": room_id, "revision": 0, "joined": 0, "state": state.model_dump_json()}
            connection.execute(
                insert(rooms), row | {"code": _free_code(connection), "code_expires": _expiry(state)}
            )
        return room_id

    def by_code(self, code: str, held: Secrets) -> Session | None:
        with self.database.read() as connection:
            room_id = connection.scalar(_BY_CODE, {"code": code, "now": int(time.time())})
        return self.sessions.find(room_id, held) if room_id else None

    def join(
        self, start: Session, typed_name: str, secret: str, *, is_key: bool, deck: Deck | None
    ) -> Session:
        """Seats a student. For homework, they are dealt rows of their own from the `deck`."""
        name, name_key = tidy_name(typed_name)
        with self.database.write() as connection:
            connection.execute(_NEXT_SEAT, {"room": start.id})
            found = connection.execute(_SEATING, {"room": start.id}).first()
            if found is None:
                raise NotFound(NO_ROOM)
            # As they are under the lock, since a survey's table may have been handed out a moment ago.
            assert start.room is not None
            room = replace(start.room, revision=found.revision, state=room_state_from(found.state))
            student = Session(
                new_id(),
                start.title,
                state_from(found.start),
                shared=False,
                lesson=start.lesson,
                room=room,
                name=name,
            )
            if room.state.settings.closed:
                raise Forbidden(Message("This room is closed to newcomers. Ask your teacher to open it."))
            if found.joined > MOST_STUDENTS:
                raise TooLarge(
                    Message("This room is full. The most that can join is %(limit)s.", limit=MOST_STUDENTS)
                )
            more = {"room": start.id, "name": name, "name_key": name_key, "seat": found.joined}
            if hand := deck and deck.deal(secrets.randbits(64), dealt_in(connection, start.id)):
                student = replace(student, state=hand.start.bench.state, sheet=hand.sheet)
                more |= {"rows_digest": hand.digest, "sheet": hand.sheet.model_dump_json()}
            if not self.sessions.add(connection, student, secret, is_key=is_key, **more):
                raise _taken(name)
            if hand:
                self.sessions.blobs.hold(connection, student.id, hand.start.blobs)
        return replace(student, seat=found.joined)

    def students(self, room_id: str) -> list[Session]:
        """The room's students, in order of joining."""
        return self.sessions.where(
            (sessions.c.room == room_id) & sessions.c.name.is_not(None), sessions.c.seat, Secrets()
        )

    def forget_seats(self, room_id: str, held: Secrets, but: str) -> None:
        """Ends a browser's rights to the room's other students."""
        others = (sessions.c.room == room_id) & sessions.c.name.is_not(None) & (sessions.c.id != but)
        self.sessions.rights.forget(held, others)

    def change(
        self,
        room: Room,
        state: RoomState,
        *,
        renew: bool = False,
        title: str | None = None,
        scores: dict[str, tuple[State, float]] | None = None,
    ) -> None:
        """Updates a room. `scores` are stored in the same transaction that opens the sealed set."""
        with self.database.write() as connection:
            write_state(connection, room, state, **({"code_expires": _expiry(state)} if renew else {}))
            if title is not None:
                connection.execute(update(sessions).where(sessions.c.room == room.id).values(title=title))
            if scores:
                rows = [
                    {"own_id": at, "scored": tree.text, "sealed_score": score}
                    for at, (tree, score) in scores.items()
                ]
                connection.execute(update(sessions).where(sessions.c.id == bindparam("own_id")), rows)

    def rename(self, student_id: str, typed_name: str) -> None:
        name, name_key = tidy_name(typed_name)
        with self.database.write() as connection:
            # An UPDATE has no ON CONFLICT, and PostgreSQL would log the name that broke the constraint.
            # So look first, holding the lock on the room that joining also takes.
            own_room = select(sessions.c.room).where(sessions.c.id == student_id).scalar_subquery()
            room_id = connection.scalar(select(rooms.c.id).where(rooms.c.id == own_room).with_for_update())
            namesake = select(sessions.c.id).where(
                sessions.c.room == room_id, sessions.c.name_key == name_key, sessions.c.id != student_id
            )
            if connection.scalar(namesake):
                raise UserError(Message("Someone in this room is already called “%(name)s”.", name=name))
            connection.execute(noting(student_id, name=name, name_key=name_key))

    def versions(self, subjects: Collection[str]) -> dict[str, str]:
        """The current version of each of these boards and sessions."""
        boards = [subject.removeprefix(BOARD) for subject in subjects if subject.startswith(BOARD)]
        found = self.sessions.versions([subject for subject in subjects if not subject.startswith(BOARD)])
        if boards:
            with self.database.read() as connection:
                found |= {
                    BOARD + row[0]: version(*map(int, row[1:]))
                    for row in connection.execute(_VERSIONS, {"ids": boards})
                }
        return found


def write_state(connection: Connection, room: Room, state: RoomState, **more: int) -> None:
    """Stores a room's next state. Raises `Conflict` if the room has changed since it was read."""
    current = update(rooms).where(rooms.c.id == room.id, rooms.c.revision == room.revision)
    changed = current.values(state=state.model_dump_json(), revision=room.revision + 1, **more)
    if not connection.execute(changed).rowcount:
        raise Conflict(STALE)


def board_version(start: Session, students: Sequence[Session]) -> str:
    """The version of a board that shows this room and these students."""
    assert start.room is not None
    return version(
        start.access_revision,
        start.room.revision,
        sum(each.revision + each.metadata_revision + 1 for each in (start, *students)),
    )


def _expiry(state: RoomState) -> int:
    return int(time.time()) + (HOMEWORK_CODE_SECONDS if state.homework else CODE_SECONDS)


def _free_code(connection: Connection) -> str:
    while connection.scalar(select(rooms.c.id).where(rooms.c.code == (code := new_code()))):
        pass
    return code
