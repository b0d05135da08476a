"""Proposes a mark for every row of a grid, and lays the user's own marks over the proposal."""

import numpy as np
from numpy.typing import NDArray

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats.grid import Grid
from wakagi.table.kinds.cells import shorten
from wakagi.table.options import MarkedLine, ReadOptions
from wakagi.table.structure.footer import find_end
from wakagi.table.structure.header import find_header, header_end, naming_rows
from wakagi.table.structure.profile import Profile

Marks = NDArray[np.str_]  # one `Mark` for each row of a grid

_SHOWN_CHANGES, _SHOWN_CELLS, _SHOWN_CHARACTERS = 6, 12, 40


def mark_rows(grid: Grid, options: ReadOptions) -> Marks:
    profile = Profile(grid)
    # A mark lapses if another encoding or separator leaves no row on its line.
    chosen = {
        row: mark for line, mark in (options.marks or {}).items() if (row := grid.row_at(line)) is not None
    }
    header = find_header(profile, [row for row, mark in chosen.items() if mark in ("title", "notes")])
    top = min((row for row, mark in chosen.items() if mark == "names" and row > header.stop), default=None)
    if options.header_row and top is None and (top := grid.row_at(options.header_row)) is None:
        message = Message(
            "No row starts on line %(line)s, so it cannot be the header. Choose another line.",
            line=options.header_row,
        )
        raise UserError(message)
    if top is not None:
        header = range(top, header_end(profile, top))
    elif options.header_row == 0:
        header = range(header.start, header.start)
    header = header[:1] if options.keep_subheaders else header
    candidates = [row for row in header if chosen.get(row, "names") == "names"]
    names = naming_rows(profile, candidates, header.stop) if top is None else [top]

    marks = np.full(len(grid), "data", "U5")
    marks[: header.stop] = "notes"
    marks[: min(names, default=header.stop)] = "title"
    marks[names] = "names"
    main = max(names, key=lambda row: grid.counts[row], default=None)
    if not options.keep_footer and header.stop < len(grid):
        kept = [row for row, mark in chosen.items() if mark == "data"]
        marks[find_end(profile, header.stop, None if main is None else grid.row(main), kept) :] = "notes"
    marks[_interruptions(profile, marks, main)] = "notes"
    marks[list(chosen)] = list(chosen.values())
    return marks


def marked_lines(grid: Grid, marks: Marks, options: ReadOptions) -> tuple[MarkedLine, ...]:
    """The lines to show: at either end, where the mark changes, and any that the user marked."""
    changes = np.flatnonzero(marks[1:] != marks[:-1]).tolist()
    near = [
        row + step
        for row in (-1, *changes[:_SHOWN_CHANGES], *changes[-_SHOWN_CHANGES:], len(grid) - 1)
        for step in (-1, 0, 1, 2)
    ]
    rows = {*near, *map(grid.row_at, options.marks or ())}
    shown = sorted(row for row in rows if row is not None and 0 <= row < len(grid))
    return tuple(
        MarkedLine(
            line=int(grid.lines[row]),
            mark=marks[row].item(),
            cells=tuple(
                shorten(text, _SHOWN_CHARACTERS) for text in grid.row(row)[: grid.reaches[row]][:_SHOWN_CELLS]
            ),
            skipped=row - previous - 1,
        )
        for previous, row in zip([-1, *shown], shown, strict=False)
    )


def _interruptions(profile: Profile, marks: Marks, header: int | None) -> list[int]:
    """Comment lines among the data, and the header again where files were joined."""
    grid, rows = profile.grid, np.flatnonzero(marks == "data")
    lone = rows[grid.lengths[rows] == 1].tolist() if profile.typical_count > 1 else []
    comments = [row for row in lone if grid.columns[0][row].startswith("#")]
    if header is None or not profile.count_cells(header).words:
        return comments
    for texts in grid.columns:
        sizes = np.diff(texts.starts)
        rows = rows[sizes[rows] == sizes[header]]
        rows = rows[np.array([text == texts[header] for text in texts.at(rows)], bool)]
    return [*comments, *rows.tolist()]
