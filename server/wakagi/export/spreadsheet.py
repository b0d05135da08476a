"""CSV that Excel opens rightly in any language, and in which no one's text becomes a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from wakagi.session.problem import plain_number
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column

Cell = str | float | None

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
# What Excel takes for a number, a date, a time or a truth value.
_CONVERTED = re.compile(
    rf"(?=.*\d)(?:[\d\s.,:/%()$¥年月日時分-]|(?<=\d)e\+?(?=\d)|{_MONTH})+|true|false", re.IGNORECASE
)
_SURVIVES = re.compile(r"0|[1-9][0-9]{0,10}")


def verbatim(text: str) -> str:
    """Keeps Excel from turning the name 07 into 7, or 1-2 into a date."""
    return "'" + text if _CONVERTED.fullmatch(text) and not _SURVIVES.fullmatch(text) else text


def _written(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else plain_number(cell)
    # Japanese Excel also starts a formula at the full-width signs.
    first = unicodedata.normalize("NFKC", cell.lstrip()[:1])
    return "'" + cell if first.startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(map(_written, header))
    writer.writerows(map(_written, row) for row in rows)
    # Without the mark, Excel assumes the system's legacy encoding.
    return file.getvalue().encode("utf-8-sig")


def predicted_rows(
    bench: Workbench, columns: Sequence[Column], shown: Callable[[str, str], str]
) -> Iterator[Sequence[Cell]]:
    """Each row of these columns, then its leaf and its prediction. `shown` spells a column's category."""
    tree, classes, rows = bench.tree, bench.problem.classes, np.arange(bench.table.rows)
    leaves = [tree.nodes[index] for index in tree.leaves_for(tree.data.values, rows).tolist()]
    # A class is written as the target's own cells are.
    target = bench.table.column(str(bench.state.target))
    labels = [
        float(label) if target.kind == "number" else shown(target.name, label) for label in classes or ()
    ]
    cells = [
        [
            shown(column.name, value) if isinstance(value, str) else value
            for value in column.cells.values(rows)
        ]
        for column in columns
    ]
    predictions = [labels[int(leaf.prediction)] if classes else leaf.prediction for leaf in leaves]
    return zip(*cells, [leaf.path for leaf in leaves], predictions, strict=True)
