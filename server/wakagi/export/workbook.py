"""The table as an xlsx workbook, with a last column that predicts by formula."""

import io
from typing import Any

import numpy as np
from wcwidth import wcswidth

from wakagi.export.formula import Formula, is_held_as_text
from wakagi.export.named_tree import NamedTree, Value
from wakagi.table.column import Column, distinct_names
from wakagi.table.kinds.cells import Cells
from wakagi.table.kinds.dates import DAY, MINUTE

_DAYS_BEFORE_1970 = 25_569  # in a spreadsheet's count
_ADDED_COLOUR = "#e8eefc"


def _number_format(cells: Cells) -> str:
    if is_held_as_text(cells):
        # What is typed there stays text too.
        return "@"
    if cells.kind == "number":
        return "General"
    seconds = ":ss" * (cells.step < MINUTE)
    if cells.kind == "time":
        return "[h]:mm" + seconds
    return "yyyy-mm-dd" + f" hh:mm{seconds}" * (cells.step < DAY)


def _values(tree: NamedTree, column: Column) -> list[Value]:
    cells = column.cells
    if cells.kind == "date" and is_held_as_text(cells):
        return [text and str(text).replace("T", " ") for text in tree.values(column)]
    if cells.kind not in ("date", "time"):
        return tree.values(column)
    days = cells.numbers / DAY + _DAYS_BEFORE_1970 * (cells.kind == "date")
    return [None if np.isnan(day) else day for day in days.tolist()]


def as_workbook(tree: NamedTree, test_heading: str, prediction_heading: str) -> bytes:
    # Imported late, as the browser edition starts slowly enough.
    from xlsxwriter import Workbook

    bench, formula, file = tree.bench, Formula(tree), io.BytesIO()
    headings = [tree.name(column.name) for column in tree.columns]
    columns = [(_values(tree, column), _number_format(column.cells)) for column in tree.columns]
    if len(bench.test_rows):
        headings.append(test_heading)
        columns.append((bench.is_test.astype(int).tolist(), "General"))
    with Workbook(file, {"in_memory": True, "use_future_functions": True}) as book:
        sheet = book.add_worksheet("data")
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        for at, heading in enumerate(distinct_names([*headings, prediction_heading])):
            sheet.write_string(0, at, heading, bold)
        for at, (values, number_format) in enumerate(columns):
            style = book.add_format({"num_format": number_format})
            width = max(wcswidth(headings[at]), len(number_format), 10) + 2
            sheet.set_column(at, at, min(width, 30), style)
            _write_column(sheet, at, values)
        # A formula in a cell that is formatted as text stops working once it is edited.
        number_format = "[h]:mm:ss" if bench.target.kind == "time" else "General"
        style = book.add_format({"num_format": number_format, "bg_color": _ADDED_COLOUR})
        sheet.set_column(len(columns), len(columns), 16)
        results = {node.index: formula.result(node) for node in bench.tree.leaf_nodes}
        leaves = bench.tree.leaves_for(bench.tree.data.values, np.arange(bench.table.rows))
        # The results are stored too, for previews, which calculate nothing.
        for row, leaf in enumerate(leaves.tolist(), 1):
            sheet.write_formula(row, len(columns), formula.for_row(row + 1), style, results[leaf])
    return file.getvalue()


def _write_column(sheet: Any, at: int, values: list[Value]) -> None:
    """Not by the library's `write`, which would make formulas and links of texts."""
    for row, value in enumerate(values, 1):
        if isinstance(value, str):
            sheet.write_string(row, at, value)
        elif value is not None:
            sheet.write_number(row, at, value)
