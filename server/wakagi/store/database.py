"""Connections, transactions and migration."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, func, inspect, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.sql import Executable

_USUAL_WAIT = "busy_timeout = 20000"
_BRIEF_WAIT = "busy_timeout = 50"  # outlasts a request's read, but not a backup
_SQLITE_SETTINGS = (
    _USUAL_WAIT,
    "journal_mode = WAL",
    "synchronous = FULL",  # an acknowledged command survives a power cut
    "fullfsync = ON",  # on macOS too, where a plain fsync stops at the drive's cache
    "foreign_keys = ON",
    "secure_delete = ON",  # a deleted table does not linger in free pages
)
_ERASE_AGAIN_SECONDS = 1.0
_MIGRATION_LOCK = int.from_bytes(b"wakagi")
# A server that has vanished from the network must not hold a request for minutes.
_POSTGRES_SETTINGS = {"connect_timeout": 5, "tcp_user_timeout": 10_000}
_TABLES_OF_EVERY_VERSION = {"alembic_version", "sessions", "blobs", "holdings"}


class Database:
    """An SQLite or PostgreSQL database. Nothing is opened or created until it is used."""

    def __init__(self, url: str | URL) -> None:
        address = make_url(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        self.file = Path(address.database or "") if self.is_sqlite and "uri" not in address.query else None
        self.name = str(self.file or address)  # for messages: it hides the password
        self.engine = create_engine(
            address,
            # A lone read needs no transaction, so `write` and `snapshot` begin their own.
            isolation_level="AUTOCOMMIT",
            # Errors are logged, and must not quote users' data.
            hide_parameters=True,
            pool_size=8,
            max_overflow=8,
            # A restart of PostgreSQL breaks every pooled connection.
            pool_pre_ping=not self.is_sqlite,
            connect_args={} if self.is_sqlite else _POSTGRES_SETTINGS,
        )
        # SQLite's own waiting sleeps and retries; a lock hands over at once.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
        self._erase_again: threading.Timer | None = None
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed on leaving."""
        with self._writer, self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see the same moment, and hold up no writer."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can be told what to do on a conflict."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def insert_new(self, table: Table) -> Executable:
        """An INSERT that skips a row whose key is taken. Its `rowcount` says whether it did."""
        return self.insert(table).on_conflict_do_nothing().execution_options(preserve_rowcount=True)

    def exists(self) -> bool:
        """Whether Wakagi has made its tables here. Asking creates and changes nothing."""
        if self.file and not self.file.is_file():
            return False
        # Our own connections would switch another program's file to WAL.
        engine = create_engine(self.engine.url) if self.is_sqlite else self.engine
        try:
            return set(inspect(engine).get_table_names()) >= _TABLES_OF_EVERY_VERSION
        finally:
            engine.dispose()

    def migrate(self) -> None:
        """Creates the database, or brings it up to date."""
        # Imported late: the browser edition seldom migrates, and would start a good deal later.
        from alembic import command
        from alembic.config import Config

        if self.file:
            _create_private_file(self.file)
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
        # The last process may have stopped while it still had traces to erase.
        self.erase_traces()

    def erase_traces(self) -> None:
        """Empties SQLite's log, which still holds the pages of what was deleted.

        A long read, such as a backup, pins the log. Waiting for it would stop every writer, so a timer
        tries again until it succeeds.
        """
        if not self.is_sqlite:
            return
        with self._writer:
            if self._erase_again:
                self._erase_again.cancel()
            if not self._empty_log():
                self._erase_again = threading.Timer(_ERASE_AGAIN_SECONDS, self.erase_traces)
                self._erase_again.daemon = True
                self._erase_again.start()

    def erase_old_versions(self, table: Table) -> None:
        """Rewrites a small table without the old rows that PostgreSQL keeps, unless it is in use."""
        if not self.is_sqlite:
            with self.read() as connection:
                connection.exec_driver_sql(f"VACUUM (FULL, SKIP_LOCKED) {table.name}")

    def _empty_log(self) -> bool:
        with suppress(SQLAlchemyError), self.read() as connection:
            connection.exec_driver_sql(f"PRAGMA {_BRIEF_WAIT}").close()
            try:
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                return not is_busy
            finally:
                connection.exec_driver_sql(f"PRAGMA {_USUAL_WAIT}").close()
        return False

    def close(self) -> None:
        with self._writer:
            if self._erase_again:
                self._erase_again.cancel()
            self.engine.dispose()


def _create_private_file(file: Path) -> None:
    """Creates a file that only this user can read. SQLite gives its other files the same mode."""
    file.parent.mkdir(parents=True, exist_ok=True)
    # Opening and closing a file that exists would drop this process's SQLite locks on it.
    with suppress(FileExistsError):
        file.resolve().touch(0o600, exist_ok=False)


def _configure_sqlite(connection: Any, _record: object) -> None:
    for setting in _SQLITE_SETTINGS:
        connection.execute(f"PRAGMA {setting}")
