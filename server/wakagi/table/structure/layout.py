"""Cutting the table out of a grid, and saying what was left out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats.grid import Grid, NoTable
from wakagi.table.notices import Action, Notice, listed
from wakagi.table.options import ReadOptions
from wakagi.table.structure.footer import find_end
from wakagi.table.structure.header import Header, find_header, headings
from wakagi.table.structure.profile import Profile
from wakagi.table.texts import Rows, Texts


@dataclass(frozen=True)
class Layout:
    headings: list[str]  # "" where the file gives none
    columns: list[Texts]
    positions: list[int]  # of those columns in the grid
    header_row: int
    notices: list[Notice]

    def kept(self, positions: Collection[int]) -> list[int]:
        """Where these columns of the grid are among the table's."""
        return [index for index, position in enumerate(self.positions) if position in positions]


def lay_out(grid: Grid, options: ReadOptions, hidden_lines: Collection[int] = ()) -> Layout:
    profile = Profile(grid)
    header = find_header(profile, options)
    if header.start >= len(grid):
        raise NoTable(
            Message(
                "There are no rows under the header on line %(line)s. A table needs names and then rows.",
                line=int(grid.lines[header.start - 1]),
            )
        )
    main = max(header.rows, key=lambda row: grid.counts[row], default=None)
    names = None if main is None else grid.row(main)
    end = len(grid) if options.keep_footer else find_end(profile, header.start, names)
    rows = np.arange(header.start, end)
    interruptions = _interruptions(profile, rows, main)
    rows = np.setdiff1d(rows, interruptions, assume_unique=True) if len(interruptions) < len(rows) else rows
    notices = list(_dropped_text(grid, header, interruptions, end))
    notices += _header_notices(grid, header, options)
    if not options.keep_hidden_rows and (hidden := np.isin(grid.lines[rows], list(hidden_lines))).any():
        if hidden.all():
            notices.append(Notice(Message("Every row is hidden in the workbook, so all of them were read.")))
        else:
            notices.append(_hidden_rows(grid.lines[rows[hidden]]))
            rows = rows[~hidden]

    titles = headings([grid.row(row) for row in header.rows]) if header.rows else [""] * len(grid.columns)
    width = int(grid.lengths[header.rows].max() if header.rows else np.bincount(grid.lengths[rows]).argmax())
    if header.rows and _one_name_short(grid, rows, width):
        titles, width = ["", *titles[:-1]], width + 1
        notices.append(
            Notice(
                Message(
                    "Every row has one cell more than the header, so the first column was given a plain name."
                )
            )
        )
    notices += _check_lengths(
        grid, rows, width, last_named=int(max(np.flatnonzero(titles), default=width - 1))
    )

    used = grid.used(rows)
    if empty := [title for title, filled in zip(titles, used, strict=True) if title and not filled]:
        notices.append(Notice(Message("Empty columns were left out: %(columns)s.", columns=listed(empty))))
    positions = np.flatnonzero(used).tolist()
    return Layout(
        [titles[position] for position in positions],
        [grid.columns[position].take(rows) for position in positions],
        positions,
        0 if main is None else int(grid.lines[main]),
        notices,
    )


def _interruptions(profile: Profile, rows: Rows, header: int | None) -> list[int]:
    """Comment lines among the data, and the header again where files were joined."""
    grid, found = profile.grid, []
    if profile.typical_count > 1:
        found = [
            row for row in rows[grid.lengths[rows] == 1].tolist() if grid.columns[0][row].startswith("#")
        ]
    if header is not None and profile.likeness(header).words:
        same = rows
        for texts in grid.columns:
            sizes = np.diff(texts.starts)
            same = same[sizes[same] == sizes[header]]
        for texts in grid.columns:
            same = same[np.array([text == texts[header] for text in texts.take(same).strings()], bool)]
        found += same.tolist()
    return sorted(found)


def _quoted(grid: Grid, rows: Iterable[int]) -> list[str]:
    return listed(grid.line_text(row) for row in list(rows)[:20])


def _dropped_text(grid: Grid, header: Header, interruptions: list[int], end: int) -> Iterator[Notice]:
    above = [row for row in range(header.start) if row not in header.rows and row not in header.subheaders]
    if above:
        yield Notice(Message("Text above the table was left out: %(text)s", text=_quoted(grid, above)))
    if interruptions:
        yield Notice(
            Message("Comments or repeated headers were left out: %(text)s", text=_quoted(grid, interruptions))
        )
    if end < len(grid):
        yield Notice(
            Message(
                "Notes or totals from line %(line)s on were left out: %(text)s",
                line=int(grid.lines[end]),
                text=_quoted(grid, range(end, len(grid))),
            ),
            action=Action(Message("Keep as data"), ReadOptions(keep_footer=True)),
        )


def _hidden_rows(lines: Rows) -> Notice:
    return Notice(
        Message(
            "Rows that are hidden in the workbook were left out: %(rows)s (%(count)s in all).",
            rows=listed(map(str, lines)),
            count=len(lines),
        ),
        action=Action(Message("Keep as data"), ReadOptions(keep_hidden_rows=True)),
    )


def _header_notices(grid: Grid, header: Header, options: ReadOptions) -> Iterator[Notice]:
    if header.subheaders:
        yield Notice(
            Message(
                "These lines were read as part of the header, not as data: %(text)s",
                text=_quoted(grid, header.subheaders),
            ),
            action=Action(Message("Keep as data"), ReadOptions(keep_subheaders=True)),
        )
    elif header.doubtful:
        yield Notice(
            Message(
                "Line %(line)s holds numbers, but was read as the column names.",
                line=int(grid.lines[header.rows[0]]),
            ),
            action=Action(Message("Keep as data"), ReadOptions(header_row=0)),
        )
    if not header.rows and options.header_row is None:
        line = int(grid.lines[header.start])
        yield Notice(
            Message("Line %(line)s looks like data, so the columns were given plain names.", line=line),
            action=Action(Message("Use it as the header"), ReadOptions(header_row=line)),
        )


def _one_name_short(grid: Grid, rows: Rows, width: int) -> bool:
    """As R writes row names. A separator at the end of each line is not that."""
    return bool(
        (grid.lengths[rows] == width + 1).all() and 2 * (grid.reaches[rows] > width).sum() > len(rows)
    )


def _check_lengths(grid: Grid, rows: Rows, width: int, last_named: int) -> Iterator[Notice]:
    if len(long := rows[grid.reaches[rows] > width]):
        raise UserError(
            Message(
                "Line %(line)s has %(cells)s cells, but the table's width is %(width)s. "
                "Put quotation marks around a cell that holds the separator, "
                "or choose another separator or header row.",
                line=int(grid.lines[long[0]]),
                cells=int(grid.reaches[long[0]]),
                width=width,
            )
        )
    if len(short := rows[grid.lengths[rows] <= last_named]):
        yield Notice(
            Message(
                "Some lines have too few cells, so their last columns are blank. Check line %(lines)s.",
                lines=listed(map(str, grid.lines[short[:20]])),
            )
        )
