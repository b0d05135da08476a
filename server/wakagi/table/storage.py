"""A table as bytes: a signature with the format's version, a JSON description, then the arrays.

Values are stored beside the texts, so loading parses nothing, and a later release cannot read a cell
differently.
"""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.kinds.cells import CategoryCells, Cells
from wakagi.table.kinds.stepped import NUMBER_BACKED
from wakagi.table.kinds.style import Style
from wakagi.table.model import Action, Column, Notice, Reading, Table
from wakagi.table.options import ReadOptions
from wakagi.table.texts import Texts

_SIGNATURE = b"wakagi table 1\n"
_STYLE = TypeAdapter(Style)
_ALWAYS_STORED = ("name", "use", "open_kind", "set_aside", "mostly_numbers", "open_decimal", "quiet")
# These are left out unless set, so that a sample keeps the id that stored trees know it by.
_STORED_IF_SET = ("chosen", "day_order_chosen", "question", "declared_target")


def dump_table(table: Table) -> bytes:
    description: dict[str, Any] = {
        "rows": table.rows,
        "next_row_id": table.next_row_id,
        "reading": table.reading and table.reading.model_dump(),
        "notices": [_describe_notice(notice) for notice in table.file_notices],
        "columns": [_describe_column(column) for column in table.columns],
    }
    if table.roles_by_name:
        description["roles_by_name"] = table.roles_by_name
    parts = [_SIGNATURE, json.dumps(description, sort_keys=True).encode(), b"\n"]
    parts.append(table.row_ids.astype("<i8").tobytes())
    for column in table.columns:
        cells = column.cells
        values = cells.numbers.astype("<f8") if cells.has_thresholds else cells.codes.astype("<i4")
        parts += [cells.texts.blob, np.packbits(cells.altered).tobytes(), values.tobytes()]
        if cells.kind == "category":
            parts.append(cells.names.blob)
    return b"".join(parts)


def load_table(data: bytes) -> Table:
    """The table that `dump_table` wrote. It trusts its input, so it is not for uploads."""
    if not data.startswith(_SIGNATURE):
        raise UserError(Message("This table was stored in a format that this version cannot read."))
    position = data.index(b"\n", len(_SIGNATURE)) + 1
    description = json.loads(data[len(_SIGNATURE) : position])
    rows = description["rows"]

    def array(dtype: str, count: int) -> NDArray[Any]:
        nonlocal position
        stored = np.frombuffer(data, dtype, count, position)
        position += stored.nbytes
        return stored

    # Arrays are copied, so that they are aligned and one column does not keep all of `data` alive.
    row_ids = array("<i8", rows).astype(np.int64)
    columns = []
    for entry in description["columns"]:
        texts = Texts(array("u1", entry["text_bytes"]).tobytes())
        style = _STYLE.validate_python(entry["style"])
        altered = np.unpackbits(array("u1", (rows + 7) // 8), count=rows).astype(bool)
        cells: Cells
        if entry["name_bytes"] is None:
            numbers = array("<f8", rows).astype(np.float64)
            cells = NUMBER_BACKED[entry.get("kind", "number")](texts, style, altered, numbers)
        else:
            codes = array("<i4", rows).astype(np.int32)
            names = Texts(array("u1", entry["name_bytes"]).tobytes())
            cells = CategoryCells(texts, style, altered, codes, names)
        role = "variable" if entry["column"].pop("use") else "private"
        columns.append(Column(cells=cells, role=entry.get("role", role), **entry["column"]))
    return Table(
        tuple(columns),
        row_ids,
        description["next_row_id"],
        description["reading"] and Reading(**description["reading"]),
        tuple(_restore_notice(*entry) for entry in description["notices"]),
        roles_by_name=description.get("roles_by_name", {}),
    )


def _describe_column(column: Column) -> dict[str, Any]:
    cells = column.cells
    stored = [*_ALWAYS_STORED, *(name for name in _STORED_IF_SET if getattr(column, name))]
    entry: dict[str, Any] = {
        "column": {name: getattr(column, name) for name in stored},
        "style": cells.style.stored(),
        "text_bytes": len(cells.texts.blob),
        "name_bytes": len(cells.names.blob) if cells.kind == "category" else None,
    }
    if cells.kind not in ("number", "category"):
        entry["kind"] = cells.kind
    if column.role not in ("variable", "private"):
        entry["role"] = column.role
    return entry


def _describe_notice(notice: Notice) -> list[Any]:
    if notice.action is None:
        return [vars(notice.message)]
    return [
        vars(notice.message),
        vars(notice.action.label),
        notice.action.change.model_dump(exclude_none=True),
    ]


def _restore_notice(message: Any, label: Any = None, change: Any = None) -> Notice:
    action = label and Action(_restore_message(label), ReadOptions(**change))
    return Notice(_restore_message(message), action=action)


def _restore_message(entry: dict[str, Any]) -> Message:
    # The sentence was extracted for translation where it was first written.
    message = object.__new__(Message)
    message.text, message.values = entry["text"], entry["values"]
    return message
