"""Who may change what. A right belongs to a cookie or a key, of which only the hash is kept."""

import base64
import hmac
import secrets

from sqlalchemy import Connection, delete, select, update

from wakagi.session.state import digest_of
from wakagi.store.database import Database
from wakagi.store.schema import rights, sessions


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def hashed(secret: str | None) -> str:
    return digest_of(secret.encode(errors="replace")) if secret else ""


class Rights:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._insert = database.insert_new(rights)

    def grant(self, connection: Connection, session_id: str, secret: str, *, is_key: bool) -> None:
        connection.execute(self._insert, {"secret": hashed(secret), "session": session_id, "is_key": is_key})

    def resume_key(self, session_id: str, epoch: int, cookie: str) -> str:
        """A key to hand on. Made from the browser's cookie, it can be shown again without being stored."""
        signature = hmac.digest(cookie.encode(), f"{session_id} {epoch}".encode(), "sha256")
        key = base64.urlsafe_b64encode(signature[:24]).decode()
        with self.database.write() as connection:
            self.grant(connection, session_id, key, is_key=True)
        return key

    def resume(self, key: str, cookie: str) -> str | None:
        """Gives the browser the key's right, and says to which session."""
        opened = select(rights.c.session).where(rights.c.secret == hashed(key), rights.c.is_key)
        with self.database.write() as connection:
            session_id: str | None = connection.scalar(opened)
            if session_id:
                self.grant(connection, session_id, cookie, is_key=False)
        return session_id

    def revoke(self, session_id: str, *, but: str | None) -> None:
        """Ends every right to the session except this secret's."""
        with self.database.write() as connection:
            connection.execute(
                delete(rights).where(rights.c.session == session_id, rights.c.secret != hashed(but))
            )
            connection.execute(
                update(sessions).where(sessions.c.id == session_id).values(epoch=sessions.c.epoch + 1)
            )

    def forget(self, cookie: str) -> None:
        own = rights.c.secret == hashed(cookie)
        held = sessions.c.id.in_(select(rights.c.session).where(own))
        with self.database.write() as connection:
            connection.execute(update(sessions).where(held).values(epoch=sessions.c.epoch + 1))
            connection.execute(delete(rights).where(own))
