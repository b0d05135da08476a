"""Sessions and their logs. A write is one transaction, conditional on the revision."""

import secrets
import time
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Update,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from wakagi.errors import Conflict
from wakagi.messages import Message
from wakagi.session.apply import Outcome
from wakagi.session.history import Heads, LogEntry, patch_between
from wakagi.session.state import State
from wakagi.store.blobs import Blobs, remember
from wakagi.store.database import Database
from wakagi.store.records import (
    Change,
    Room,
    Session,
    remember_state,
    room_state_from,
    sheet_from,
    state_from,
    version,
)
from wakagi.store.rights import Rights, Secrets
from wakagi.store.schema import rights, rooms, sessions, steps

STALE = Message("This tree has changed in another tab or on another device. Look again, then try once more.")

_IS_THEIRS = rights.c.secret.in_([bindparam("lasting"), bindparam("passing")])
_WITH_ROOM = sessions.outerjoin(rooms, rooms.c.id == sessions.c.room)
_EVERYTHING = select(
    sessions,
    exists().where(rights.c.session == sessions.c.id, _IS_THEIRS).label("owned"),
    exists().where(rights.c.session == sessions.c.room, _IS_THEIRS).label("taught"),
    *(rooms.c[name].label("room_" + name) for name in ("code", "code_expires", "revision", "state")),
).select_from(_WITH_ROOM)
_FIND = _EVERYTHING.where(sessions.c.id == bindparam("id"))
_ADVANCE = (
    update(sessions)
    .where(sessions.c.id == bindparam("own_id"), sessions.c.revision == bindparam("was"))
    .values({name: bindparam(name) for name in ("state", "revision", "undo", "redo", "updated")})
)
_STEPS = (
    select(steps)
    .where(
        steps.c.session == bindparam("id"), steps.c.revision.between(bindparam("first"), bindparam("last"))
    )
    .order_by(steps.c.revision.desc())
)
_ADD_STEP = insert(steps)
_VERSIONS = (
    select(
        sessions.c.id,
        sessions.c.access_revision,
        sessions.c.revision,
        sessions.c.metadata_revision + func.coalesce(rooms.c.revision, 0),
    )
    .select_from(_WITH_ROOM)
    .where(sessions.c.id.in_(bindparam("ids", expanding=True)))
)


class Sessions:
    def __init__(self, database: Database, blobs: Blobs, rights: Rights) -> None:
        self.database = database
        self.blobs = blobs
        self.rights = rights
        self._insert = database.insert_new(sessions)

    def add(
        self, connection: Connection, session: Session, secret: str, *, is_key: bool, **more: Any
    ) -> bool:
        """Stores a new session. Returns False, and stores nothing, if its name is taken in its room."""
        now = int(time.time())
        row = {
            name: getattr(session, name)
            for name in ("id", "title", "revision", "shared", "access_revision", "lesson")
        }
        row |= {"state": session.state.text, "created": now, "updated": now} | more
        # PostgreSQL would write a broken constraint to its log, name and all.
        if not connection.execute(self._insert, row).rowcount:
            return False
        self.rights.grant(connection, session.id, secret, is_key=is_key)
        return True

    def create(
        self, outcome: Outcome, title: str, secret: str, *, is_key: bool, shared: bool, lesson: str | None
    ) -> Session:
        session = Session(new_id(), title, outcome.bench.state, shared=shared, lesson=lesson)
        with self.database.write() as connection:
            self.add(connection, session, secret, is_key=is_key)
            self.blobs.hold(connection, session.id, outcome.blobs)
        remember(session.state.table, outcome.bench.table)
        return session

    def find(self, session_id: str, held: Secrets) -> Session | None:
        if not (session_id.isascii() and session_id.isalnum()):
            return None
        with self.database.read() as connection:
            row = connection.execute(_FIND, {"id": session_id, **held.hashes}).first()
        return _session(row) if row else None

    def where(
        self, condition: ColumnElement[bool], order: ColumnElement[Any], held: Secrets
    ) -> list[Session]:
        with self.database.read() as connection:
            return list(
                map(_session, connection.execute(_EVERYTHING.where(condition).order_by(order), held.hashes))
            )

    def owned_by(self, held: Secrets) -> list[Session]:
        """The sessions that these secrets own, latest first."""
        return self.where(
            sessions.c.id.in_(select(rights.c.session).where(_IS_THEIRS)), sessions.c.updated.desc(), held
        )

    def steps(self, session_id: str, first: int, last: int) -> list[LogEntry]:
        """The session's log, latest first."""
        with self.database.read() as connection:
            rows = connection.execute(_STEPS, {"id": session_id, "first": first, "last": last}).all()
        if len(rows) <= last - first:
            raise Conflict(STALE)
        return [
            LogEntry(row.revision, row.command, row.patch, Heads(row.undo_before, row.redo_before))
            for row in rows
        ]

    def advance(self, change: Change) -> None:
        before, after = change.before, change.after
        row = {
            "own_id": before.id,
            "was": before.revision,
            "state": after.state.text,
            "revision": after.revision,
            "undo": after.heads.undo,
            "redo": after.heads.redo,
            "updated": after.updated,
        }
        step = {
            "session": before.id,
            "revision": after.revision,
            "command": change.command,
            "patch": patch_between(after.state, before.state),
            "undo_before": before.heads.undo,
            "redo_before": before.heads.redo,
            "at": after.updated,
        }
        with self.database.write() as connection:
            if not connection.execute(_ADVANCE, row).rowcount:
                raise Conflict(STALE)
            connection.execute(_ADD_STEP, step)
            self.blobs.hold(connection, before.id, change.outcome.blobs)
        remember_state(after.state)
        if change.outcome.blobs:
            remember(after.state.table, change.outcome.bench.table)

    def note(self, session_id: str, **values: Any) -> None:
        """Updates metadata, such as the title, which is outside the state and cannot be undone."""
        with self.database.write() as connection:
            connection.execute(noting(session_id, **values))

    def set_shared(self, session_id: str, shared: bool) -> None:
        self.note(session_id, shared=shared, access_revision=sessions.c.access_revision + 1)

    def delete(self, ids: Sequence[str]) -> None:
        """Deletes sessions. Deleting a room deletes its students too."""
        doomed = sessions.c.id.in_(ids) | sessions.c.room.in_(ids)
        with self.database.write() as connection:
            # A board that loses a student must redraw, and no one may join a room that is going.
            touched = rooms.c.id.in_(select(sessions.c.room).where(doomed))
            connection.execute(update(rooms).where(touched).values(revision=rooms.c.revision + 1))
            self.blobs.release(connection, select(sessions.c.id).where(doomed))
            connection.execute(delete(sessions).where(doomed))
        self.database.erase_traces()

    def versions(self, ids: Collection[str]) -> dict[str, str]:
        """For each session that still exists, a text that changes whenever its pages should."""
        with self.database.read() as connection:
            return {row[0]: version(*row[1:]) for row in connection.execute(_VERSIONS, {"ids": list(ids)})}


def noting(session_id: str, **values: Any) -> Update:
    """The statement that sets these columns of a session, and makes its pages redraw."""
    return (
        update(sessions)
        .where(sessions.c.id == session_id)
        .values(metadata_revision=sessions.c.metadata_revision + 1, **values)
    )


def new_id() -> str:
    return secrets.token_hex(16)


def _optional_state(text: str | None) -> State | None:
    return state_from(text) if text else None


def _session(row: Any) -> Session:
    room = None
    if row.room_state:
        state = room_state_from(row.room_state)
        room = Room(row.room, row.room_code, row.room_code_expires, row.room_revision, state)
    return Session(
        row.id,
        row.title,
        state_from(row.state),
        row.revision,
        Heads(row.undo, row.redo),
        shared=bool(row.shared),
        access_revision=row.access_revision,
        metadata_revision=row.metadata_revision,
        updated=row.updated,
        lesson=row.lesson,
        lesson_step=row.lesson_step,
        lesson_phase=row.lesson_phase,
        owned=bool(row.owned),
        taught=bool(row.taught),
        room=room,
        name=row.name,
        seat=row.seat or 0,
        reason=row.reason,
        handed_in=_optional_state(row.handed_in),
        scored=_optional_state(row.scored),
        sealed_score=row.sealed_score,
        answered=bool(row.answered),
        lesson_record=row.lesson_record,
        sheet=sheet_from(row.sheet) if row.sheet else None,
    )
