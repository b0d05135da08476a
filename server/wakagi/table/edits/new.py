"""Making a new edit. Its guesses are stored as further edits, so that a replay never guesses again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from wakagi.table.edits.apply import apply_edit
from wakagi.table.edits.size import cells_in, check_size, written_columns
from wakagi.table.edits.types import AddColumn, AddRows, Edit, ReadAs, SetAside, SetCell, SetCells, SetColumn
from wakagi.table.kinds.cells import Kind
from wakagi.table.kinds.order import natural_order
from wakagi.table.kinds.privacy import newly_private
from wakagi.table.kinds.recognition import recognise, worded_numbers
from wakagi.table.kinds.style import Style
from wakagi.table.limits import DEFAULT_LIMITS, Limits
from wakagi.table.model import Column, Table

_OPEN_CELLS = 15_000


def make_edit(table: Table, edit: Edit, limits: Limits = DEFAULT_LIMITS) -> tuple[Table, list[Edit]]:
    """The new table, and the edits that lead to it."""
    columns = written_columns(table, edit, limits)
    edits: list[Edit] = [*_settling(columns)]
    for settling in edits:
        table = apply_edit(table, settling, limits)
    check_size(table, edit, [table.column(column.name) for column in columns], limits)
    edited = apply_edit(table, edit, limits)
    edits.append(edit)
    for reading in list(_recognised(table, edit, edited)):
        edits.append(reading)
        edited = apply_edit(edited, reading, limits)
    if _brings_text(edit) and (reasons := newly_private(table.columns, edited.columns)):
        edits.append(SetAside(reasons=reasons))
        edited = apply_edit(edited, edits[-1], limits)
    return edited, edits


def _recognised(before: Table, edit: Edit, after: Table) -> Iterator[ReadAs]:
    """How the columns that an edit has changed are best read now, where that differs from how they are."""
    if isinstance(edit, AddRows):
        return
    old = {column.name: column.cells for column in before.columns}
    unchanged = set(old.values())
    for column in after.columns:
        if column.cells in unchanged:
            continue
        kind, style = column.kind, column.cells.style
        if column.open_kind:
            fresh = Style(style.decimal, spellings=style.spellings, blank_values=style.blank_values)
            cells, _ = recognise(column.cells.texts, fresh)
            kind, style = cells.kind, cells.style
        elif kind == "ordered" and not (isinstance(edit, SetColumn) and edit.levels):
            # New levels take their natural places, unless the user has arranged the others differently.
            known = old[column.name].style.levels if column.name in old else ()
            order = natural_order(style.levels) if style.levels != known else None
            if order and tuple(name for name in order if name in known) == known:
                style = replace(style, levels=tuple(order))
        elif kind == "number" and isinstance(edit, SetColumn) and column.cells.altered.any():
            style = worded_numbers(column.cells.texts, style) or style
        if (kind, style) != (column.kind, column.cells.style):
            yield ReadAs(column=column.name, kind=kind, style=style)


def _settling(columns: Sequence[Column]) -> Iterator[SetColumn]:
    """Edits that fix the kind of large typed columns, which would otherwise be reread at every change."""
    started = [column for column in columns if column.open_kind and not column.cells.texts.is_blank]
    if sum(cells_in(column.cells.texts) for column in started) > _OPEN_CELLS:
        for kind in get_args(Kind):
            if names := tuple(column.name for column in started if column.kind == kind):
                yield SetColumn(column=names[0], also=names[1:], kind=kind)


def _brings_text(edit: Edit) -> bool:
    return isinstance(edit, SetCell | SetCells) or (
        isinstance(edit, SetColumn | AddColumn) and bool(edit.name)
    )
