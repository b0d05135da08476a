"""The answers to surveys, kept apart from the students who gave them."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, delete, select, update

from wakagi.classroom.rooms import RoomState
from wakagi.classroom.survey import Answers, Row, Survey
from wakagi.errors import Conflict, Forbidden, UserError
from wakagi.messages import Message
from wakagi.session.apply import Outcome
from wakagi.store.records import Room, room_state_from
from wakagi.store.rooms import write_state
from wakagi.store.schema import rooms, sessions, steps, survey_answers
from wakagi.store.sessions import Sessions

CLOSED = Message("Your teacher has closed the survey.")
ANSWERED = Message("You have already answered this survey.")
CHANGED = Message("Your teacher has just changed the questions. Read them again, then send your answers.")

_STORED = TypeAdapter(Answers)
_LOCK_ROOM = select(rooms.c.state).where(rooms.c.id == bindparam("room")).with_for_update()
_ANSWERS = select(survey_answers.c.answers).where(survey_answers.c.room == bindparam("room"))
# It leaves `updated` alone, which would tell when the student answered.
_MARK = (
    update(sessions)
    .where(sessions.c.id == bindparam("student"), ~sessions.c.answered)
    .values(answered=True, metadata_revision=sessions.c.metadata_revision + 1)
)


@dataclass(frozen=True, eq=False)
class _Arrival:
    room_id: str
    student_id: str
    survey: Survey  # as it was when the row was checked
    row: Row
    stored: Future[UserError | None] = field(default_factory=Future)  # gives the refusal, if it was not


class Surveys:
    def __init__(self, sessions: Sessions) -> None:
        self.database = sessions.database
        self.blobs = sessions.blobs
        insert = self.database.insert(survey_answers)
        self._upsert = insert.on_conflict_do_update(
            index_elements=[survey_answers.c.room], set_={"answers": insert.excluded.answers}
        )
        self._waiting: deque[_Arrival] = deque()
        self._turn = threading.Lock()

    def answers(self, room_id: str) -> Answers:
        with self.database.read() as connection:
            return _read(connection, room_id)

    def add(self, room_id: str, student_id: str, survey: Survey, row: Row) -> None:
        """Stores a student's answers, and that they have answered, or neither.

        A class answers all at once, so whoever's turn it is stores everything that is waiting, in one commit.
        """
        own = _Arrival(room_id, student_id, survey, row)
        self._waiting.append(own)
        with self._turn:
            if not own.stored.done():
                self._store([self._waiting.popleft() for _ in range(len(self._waiting))])
                # SQLite's log pairs each answer with its student. In a rush, the last turn empties it.
                if not self._waiting:
                    self.database.erase_traces()
        if refusal := own.stored.result():
            raise refusal

    def _store(self, arrivals: list[_Arrival]) -> None:
        refusals: dict[_Arrival, UserError] = {}
        try:
            with self.database.write() as connection:
                # Servers that lock rooms in the same order cannot wait for each other.
                for room_id in sorted({each.room_id for each in arrivals}):
                    refusals |= self._add_to_room(
                        connection, room_id, [each for each in arrivals if each.room_id == room_id]
                    )
        except Exception as failure:
            for each in arrivals:
                each.stored.set_exception(failure)
        else:
            for each in arrivals:
                each.stored.set_result(refusals.get(each))

    def _add_to_room(
        self, connection: Connection, room_id: str, arrivals: list[_Arrival]
    ) -> dict[_Arrival, UserError]:
        """Returns the refusals."""
        state = connection.scalar(_LOCK_ROOM, {"room": room_id})
        survey = room_state_from(state).survey if state else None
        if survey is None or survey.stage != "open":
            return {each: Forbidden(CLOSED) for each in arrivals}
        answers, refusals = _read(connection, room_id), dict[_Arrival, UserError]()
        for each in arrivals:
            if each.survey.questions != survey.questions:
                refusals[each] = Conflict(CHANGED)
            elif connection.execute(_MARK, {"student": each.student_id}).rowcount:
                answers = answers.with_row(each.row)
            else:
                refusals[each] = Conflict(ANSWERED)
        self._write(connection, room_id, answers)
        return refusals

    def change(
        self, room: Room, changed: Callable[[Answers], tuple[RoomState, Answers, Outcome | None]]
    ) -> None:
        """Changes a room and its answers together, while no answer can arrive.

        If `changed` also gives a starting point, everyone in the room begins afresh from it.
        """
        with self.database.write() as connection:
            connection.execute(_LOCK_ROOM, {"room": room.id}).close()
            state, answers, start = changed(_read(connection, room.id))
            write_state(connection, room, state)
            self._write(connection, room.id, answers)
            if start:
                self._hand_out(connection, room.id, start)
        self.database.erase_traces()
        self.database.erase_old_versions(survey_answers)

    def _hand_out(self, connection: Connection, room_id: str, start: Outcome) -> None:
        everyone = select(sessions.c.id).where(sessions.c.room == room_id)
        self.blobs.release(connection, everyone)
        self.blobs.hold(connection, room_id, start.blobs)
        connection.execute(delete(steps).where(steps.c.session.in_(everyone)))
        connection.execute(
            update(sessions)
            .where(sessions.c.room == room_id)
            .values(dict.fromkeys(("undo", "redo", "handed_in", "scored", "sealed_score")))
            .values(state=start.bench.state.text, revision=0, reason="")
            # So that the board's version, which adds the two up, never goes down.
            .values(metadata_revision=sessions.c.metadata_revision + sessions.c.revision)
        )

    def _write(self, connection: Connection, room_id: str, answers: Answers) -> None:
        connection.execute(self._upsert, {"room": room_id, "answers": _STORED.dump_json(answers).decode()})


def _read(connection: Connection, room_id: str) -> Answers:
    return _STORED.validate_json(connection.scalar(_ANSWERS, {"room": room_id}) or "{}")
