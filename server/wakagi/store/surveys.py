"""The answers to surveys, kept apart from the students who gave them."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from sqlalchemy import Connection, bindparam, select, update

from wakagi.classroom.rooms import RoomState
from wakagi.classroom.survey import Answers, Row
from wakagi.errors import Conflict, NotFound
from wakagi.messages import Message
from wakagi.session.apply import Outcome
from wakagi.store.records import Room, room_state_from
from wakagi.store.rooms import NO_ROOM, write_state
from wakagi.store.schema import rooms, sessions, survey_answers
from wakagi.store.sessions import Sessions

ANSWERED = Message("You have already answered this survey.")

_LOCK_ROOM = select(rooms.c.state).where(rooms.c.id == bindparam("room")).with_for_update()
_ANSWERS = select(survey_answers.c.answers).where(survey_answers.c.room == bindparam("room"))
# It leaves `updated` alone, which would tell when the student answered.
_MARK = (
    update(sessions)
    .where(sessions.c.id == bindparam("student"), ~sessions.c.answered)
    .values(answered=True, metadata_revision=sessions.c.metadata_revision + 1)
)


class Surveys:
    def __init__(self, sessions: Sessions) -> None:
        self.database = sessions.database
        self.blobs = sessions.blobs
        insert = self.database.insert(survey_answers)
        self._upsert = insert.on_conflict_do_update(
            index_elements=[survey_answers.c.room], set_={"answers": insert.excluded.answers}
        )
        self._writers = 0
        self._counting = threading.Lock()

    def answers(self, room_id: str) -> Answers:
        with self.database.read() as connection:
            return _read(connection, room_id)

    def add(self, room_id: str, student_id: str, row: Row) -> None:
        """Stores a student's answers, and that they have answered, or neither."""
        with self._untraceable_write() as connection:
            state = connection.scalar(_LOCK_ROOM, {"room": room_id})
            if state is None or (survey := room_state_from(state).survey) is None:
                raise NotFound(NO_ROOM)
            if not connection.execute(_MARK, {"student": student_id}).rowcount:
                raise Conflict(ANSWERED)
            survey.require_open()
            self._write(connection, room_id, _read(connection, room_id).with_row(row))

    def change(self, room: Room, changed: Callable[[Answers], tuple[RoomState, Answers]]) -> None:
        """Changes a room and its answers together, while no answer can arrive."""
        with self._untraceable_write() as connection:
            connection.execute(_LOCK_ROOM, {"room": room.id}).close()
            state, answers = changed(_read(connection, room.id))
            write_state(connection, room, state)
            self._write(connection, room.id, answers)
        self.database.erase_old_versions(survey_answers)

    def start_trees(self, room: Room, state: RoomState, start: Outcome) -> None:
        """Gives the table to everyone in the room. Only the count of the answers is kept beside it."""
        with self._untraceable_write() as connection:
            write_state(connection, room, state)
            everyone = update(sessions).where(sessions.c.room == room.id)
            connection.execute(everyone.values(state=start.bench.state.text))
            self.blobs.hold(connection, room.id, start.blobs)
            self._write(connection, room.id, Answers(_read(connection, room.id).count))
        self.database.erase_old_versions(survey_answers)

    def _write(self, connection: Connection, room_id: str, answers: Answers) -> None:
        connection.execute(self._upsert, {"room": room_id, "answers": json.dumps(asdict(answers))})

    @contextmanager
    def _untraceable_write(self) -> Iterator[Connection]:
        """SQLite's log pairs each answer with its student, so the last writer of a rush empties it."""
        with self._counting:
            self._writers += 1
        try:
            with self.database.write() as connection:
                yield connection
        finally:
            with self._counting:
                self._writers -= 1
                is_last = not self._writers
            if is_last:
                self.database.erase_traces()


def _read(connection: Connection, room_id: str) -> Answers:
    return Answers(**json.loads(connection.scalar(_ANSWERS, {"room": room_id}) or "{}"))
