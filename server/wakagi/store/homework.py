"""Students' homework sheets, which are stored with their sessions."""

import time

from sqlalchemy import Connection, bindparam, select, update

from wakagi.classroom.homework.records import Sheet
from wakagi.store.database import Database
from wakagi.store.records import Session
from wakagi.store.schema import sessions

_DEALT = select(sessions.c.rows_digest).where(sessions.c.room == bindparam("room"))
_ADD_TRY = (
    update(sessions)
    .where(sessions.c.id == bindparam("own_id"), sessions.c.metadata_revision == bindparam("was"))
    .values(
        sheet=bindparam("sheet"),
        updated=bindparam("updated"),
        metadata_revision=sessions.c.metadata_revision + 1,
    )
)


def dealt_in(connection: Connection, room_id: str) -> set[str]:
    """The digests of the rows that the room's students have."""
    return set(connection.scalars(_DEALT, {"room": room_id}))


def save_sheet(database: Database, student: Session, sheet: Sheet) -> bool:
    """Returns False, and stores nothing, if the sheet may have changed since `student` was read."""
    row = {
        "own_id": student.id,
        "was": student.metadata_revision,
        "sheet": sheet.model_dump_json(),
        "updated": int(time.time()),
    }
    with database.write() as connection:
        return bool(connection.execute(_ADD_TRY, row).rowcount)
