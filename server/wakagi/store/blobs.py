"""Files and tables, each stored once however many sessions use it."""

from collections.abc import Callable, Sequence
from functools import partial

from pydantic import TypeAdapter
from sqlalchemy import Connection, Select, bindparam, delete, exists, func, select

from wakagi import cache
from wakagi.errors import NotFound
from wakagi.jobs.job import Job, require
from wakagi.messages import Message
from wakagi.session.apply import Blob
from wakagi.store.database import Database
from wakagi.store.schema import blobs, holdings
from wakagi.table.edits.apply import Edit, apply_edit
from wakagi.table.limits import Limits
from wakagi.table.model import Table
from wakagi.table.storage import load_table

_EDITS: TypeAdapter[Edit] = TypeAdapter(Edit)
_BLOB = select(blobs.c.parent, blobs.c.data).where(blobs.c.id == bindparam("id"))
_STORED = select(blobs.c.id).where(blobs.c.id == bindparam("id")).with_for_update(read=True, key_share=True)
_QUICK_REPLAY, _COST_OF_AN_EDITS_BYTE = 20 << 20, 100  # in bytes of a table
# An edit that was accepted is replayed even if the operator has since lowered the limits.
_NO_LIMITS = Limits(*[1 << 62] * 6)


class Blobs:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._insert_blob = database.insert_new(blobs)
        self._insert_holding = database.insert_new(holdings)

    def get(self, blob_id: str) -> Blob:
        with self.database.read() as connection:
            row = connection.execute(_BLOB, {"id": blob_id}).first()
        if row is None:
            raise NotFound(Message("This tree has been deleted."))
        return Blob(blob_id, row.data, row.parent)

    def table(self, table_id: str) -> Table:
        """The table with this id. Raises `Pending` if rebuilding it from its edits is long work."""
        edits: list[bytes] = []
        at = table_id
        table: Table | None
        while (table := cache.tables.find(at)) is None:
            blob = self.get(at)
            if blob.parent is None:
                cache.make_room(len(blob.data))
                table = remember(at, load_table(blob.data))
                break
            edits.append(blob.data)
            at = blob.parent
        if not edits:
            return table
        cost = len(edits) * table.nbytes + _COST_OF_AN_EDITS_BYTE * sum(map(len, edits))
        replay = partial(_replay, table, edits[::-1])
        if len(edits) == 1 or cost <= _QUICK_REPLAY:
            return remember(table_id, replay(lambda _: None))
        return remember(table_id, require(Job(("replay", table_id), replay, quick=False)))

    def would_pass(self, needed: Sequence[Blob], ceiling: int) -> bool:
        """Whether storing these would take the total past a number of bytes."""
        with self.database.read() as connection:
            new = sum(len(blob.data) for blob in needed if not connection.scalar(_STORED, {"id": blob.id}))
            return bool(new) and new + (connection.scalar(select(func.sum(blobs.c.size))) or 0) > ceiling

    def hold(self, connection: Connection, session_id: str, needed: Sequence[Blob]) -> None:
        for blob in needed:
            if connection.scalar(_STORED, {"id": blob.id}) is None:
                row = {"id": blob.id, "parent": blob.parent, "size": len(blob.data), "data": blob.data}
                connection.execute(self._insert_blob, row)
            connection.execute(self._insert_holding, {"session": session_id, "blob": blob.id})

    def release(self, connection: Connection, session_ids: Select[str]) -> None:
        """Erases these sessions' blobs, except those that another session uses."""
        # Locked, the sessions cannot take on another blob between the next two statements.
        connection.execute(session_ids.with_for_update()).close()
        theirs = holdings.c.session.in_(session_ids)
        released = connection.scalars(select(holdings.c.blob).where(theirs).distinct()).all()
        connection.execute(delete(holdings).where(theirs))
        unheld = delete(blobs).where(
            blobs.c.id == bindparam("blob"), ~exists().where(holdings.c.blob == blobs.c.id)
        )
        if rows := [{"blob": blob_id} for blob_id in sorted(released)]:
            connection.execute(unheld, rows)


def _replay(table: Table, edits: list[bytes], progress: Callable[[float], None]) -> Table:
    for done, edit in enumerate(edits):
        progress(done / len(edits))
        table = apply_edit(table, _EDITS.validate_json(edit), _NO_LIMITS)
    return table


def remember(table_id: str, table: Table) -> Table:
    return cache.tables.keep(table_id, table, table.nbytes)
