"""Connections, transactions and migration."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Protocol

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Table, create_engine, event, func, make_url, select, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql import Executable

_SQLITE_SETTINGS = (
    "busy_timeout = 20000",
    "journal_mode = WAL",
    "synchronous = FULL",  # an acknowledged command survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",  # a deleted table does not linger in free pages
)
_MIGRATION_LOCK = int.from_bytes(b"wakagi")
# A server that has vanished from the network must not hold a request for minutes.
_POSTGRES_SETTINGS = {"connect_timeout": 5, "tcp_user_timeout": 10_000}
_KEPT_CONNECTIONS = 4


class Prepared:
    """A statement whose every value is a named parameter."""

    def __init__(self, clause: Any) -> None:
        self.clause = clause
        self.for_sqlite = str(clause.compile(dialect=sqlite.dialect(paramstyle="named")))


class Result(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchall(self) -> Sequence[Any]: ...


_BEGIN, _BEGIN_WRITING = Prepared(text("BEGIN")), Prepared(text("BEGIN IMMEDIATE"))


class Database:
    def __init__(self, url: str) -> None:
        address = make_url(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        # Errors are logged, and must not quote users' data.
        self.engine = create_engine(
            address,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            pool_size=8,
            max_overflow=8,
            connect_args={} if self.is_sqlite else _POSTGRES_SETTINGS,
        )
        self._idle: list[Connection] = []
        # SQLite's own waiting sleeps and retries; a lock hands over at once.
        self._turn = threading.Lock()
        self._writer: AbstractContextManager[Any] = self._turn if self.is_sqlite else nullcontext()
        self._impatient: Connection | None = None
        self._committer = ThreadPoolExecutor(1)
        if self.is_sqlite:
            Path(address.database or "").parent.mkdir(parents=True, exist_ok=True)
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """SQLite's connections cannot break, and a trip through the pool costs more than a query."""
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self.engine.connect()
        try:
            yield connection
        finally:
            if self.is_sqlite and len(self._idle) < _KEPT_CONNECTIONS:
                self._idle.append(connection)
            else:
                connection.close()

    def run(self, connection: Connection, statement: Prepared, values: dict[str, Any]) -> Result:
        """For the statements of every click, on which SQLAlchemy would spend more than SQLite does."""
        if not self.is_sqlite:
            return connection.execute(statement.clause, values)
        try:
            result: Result = _driver(connection).execute(statement.for_sqlite, values)
        except sqlite3.Error as error:
            raise DBAPIError(None, None, error) from None
        return result

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed on leaving."""
        with self._writer, self.read() as connection, self._transaction(connection):
            yield connection

    def write_at_once(self, statements: Callable[[Connection], None]) -> Future[None] | None:
        """As `write`, but waits for nothing: a thread commits. Gives None if another writer is at work."""
        if not (self.is_sqlite and self._turn.acquire(blocking=False)):
            return None
        with ExitStack() as stack:
            stack.callback(self._turn.release)
            try:
                self._impatient = self._impatient or self._connect_impatiently()
                stack.enter_context(self._transaction(self._impatient))
            except DBAPIError:
                return None
            statements(self._impatient)
            return self._committer.submit(stack.pop_all().close)

    def _connect_impatiently(self) -> Connection:
        connection = self.engine.connect()
        connection.exec_driver_sql("PRAGMA busy_timeout = 0")
        return connection

    @contextmanager
    def _transaction(self, connection: Connection) -> Iterator[None]:
        if not connection.in_transaction():
            connection.begin()
        self.run(connection, _BEGIN_WRITING if self.is_sqlite else _BEGIN, {})
        try:
            yield
            connection.commit()
        except BaseException:
            connection.rollback()
            if self.is_sqlite:
                # After a failed commit, SQLAlchemy leaves this to the pool, which we bypass.
                _driver(connection).rollback()
            raise

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see the same moment, and hold up no writer."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """One that can be told what to do on a conflict."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def insert_new(self, table: Table) -> Executable:
        return self.insert(table).on_conflict_do_nothing()

    def migrate(self) -> None:
        config = Config(attributes={})
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        with self.write() as connection:
            if not self.is_sqlite:
                # Servers that start together take turns. SQLite's write lock already sees to that.
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def erase_traces(self) -> None:
        """Empties SQLite's log, which still holds the pages of what was deleted."""
        if self.is_sqlite:
            with self._writer, self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._writer:
            self._idle += [self._impatient] if self._impatient else []
            self._impatient = None
        while self._idle:
            self._idle.pop().close()
        self.engine.dispose()


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


def _configure_sqlite(connection: Any, _record: object) -> None:
    for setting in _SQLITE_SETTINGS:
        connection.execute(f"PRAGMA {setting}")
