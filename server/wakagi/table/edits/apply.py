"""Applying an edit. The result depends only on the table and the edit, so a log of edits can be replayed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.column import Column, distinct_names, tidy_name
from wakagi.table.edits.types import (
    AddColumn,
    AddRows,
    DeleteColumn,
    DeleteRows,
    Edit,
    ReadAs,
    SetAside,
    SetCell,
    SetCells,
    SetColumn,
)
from wakagi.table.formats.delimited import split_records
from wakagi.table.kinds.cells import Cells, shorten
from wakagi.table.kinds.conversion import read_as
from wakagi.table.kinds.inference import read_typed
from wakagi.table.kinds.spellings import spelling_key
from wakagi.table.kinds.style import Style
from wakagi.table.limits import DEFAULT_LIMITS, Limits
from wakagi.table.model import Table
from wakagi.table.texts import Texts

__all__ = [
    "AddColumn",
    "AddRows",
    "DeleteColumn",
    "DeleteRows",
    "Edit",
    "SetCell",
    "SetCells",
    "SetColumn",
    "apply_edit",
    "empty_table",
    "pasted_lines",
]


def empty_table(names: Sequence[str], rows: int) -> Table:
    return Table.of([_empty_column(name, rows) for name in distinct_names([tidy_name(n) for n in names])])


def apply_edit(table: Table, edit: Edit, limits: Limits = DEFAULT_LIMITS) -> Table:
    if not table.is_edited:
        columns = tuple(replace(column, origin=at) for at, column in enumerate(table.columns))
        table = replace(table, columns=columns, names_as_read=tuple(column.name for column in columns))
    match edit:
        case SetCell():
            _check_row(edit.row, table.rows)
            text = table.column(edit.column).cells.as_text(edit.value)
            return _write(table, edit.row, table.position(edit.column), [[text]], limits)
        case SetCells():
            return _paste(table, edit, limits)
        case SetColumn():
            return _set_column(table, edit, limits)
        case AddRows():
            return _add_rows(table, table.rows if edit.at is None else edit.at, edit.count, limits)
        case DeleteRows():
            return _delete_rows(table, edit.rows)
        case AddColumn():
            return _add_column(table, edit, limits)
        case DeleteColumn():
            position = table.position(edit.column)
            if len(table.columns) == 1:
                raise UserError(Message("A table needs at least one column."))
            return replace(table, columns=table.columns[:position] + table.columns[position + 1 :])
        case SetAside():
            columns = tuple(
                replace(c, role="private", set_aside=edit.reasons[c.name]) if c.name in edit.reasons else c
                for c in table.columns
            )
            return replace(table, columns=columns)
        case ReadAs():
            old = table.column(edit.column)
            new = replace(old, cells=read_as(edit.kind, old.cells.texts, edit.style), mostly_numbers=False)
            return replace(table, columns=tuple(new if c is old else c for c in table.columns))


def _empty_column(name: str, rows: int) -> Column:
    return Column(name, read_as("category", Texts(b"\0" * rows), Style()), open_kind=True)


def _check_row(row: int, rows: int) -> None:
    if not 0 <= row < rows:
        raise UserError(Message("The table has no such row."))


def _with_cells(column: Column, cells: Cells) -> Column:
    return _retyped(column, cells.texts) if column.open_kind else replace(column, cells=cells)


def _retyped(column: Column, texts: Texts) -> Column:
    """A column that was created empty, with its kind worked out afresh."""
    found = read_typed(column.name, texts, column.cells.style)
    return replace(
        column, cells=found.cells, mostly_numbers=found.mostly_numbers, open_decimal=found.open_decimal
    )


def _write(table: Table, row: int, position: int, block: Sequence[Sequence[str]], limits: Limits) -> Table:
    """Put a block, given column by column, over cells that exist."""
    columns = list(table.columns)
    for index, strings in enumerate(block, position):
        for number, text in enumerate(strings, row + 1):
            if len(text) > limits.cell_characters:
                raise limits.long_cell(number)
        column, stop = columns[index], row + len(strings)
        if column.open_kind:
            columns[index] = _retyped(column, column.cells.texts.splice(row, stop, strings))
            continue
        try:
            columns[index] = replace(column, cells=column.cells.splice(row, stop, strings))
        except UserError as refusal:
            if column.kind != "number":
                raise
            raise UserError(
                Message(
                    "“%(text)s” is not a number. To enter text in %(column)s, change its kind to category.",
                    text=refusal.message.values["text"],
                    column=shorten(column.name),
                )
            ) from None
    limits.check_text(sum(len(column.cells.texts.blob) for column in columns))
    return replace(table, columns=tuple(columns))


def pasted_lines(edit: SetCells, limits: Limits) -> Iterator[list[str]]:
    data = edit.text.replace("\0", "").encode()
    limits.check_upload(len(data))
    return (cells for _, cells in split_records(data or b"\n", "\t", limits))


def _paste(table: Table, edit: SetCells, limits: Limits) -> Table:
    position = table.position(edit.column)
    if edit.row < -1:
        raise UserError(Message("The table has no such row."))
    lines: list[list[str]] = []
    width = 1
    for cells in pasted_lines(edit, limits):
        lines.append(cells)
        width = max(width, len(cells))
        limits.check_shape(max(table.rows, edit.row + len(lines)), max(len(table.columns), position + width))

    while len(table.columns) < position + width:
        table = _add_column(table, AddColumn(), limits)
    if (missing := edit.row + len(lines) - table.rows) > 0:
        table = _add_rows(table, table.rows, missing, limits)
    if edit.row == -1:
        table = _rename_from(table, position, lines.pop(0), limits)
    if not lines:
        return table
    block = [[cells[index] if index < len(cells) else "" for cells in lines] for index in range(width)]
    return _write(table, max(edit.row, 0), position, block, limits)


def _rename_from(table: Table, position: int, headings: list[str], limits: Limits) -> Table:
    if any(len(heading) > limits.cell_characters for heading in headings):
        raise limits.long_cell(1)
    columns, stop = list(table.columns), position + len(headings)
    names = distinct_names(
        [tidy_name(text) or column.name for text, column in zip(headings, columns[position:], strict=False)],
        taken=[column.name for column in columns[:position] + columns[stop:]],
    )
    for index, name in enumerate(names, position):
        columns[index] = replace(columns[index], name=name)
    return replace(table, columns=tuple(columns))


def _free_name(text: str, others: Sequence[Column], limits: Limits) -> str:
    if len(text) > limits.cell_characters:
        raise limits.long_cell(1)
    name = tidy_name(text)
    if not name:
        raise UserError(Message("A column needs a name."))
    if any(column.name == name for column in others):
        raise UserError(Message("There is already a column named “%(name)s”.", name=shorten(name)))
    return name


def _set_column(table: Table, edit: SetColumn, limits: Limits) -> Table:
    if edit.use is not None and edit.use != (edit.new_role == "variable"):
        raise UserError(
            Message("Only a column with the role “variable” is in use. Send a role or “use”, not both.")
        )
    if edit.levels is not None and edit.new_kind != "ordered":
        raise UserError(Message("Only an ordered column has levels."))
    if any(len(text) > limits.cell_characters for text in (*(edit.levels or ()), *(edit.blank_values or ()))):
        raise limits.long_cell(1)
    columns = list(table.columns)
    for name in dict.fromkeys([edit.column, *edit.also]):
        position = table.position(name)
        columns[position] = _with_choices(columns[position], edit)
    if edit.name is not None:
        position = table.position(edit.column)
        name = _free_name(edit.name, columns[:position] + columns[position + 1 :], limits)
        columns[position] = replace(columns[position], name=name)
    return replace(table, columns=tuple(columns))


def _with_choices(column: Column, edit: SetColumn) -> Column:
    cells = column.cells
    kind, style = edit.new_kind or cells.kind, edit.restyled(cells.style)
    if (kind, style) != (cells.kind, cells.style):
        column = replace(column, cells=read_as(kind, cells.texts, style), quiet=False)
    if edit.levels is not None:
        _check_levels(style, column.cells.levels)
    if edit.new_kind:
        column = replace(column, open_kind=False, mostly_numbers=False)
    if edit.decimal:
        column = replace(column, open_kind=False, open_decimal=False)
    if edit.day_first is not None:
        column = replace(column, open_kind=False, day_order_chosen=True)
    return column.with_role(edit.new_role) if edit.new_role else column


def _check_levels(given: Style, needed: Sequence[str]) -> None:
    if len({spelling_key(name, given.spellings) for name in given.levels}) < len(given.levels):
        raise UserError(Message("List each level only once."))
    if missing := [shorten(name) for name in needed if name not in given.levels]:
        raise UserError(
            Message("The order must include every value. It lacks %(labels)s.", labels=missing[:5])
        )


def _add_rows(table: Table, at: int, count: int, limits: Limits) -> Table:
    _check_row(at, table.rows + 1)
    limits.check_shape(table.rows + count, len(table.columns))
    return replace(
        table,
        columns=tuple(replace(c, cells=c.cells.with_blanks(at, count)) for c in table.columns),
        row_ids=np.insert(table.row_ids, at, np.arange(count) + table.next_row_id),
        next_row_id=table.next_row_id + count,
    )


def _delete_rows(table: Table, rows: Sequence[int]) -> Table:
    _check_row(min(rows), table.rows)
    _check_row(max(rows), table.rows)
    kept = np.delete(np.arange(table.rows), list(rows))
    columns = tuple(_with_cells(column, column.cells.take(kept)) for column in table.columns)
    return replace(table, columns=columns, row_ids=table.row_ids[kept])


def _add_column(table: Table, edit: AddColumn, limits: Limits) -> Table:
    columns = list(table.columns)
    at = len(columns) if edit.at is None else edit.at
    if not 0 <= at <= len(columns):
        raise UserError(Message("A column cannot be added at that position."))
    limits.check_shape(table.rows, len(columns) + 1)
    if edit.name:
        name = _free_name(edit.name, columns, limits)
    else:
        (name,) = distinct_names([""], [column.name for column in columns], first=len(columns) + 1)
    columns.insert(at, _empty_column(name, table.rows))
    return replace(table, columns=tuple(columns))
