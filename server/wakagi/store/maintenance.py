"""Operations on the whole database: listing, checking, copying and finding idle work."""

from dataclasses import dataclass

from sqlalchemy import func, insert, select

from wakagi.store.database import Database
from wakagi.store.schema import metadata, sessions


@dataclass(frozen=True, slots=True)
class StoredWork:
    id: str
    title: str
    room: str | None
    name: str | None
    updated: int  # for a room, the latest change by anyone in it

    @property
    def kind(self) -> str:
        return "tree" if self.room is None else "room" if self.name is None else "student"


def all_work(database: Database) -> list[StoredWork]:
    """Every session, latest first, with each room followed by its students."""
    family = func.coalesce(sessions.c.room, sessions.c.id)
    latest = func.max(sessions.c.updated).over(partition_by=family)
    query = select(
        sessions.c.id, sessions.c.title, sessions.c.room, sessions.c.name, sessions.c.updated, latest
    )
    with database.read() as connection:
        rows = connection.execute(query.order_by(latest.desc(), family, func.coalesce(sessions.c.seat, 0)))
        return [StoredWork(*row[:4], row[5] if row.name is None else row.updated) for row in rows]


def idle_work(database: Database, since: int) -> list[StoredWork]:
    """The trees and whole rooms that no one has changed since then."""
    return [work for work in all_work(database) if work.kind != "student" and work.updated < since]


def is_empty(database: Database) -> bool:
    with database.read() as connection:
        return connection.scalar(select(sessions.c.id).limit(1)) is None


def is_intact(file_database: Database) -> bool:
    """Whether SQLite finds every page of the file in order."""
    with file_database.read() as connection:
        return connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"


def copy_everything(source: Database, target: Database) -> None:
    """Copies every row as of one moment. Both databases must be migrated."""
    with source.snapshot() as reading, target.write() as writing:
        for table in metadata.sorted_tables:
            # A blob may be as large as an upload.
            at_a_time = 1 if "data" in table.c else 200
            result = reading.execute(select(table), execution_options={"yield_per": at_a_time})
            for rows in result.partitions():
                writing.execute(insert(table), [dict(zip(table.c.keys(), row, strict=True)) for row in rows])
