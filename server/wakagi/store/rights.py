"""Who may change what. A right belongs to a cookie or a key, of which only the hash is kept."""

import base64
import hmac
import secrets
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, select, true, update

from wakagi.session.state import digest_of
from wakagi.store.database import Database
from wakagi.store.schema import rights, sessions


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def hashed(secret: str | None) -> str:
    return digest_of(secret.encode(errors="replace")) if secret else ""


@dataclass(frozen=True, slots=True)
class Secrets:
    """What a caller holds: a cookie or a key, and perhaps a cookie that ends when the browser closes."""

    lasting: str | None = None
    passing: str | None = None

    @property
    def hashes(self) -> dict[str, str]:
        return {"lasting": hashed(self.lasting), "passing": hashed(self.passing)}


def _right(session_id: str, secret: str) -> ColumnElement[bool]:
    return (rights.c.session == session_id) & (rights.c.secret == hashed(secret))


class Rights:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._insert = database.insert_new(rights)

    def grant(self, connection: Connection, session_id: str, secret: str, *, is_key: bool) -> None:
        connection.execute(self._insert, {"secret": hashed(secret), "session": session_id, "is_key": is_key})

    def give(self, session_id: str, secret: str, *, is_key: bool) -> str:
        with self.database.write() as connection:
            self.grant(connection, session_id, secret, is_key=is_key)
        return secret

    def is_held(self, session_id: str, secret: str) -> bool:
        with self.database.read() as connection:
            return connection.scalar(select(rights.c.session).where(_right(session_id, secret))) is not None

    def move(self, session_id: str, old: str, new: str) -> None:
        with self.database.write() as connection:
            self.grant(connection, session_id, new, is_key=False)
            connection.execute(delete(rights).where(_right(session_id, old)))

    def resume_key(self, session_id: str, version: str, held: Secrets) -> str:
        """A key for another device. It is derived from the cookies, so it can be shown again."""
        signature = hmac.digest(
            f"{held.lasting} {held.passing}".encode(), f"{session_id} {version}".encode(), "sha256"
        )
        return self.give(session_id, base64.urlsafe_b64encode(signature[:24]).decode(), is_key=True)

    def opened_by(self, key: str) -> str | None:
        with self.database.read() as connection:
            session_id: str | None = connection.scalar(
                select(rights.c.session).where(rights.c.secret == hashed(key), rights.c.is_key)
            )
        return session_id

    def revoke(self, session_id: str, *, but: Secrets) -> None:
        """Ends every right to the session but these."""
        others = (rights.c.session == session_id) & rights.c.secret.not_in(but.hashes.values())
        self._end(others, sessions.c.id == session_id)

    def forget(self, held: Secrets, among: ColumnElement[bool] | None = None) -> None:
        """Ends these secrets' rights, to every session or to those that meet a condition."""
        own = rights.c.secret.in_(held.hashes.values())
        affected = sessions.c.id.in_(select(rights.c.session).where(own)) & (
            true() if among is None else among
        )
        self._end(own & rights.c.session.in_(select(sessions.c.id).where(affected).correlate(None)), affected)

    def end_keys(self, hashes: list[str]) -> None:
        keys = rights.c.secret.in_(hashes) & rights.c.is_key
        self._end(keys, sessions.c.id.in_(select(rights.c.session).where(keys)))

    def _end(self, which: ColumnElement[bool], affected: ColumnElement[bool]) -> None:
        with self.database.write() as connection:
            # A teacher's right also opens the room's students, so their streams must check too.
            ids = connection.scalars(select(sessions.c.id).where(affected)).all()
            watched = sessions.c.id.in_(ids) | sessions.c.room.in_(ids)
            connection.execute(
                update(sessions).where(watched).values(access_revision=sessions.c.access_revision + 1)
            )
            connection.execute(delete(rights).where(which))
