"""Sessions and their logs. A write is one transaction, conditional on the revision."""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Row, bindparam, delete, exists, insert, select, update

from wakagi import cache
from wakagi.messages import Message, Stale
from wakagi.session.apply import Outcome
from wakagi.session.history import Heads, Step, patch_between
from wakagi.session.state import State
from wakagi.store.blobs import Blobs, remember
from wakagi.store.database import Database
from wakagi.store.rights import Rights, hashed
from wakagi.store.schema import rights, sessions, steps

STALE = Message("This tree has changed in another tab or on another device. Look again, then try once more.")

_OWNED = exists().where(rights.c.session == sessions.c.id, rights.c.secret == bindparam("secret"))
_FIND = select(sessions, _OWNED.label("owned")).where(sessions.c.id == bindparam("id"))
_ADVANCE = update(sessions).where(
    sessions.c.id == bindparam("own_id"), sessions.c.revision == bindparam("was")
)
_STEP = select(steps).where(steps.c.session == bindparam("id"), steps.c.revision == bindparam("revision"))
_ADD_SESSION, _ADD_STEP = insert(sessions), insert(steps)
_PULSES = select(sessions.c.id, sessions.c.revision, sessions.c.epoch).where(
    sessions.c.id.in_(bindparam("ids", expanding=True))
)


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    title: str
    state: State
    revision: int
    heads: Heads
    shared: bool
    epoch: int
    updated: int
    owned: bool  # by the secret that it was looked up with


class Sessions:
    def __init__(self, database: Database, blobs: Blobs, rights: Rights) -> None:
        self.database = database
        self.blobs = blobs
        self.rights = rights

    def create(self, outcome: Outcome, title: str, secret: str, *, is_key: bool) -> Session:
        state, now = outcome.bench.state, int(time.time())
        session = Session(secrets.token_hex(16), title, state, 0, Heads(), True, 0, now, True)
        row = {
            "id": session.id,
            "title": title,
            "state": state.text,
            "revision": 0,
            "shared": True,
            "epoch": 0,
        }
        with self.database.write() as connection:
            connection.execute(_ADD_SESSION, row | {"created": now, "updated": now})
            self.blobs.hold(connection, session.id, outcome.blobs)
            self.rights.grant(connection, session.id, secret, is_key=is_key)
        remember(state.table, outcome.bench.table)
        return session

    def find(self, session_id: str, secret: str | None) -> Session | None:
        with self.database.read() as connection:
            row = connection.execute(_FIND, {"id": session_id, "secret": hashed(secret)}).first()
        return _session(row) if row else None

    def owned_by(self, cookie: str | None) -> list[Session]:
        """Latest first."""
        held = sessions.c.id.in_(select(rights.c.session).where(rights.c.secret == bindparam("secret")))
        query = select(sessions, _OWNED.label("owned")).where(held).order_by(sessions.c.updated.desc())
        with self.database.read() as connection:
            return [_session(row) for row in connection.execute(query, {"secret": hashed(cookie)})]

    def step(self, session_id: str, revision: int) -> Step:
        with self.database.read() as connection:
            row = connection.execute(_STEP, {"id": session_id, "revision": revision}).first()
        if row is None:
            raise Stale(STALE)
        return Step(revision, row.command, row.patch, Heads(row.undo_before, row.redo_before))

    def advance(self, session: Session, command: str, outcome: Outcome, heads: Heads) -> Session:
        state, revision, now = outcome.bench.state, session.revision + 1, int(time.time())
        change = {
            "state": state.text,
            "revision": revision,
            "undo": heads.undo,
            "redo": heads.redo,
            "updated": now,
        }
        step = {
            "session": session.id,
            "revision": revision,
            "command": command,
            "patch": patch_between(state, session.state),
            "undo_before": session.heads.undo,
            "redo_before": session.heads.redo,
            "at": now,
        }
        with self.database.write() as connection:
            if not connection.execute(
                _ADVANCE, change | {"own_id": session.id, "was": session.revision}
            ).rowcount:
                raise Stale(STALE)
            connection.execute(_ADD_STEP, step)
            self.blobs.hold(connection, session.id, outcome.blobs)
        if outcome.blobs:
            remember(state.table, outcome.bench.table)
        cache.derived.keep(("state", state.text), state, _weight(state))
        return replace(session, state=state, revision=revision, heads=heads, updated=now)

    def set_shared(self, session_id: str, shared: bool) -> None:
        change = (
            update(sessions)
            .where(sessions.c.id == session_id)
            .values(shared=shared, epoch=sessions.c.epoch + 1)
        )
        with self.database.write() as connection:
            connection.execute(change)

    def delete(self, session_id: str) -> None:
        with self.database.write() as connection:
            self.blobs.release(connection, session_id)
            connection.execute(delete(sessions).where(sessions.c.id == session_id))
        self.database.erase_traces()

    def pulses(self, ids: Collection[str]) -> dict[str, str]:
        """For each session that still exists, a text that changes whenever its pages should."""
        with self.database.read() as connection:
            return {row[0]: pulse(*row[1:]) for row in connection.execute(_PULSES, {"ids": list(ids)})}


def pulse(revision: int, epoch: int) -> str:
    return f"{epoch}.{revision}"


def _weight(state: State) -> int:
    return 2000 + 5 * len(state.text)


def _session(row: Row[Any]) -> Session:
    text = row.state
    state = cache.derived.get(("state", text), lambda: State.model_validate_json(text), _weight)
    heads = Heads(row.undo, row.redo)
    return Session(
        row.id, row.title, state, row.revision, heads, row.shared, row.epoch, row.updated, row.owned
    )
