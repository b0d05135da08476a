"""Cuts the table's columns out of a grid, by the marks of its rows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats.grid import Grid, NoTable
from wakagi.table.kinds.cells import shorten
from wakagi.table.limits import Limits
from wakagi.table.notices import Action, Notice, listed
from wakagi.table.options import Reading, ReadOptions
from wakagi.table.structure.header import headings
from wakagi.table.structure.marks import mark_rows, marked_lines
from wakagi.table.texts import Rows, Texts


@dataclass(frozen=True)
class Layout:
    headings: list[str]  # "" where the file gives none
    columns: list[Texts]
    positions: list[int]  # of those columns in the grid
    reading: Reading
    notices: list[Notice]

    def kept(self, positions: Collection[int]) -> list[int]:
        """Where these columns of the grid are among the table's."""
        return [index for index, position in enumerate(self.positions) if position in positions]


def lay_out(grid: Grid, options: ReadOptions, limits: Limits, hidden_lines: Collection[int] = ()) -> Layout:
    marks, notices = mark_rows(grid, options), []
    unmarked = [line for line in hidden_lines if line not in (options.marks or ())]
    hidden = np.isin(grid.lines, [] if options.keep_hidden_rows else unmarked) & (marks == "data")
    if hidden.any() and hidden.sum() == (marks == "data").sum():
        notices.append(Notice(Message("Every row is hidden in the workbook, so all of them were read.")))
    elif hidden.any():
        notices.append(_hidden_rows(grid.lines[hidden]))
        marks[hidden] = "notes"
    names, rows = np.flatnonzero(marks == "names"), np.flatnonzero(marks == "data")
    header_row = int(grid.lines[names[grid.counts[names].argmax()]]) if len(names) else 0
    if not len(rows):
        message = Message(
            "There are no rows under the header on line %(line)s. A table needs names and then rows.",
            line=header_row or int(grid.lines[-1]),
        )
        raise NoTable(message)

    titles = headings([grid.row(row) for row in names.tolist()]) if len(names) else [""] * len(grid.columns)
    width = int(grid.lengths[names].max() if len(names) else np.bincount(grid.lengths[rows]).argmax())
    # R writes no name over its row names. A separator at the end of each line is not that.
    if (grid.lengths[rows] == width + 1).all() and 2 * (grid.reaches[rows] > width).sum() > len(rows):
        titles, width = ["", *titles[:-1]], width + 1
        message = Message(
            "Every row has one cell more than the header, so the first column was given a default name."
        )
        notices.append(Notice(message))
    notices += _check_lengths(grid, rows, width, int(max(np.flatnonzero(titles), default=width - 1)))

    used = grid.used(rows)
    if empty := [title for title, filled in zip(titles, used, strict=True) if title and not filled]:
        notices.append(Notice(Message("Empty columns were left out: %(columns)s.", columns=listed(empty))))
    long = {position: row for row, position in reversed(grid.long_cells) if marks[row] == "data"}
    positions = [position for position in np.flatnonzero(used).tolist() if position not in long]
    if not positions:
        raise limits.long_cell(int(grid.lines[min(long.values())]))
    if long:
        message = Message(
            "Columns with a cell of more than %(limit)s characters were left out: %(columns)s.",
            limit=limits.cell_characters,
            columns=listed(titles[position] or f"X{position + 1}" for position in sorted(long)),
        )
        notices.append(Notice(message))
    lines, left_out = marked_lines(grid, marks, options), len(grid) - len(rows) - len(names)
    reading = Reading(header_row=header_row, lines=lines, left_out=left_out)
    notices += [Notice(reading.left_out_message)] * bool(left_out) + [Notice(reading.names_message)] * (
        not header_row
    )
    return Layout(
        [titles[position] for position in positions],
        [grid.columns[position].take(rows) for position in positions],
        positions,
        reading,
        notices,
    )


def _hidden_rows(lines: Rows) -> Notice:
    message = Message(
        "Rows that are hidden in the workbook were left out: %(rows)s (%(count)s in all).",
        rows=listed(map(str, lines)),
        count=len(lines),
    )
    return Notice(message, action=Action(Message("Keep as data"), ReadOptions(keep_hidden_rows=True)))


def _check_lengths(grid: Grid, rows: Rows, width: int, last_named: int) -> Iterator[Notice]:
    if len(long := rows[grid.reaches[rows] > width]):
        message = Message(
            "Line %(line)s has %(cells)s cells, but the table has %(width)s columns: “%(text)s”. "
            "Put quotation marks around a cell that holds the separator, remove the line, "
            "or choose another separator.",
            line=int(grid.lines[long[0]]),
            cells=int(grid.reaches[long[0]]),
            width=width,
            text=shorten(grid.line_text(long[0])),
        )
        raise UserError(message)
    if len(short := rows[grid.lengths[rows] <= last_named]):
        message = Message(
            "Some lines have too few cells, so their last columns are blank. Check line %(lines)s.",
            lines=listed(map(str, grid.lines[short[:20]])),
        )
        yield Notice(message)
