"""The Table screen: one window onto the table, as cells to type in."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from pydantic import BaseModel, Field

from wakagi.charts import marks
from wakagi.charts.figures import measure
from wakagi.session.notices import notices_of
from wakagi.session.problem import LABELLED
from wakagi.table.kinds.cells import Cells
from wakagi.table.model import Column
from wakagi.table.reading import ENCODINGS, ReadOptions
from wakagi.web.core import urls
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext

ROWS, COLUMNS = 40, 16
# Empty lines wait under the table, so that fast typing never has to wait for the server to add one.
_SPARE_ROWS, _LEAST_ROWS = 6, 12
_BARS = 20


class SheetQuery(BaseModel, frozen=True):
    row: int = Field(1, le=10**9)  # any row on the page, counted from 1 as shown
    column: int = Field(1, le=10**9)
    # These find a row and a column wherever they have moved. If they have gone, the numbers above count.
    row_id: int | None = Field(None, ge=0, le=10**9)
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Heading:
    column: Column
    position: int
    outline: str  # a histogram
    bar: list[tuple[str, int, int]]  # or, for the classes, their shares
    summary: str


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    unread: bool  # it has text, yet counts as blank


def sheet_stage(context: SessionContext, query: SheetQuery) -> tuple[Markup, str]:
    bench, labels, table = context.bench, context.labels, context.bench.table
    columns = context.columns
    spare_rows = _SPARE_ROWS if context.permissions.edits else 0
    last_row = (max(table.rows + spare_rows, _LEAST_ROWS) if spare_rows else table.rows) - 1
    found = [] if query.row_id is None else np.flatnonzero(table.row_ids == query.row_id).tolist()
    row = found[0] if found else query.row - 1
    position = next((at for at, column in enumerate(columns) if column.name == query.name), query.column - 1)
    first_row = max(0, min(row, last_row)) // ROWS * ROWS
    first_column = max(0, min(position, len(columns) - 1)) // COLUMNS * COLUMNS
    rows = np.arange(first_row, min(first_row + ROWS, table.rows))
    shown = columns[first_column : first_column + COLUMNS]
    spare = min(ROWS, last_row + 1 - first_row) - len(rows)
    cells = [
        [
            Cell(
                labels.sample.value(column.name, text := column.cells.text(row)),
                value is None and bool(text.strip()),
            )
            for row, value in zip(rows.tolist(), column.cells.values(rows), strict=True)
        ]
        + [Cell("", False)] * spare
        for column in shown
    ]
    is_test = bench.is_test[rows].tolist() + [False] * spare
    row_ids = table.row_ids[rows].tolist() + [None] * spare
    here = urls.query(
        row=first_row + 1 if first_row else None, column=first_column + 1 if first_column else None
    )
    # The file's lines are drawn with these two sentences above them.
    drawn = (table.reading.names_message, table.reading.left_out_message) if table.reading else ()
    stage = markup(
        "sheet/stage.html",
        context=context,
        bench=bench,
        labels=labels,
        owner=context.permissions.edits,
        here=here,
        notices=[each for each in notices_of(bench, owner=context.owner) if each.message not in drawn],
        is_reading=lambda change: isinstance(change, ReadOptions),
        encodings=ENCODINGS,
        headings=[_heading(context, column, position) for position, column in enumerate(shown, first_column)],
        lines=[
            (first_row + at, row_ids[at], is_test[at], line)
            for at, line in enumerate(zip(*cells, strict=True))
        ],
        first_row=first_row,
        first_column=first_column,
        last_row=last_row,
        spare_rows=spare_rows,
        has_next_rows=first_row + ROWS <= min(last_row, table.rows),
        page_rows=ROWS,
        page_columns=COLUMNS,
    )
    return stage, here


def _range_of(cells: Cells, least: float, most: float) -> str:
    if cells.kind == "number":
        return f"{measure(least, most - least)} – {measure(most, most - least)}"
    first, last = (cells.text_of(end).partition("T")[0] for end in (least, most))
    if cells.kind == "date" and first != last:
        last = last.removeprefix(first[:5])  # the same year is written once
    return " – ".join(dict.fromkeys([first, last]))


def _heading(context: SessionContext, column: Column, position: int) -> Heading:
    cells, labels, state = column.cells, context.labels, context.bench.state
    outline, bar, parts = "", [], []
    if column.name == state.target and context.bench.has_tree and context.bench.problem.classes:
        problem = context.bench.problem
        counts = np.bincount(problem.data.target[problem.labelled]).tolist()
        bar = marks.bar(counts, 120)
        parts.append(labels.counted("%(count)s class", "%(count)s classes", len(counts)))
    elif cells.blanks < len(cells) and column.kind not in LABELLED:
        numbers = cells.numbers[~np.isnan(cells.numbers)] if cells.blanks else cells.numbers
        least, most = float(numbers.min()), float(numbers.max())
        outline = marks.spread_of(numbers, least, most, _BARS, 120 // _BARS, 22)
        parts.append(_range_of(cells, least, most))
    elif cells.blanks < len(cells):
        sizes = np.bincount(cells.codes + 1)[1:]
        if not 0 < len(cells.levels) <= _BARS:
            sizes = np.sort(sizes)[::-1][:_BARS]
        step = min(30, 120 // len(sizes))
        heights = np.ceil(sizes * (22 / sizes.max()))
        outline = marks.repeat(f"M%d 22v-%dh{step - 2}V22z", np.arange(len(sizes)) * step, heights)
        parts.append(labels.counted("%(count)s category", "%(count)s categories", len(cells.categories)))
    if cells.blanks:
        parts.append(labels.phrase("%(count)s blank", count=cells.blanks))
    return Heading(column, position, outline, bar, " · ".join(parts))
