"""How much of a table an edit has to read afresh. A request waits for that, so it is limited."""

from collections.abc import Iterator, Sequence

import numpy as np

from wakagi.errors import TooLarge
from wakagi.messages import Message
from wakagi.table.edits.apply import pasted_lines
from wakagi.table.edits.types import DeleteRows, Edit, SetCell, SetCells, SetColumn
from wakagi.table.kinds.cells import CategoryCells
from wakagi.table.limits import MEGABYTE, Limits
from wakagi.table.model import Column, Table
from wakagi.table.texts import Texts

_CELLS = 200_000
_PASTED_CELLS = 100_000
_MEGABYTES = 4


def written_columns(table: Table, edit: Edit, limits: Limits) -> Sequence[Column]:
    """The columns whose cells an edit changes. A block that is too large to paste is refused."""
    match edit:
        case SetCell():
            return [table.column(edit.column)]
        case SetCells():
            width = 1
            for height, line in enumerate(pasted_lines(edit, limits), 1):
                width = max(width, len(line))
                limits.check_shape(height, width)
                if height * width > _PASTED_CELLS:
                    raise _too_much(_PASTED_CELLS)
            position = table.position(edit.column)
            return table.columns[position : position + width]
        case DeleteRows():
            return table.columns
    return []


def check_size(table: Table, edit: Edit, columns: Sequence[Column], limits: Limits) -> None:
    read = [texts for texts in _read_afresh(table, edit, columns) if not texts.is_blank]
    pasted = len(edit.text.encode()) if isinstance(edit, SetCells) else 0
    # One whole column is always allowed, however many rows the operator has let it have.
    most = max(_CELLS, min(table.rows, limits.rows))
    if sum(map(cells_in, read)) > most or pasted + sum(len(t.blob) for t in read) > _MEGABYTES * MEGABYTE:
        raise _too_much(most)


def cells_in(texts: Texts) -> int:
    """The work of reading these texts, in cells. A blank counts as a tenth."""
    filled = int(np.count_nonzero(np.diff(texts.starts) > 1))
    return filled + (len(texts) - filled) // 10


def _too_much(cells: int) -> TooLarge:
    return TooLarge(
        Message(
            "One edit can work through at most %(cells)s cells or %(megabytes)s MB of text. "
            "Change less at a time, or change the file and open it again.",
            cells=cells,
            megabytes=_MEGABYTES,
        )
    )


def _read_afresh(table: Table, edit: Edit, columns: Sequence[Column]) -> Iterator[Texts]:
    if isinstance(edit, SetColumn):
        for cells in (table.column(name).cells for name in {edit.column, *edit.also}):
            if (edit.new_kind or cells.kind, edit.restyled(cells.style)) != (cells.kind, cells.style):
                yield cells.texts
    kept = np.arange(table.rows)
    if isinstance(edit, DeleteRows):
        kept = np.delete(kept, [row for row in edit.rows if 0 <= row < table.rows])
    for column in columns:
        cells = column.cells
        if column.open_kind:
            yield cells.texts
        elif isinstance(cells, CategoryCells) and not (
            isinstance(edit, DeleteRows) and cells.keeps_order(kept)
        ):
            yield cells.names
