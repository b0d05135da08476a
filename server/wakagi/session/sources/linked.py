"""A tree, its table and a task, as text that fits after the # of a link.

A payload is the format's number, a full stop, and a packed saved file in base 64. An unchanged sample has
no lines for its columns, as the first line names it. Every later release must open these links.
"""

import base64
import gzip
import io
import re
import zlib

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message, printable
from wakagi.session.apply import Source, copy
from wakagi.session.sources.packed import read_packed, saved_lines
from wakagi.session.sources.samples import sample_source
from wakagi.session.sources.saved import Saved, state_of
from wakagi.session.state import digest_of
from wakagi.session.workbench import Workbench
from wakagi.table.limits import Limits
from wakagi.table.model import Column, Table
from wakagi.table.storage import load_table

FORMAT = 1
# Browsers take longer addresses, but few messages do.
MOST_CHARACTERS = 20_000
_MOST_UNPACKED_BYTES = 1 << 20
# Whatever follows is ignored, as an email may add a sentence's full stop to the link.
_PAYLOAD = re.compile(r"(\d{1,3})\.([\w-]+)", re.ASCII)

DAMAGED = Message(
    "This link is cut short or damaged. Copy the whole link and open it again, or ask for it as a file."
)


def shared_columns(table: Table) -> list[Column]:
    columns = [column for column in table.columns if not column.is_private]
    if not columns:
        raise UserError(Message("Every column is private, so there is nothing to share."))
    return columns


def payload_of(bench: Workbench, title: str, assignment: str) -> str | None:
    """The work without its private columns, or None if it is too large for a link."""
    state, columns = bench.state, shared_columns(bench.table)
    if sum(len(column.cells.texts.blob) for column in columns) > _MOST_UNPACKED_BYTES:
        return None
    if state.sample and state.table == sample_source(state.sample).stored.id:
        columns = []
    else:
        bench = copy(bench).bench
        columns = list(bench.table.columns)
    lines = b"".join(saved_lines(bench.but(bench.state.but(assignment=assignment)), title, columns))
    if len(lines) > _MOST_UNPACKED_BYTES:
        return None
    payload = f"{FORMAT}.{base64.urlsafe_b64encode(gzip.compress(lines, mtime=0)).decode().rstrip('=')}"
    return payload if len(payload) <= MOST_CHARACTERS else None


def open_payload(payload: str, limits: Limits) -> tuple[Source, str]:
    """The work and its title. The state's `link` is the same whenever this link is opened."""
    found = _PAYLOAD.match(payload.strip())
    if found is None:
        raise UserError(DAMAGED)
    if int(found[1]) > FORMAT:
        raise UserError(Message("This link was made by a newer Wakagi. Open it with the latest version."))
    try:
        return _opened(base64.urlsafe_b64decode(found[2] + "=="), limits)
    except TooLarge:
        raise
    except (UserError, ValueError, OSError, EOFError, zlib.error):
        raise UserError(DAMAGED) from None


def _opened(packed: bytes, limits: Limits) -> tuple[Source, str]:
    with gzip.open(io.BytesIO(packed)) as file:
        lines = file.read(_MOST_UNPACKED_BYTES + 1)
    if len(lines) > _MOST_UNPACKED_BYTES:
        raise UserError(DAMAGED)
    first, _, columns = lines.partition(b"\n")
    saved = Saved.model_validate_json(first)
    if saved.sample and not columns:
        sample = sample_source(saved.sample)
        table, stored = sample.table, sample.stored
    else:
        stored = read_packed(packed, limits, lambda _: None).stored
        table = load_table(stored.data)
    state = state_of(saved, table).but(table=stored.id, link=digest_of(lines))
    return Source(table, stored, saved=state), printable(saved.title)[:80]
