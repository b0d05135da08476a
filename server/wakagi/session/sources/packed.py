"""A saved file that would be too large as plain JSON.

It is gzipped, and each line is a saved file itself: first the tree with no columns, then one column a line.
So only one column is in memory as Python objects at a time. Values that just repeat their texts are left out.
"""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import from_json, to_json

from wakagi.errors import UserError
from wakagi.messages import printable
from wakagi.session.apply import Blob
from wakagi.session.sources.saved import DAMAGED, Saved, reopen, save, state_of
from wakagi.session.sources.uploads import Read
from wakagi.session.workbench import Workbench
from wakagi.table.limits import Limits
from wakagi.table.model import Column, Table
from wakagi.table.storage import dump_table

_JSON_PER_TEXT = 3  # bytes of JSON for each byte of a table's text: the text, its value, and punctuation


def pack(bench: Workbench, title: str, columns: list[Column]) -> bytes:
    with gzip.GzipFile(fileobj=(packed := io.BytesIO()), mode="wb", compresslevel=3, mtime=0) as file:
        file.writelines(saved_lines(bench, title, columns))
    return packed.getvalue()


def saved_lines(bench: Workbench, title: str, columns: list[Column]) -> Iterator[bytes]:
    yield save(bench, title, []) + b"\n"
    bare = bench.but(bench.state.by_majority().but(splits={}, target=None, test_rows="", assignment=""))
    for column in columns:
        fields = from_json(save(bare, "", [column]))
        if (saved := fields["columns"][0])["values"] == _plain_values(saved):
            del saved["values"]
        yield to_json(fields) + b"\n"


def is_packed(content: bytes) -> bool:
    try:
        return gzip.open(io.BytesIO(content)).read(9) == b'{"wakagi"'
    except (OSError, EOFError, zlib.error):
        return False


def read_packed(content: bytes, limits: Limits, progress: Callable[[float], None]) -> Read:
    columns: list[Column] = []
    try:
        lines = _lines(content, limits, progress)
        tree = next(lines)
        for fields in map(from_json, lines):
            (saved,) = fields["columns"]
            saved["values"] = saved.get("values") or _plain_values(saved)
            columns += reopen(to_json(fields), limits)[0].columns
            limits.check_shape(len(columns[-1].cells), len(columns))
            limits.check_text(sum(len(column.cells.texts.blob) for column in columns))
        names, lengths = {column.name for column in columns}, {len(column.cells) for column in columns}
        if len(names) != len(columns) or len(lengths) != 1:
            raise UserError(DAMAGED)
        table, whole = Table.of(columns), Saved.model_validate(from_json(tree))
        state = state_of(whole, table)
    except (ValueError, TypeError, LookupError, AttributeError, OSError, EOFError, zlib.error):
        raise UserError(DAMAGED) from None
    stored = Blob.of(dump_table(table))
    return Read(stored, state.but(table=stored.id), printable(whole.title)[:80])


def _lines(content: bytes, limits: Limits, progress: Callable[[float], None]) -> Iterator[bytes]:
    """The unpacked lines. A small file can unpack to any size, so they are counted as they come."""
    stream, pieces = io.BytesIO(content), []
    with gzip.open(stream) as file:
        while piece := file.readline(1 << 20):
            limits.check_text(file.tell() // _JSON_PER_TEXT)
            pieces.append(piece)
            if piece.endswith(b"\n"):
                yield b"".join(pieces)
                pieces.clear()
                progress(stream.tell() / len(content))
    if pieces:
        raise EOFError


def _plain_values(column: dict[str, Any]) -> list[Any] | None:
    """The column's values if each text is taken as it stands, or None if some text is no plain number."""
    convert = float if column["kind"] == "number" else str
    try:
        return [convert(text) if text else None for text in column["texts"]]
    except ValueError:
        return None
