"""CSV that Excel opens rightly in any language, and in which no one's text becomes a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from wakagi.export.names import Names
from wakagi.session.problem import LABELLED, plain_number, value_text
from wakagi.session.workbench import Workbench
from wakagi.table.column import Column, distinct_names
from wakagi.table.formats.exported import guarded, looks_like_formula
from wakagi.table.kinds.cells import Cells
from wakagi.tree.arrays import Ints

Cell = str | float | None

_BLOCK_CELLS = 100_000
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
    return "'" + cell if looks_like_formula(cell) else cell


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return _encoded(map(_written, row) for row in chain([header], rows))


def _encoded(rows: Iterable[Iterable[str]]) -> bytes:
    file = io.BytesIO()
    # Without the mark, Excel assumes the system's legacy encoding.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(rows)
    text.flush()
    return file.getvalue()


def predicted_table(bench: Workbench, columns: Sequence[Column], names: Names, added: list[str]) -> bytes:
    """These columns, then under the `added` headings any test rows, and each row's leaf and prediction."""
    tree, classes, rows = bench.tree, bench.problem.classes, np.arange(bench.table.rows)
    # A class is written as the target's own cells are.
    labels = classes
    if classes and bench.target.kind in LABELLED:
        written = dict(zip(bench.target.cells.categories, _labels(bench.target, names), strict=True))
        labels = tuple(written[label] for label in classes)
    paths = [node.path for node in tree.nodes]
    predictions = [
        labels[int(node.prediction)] if labels else value_text(bench.target.cells, node.prediction)
        for node in tree.nodes
    ]
    writers = [_writer(column, names) for column in columns]
    if len(bench.test_rows):
        writers.append(lambda rows: np.where(bench.is_test[rows], "1", "0").tolist())
    else:
        added = added[1:]
    header = distinct_names([*(names.column(column.name) for column in columns), *added])
    leaves = tree.leaves_for(tree.data.values, rows)

    def lines() -> Iterator[Iterable[str]]:
        guards = guarded(header)
        yield [guards.get(heading, heading) for heading in header]
        for block in np.array_split(rows, 1 + len(rows) * len(columns) // _BLOCK_CELLS):
            ends = leaves[block].tolist()
            cells = [write(block) for write in writers]
            yield from zip(*cells, [paths[at] for at in ends], [predictions[at] for at in ends], strict=True)

    return _encoded(lines())


def _labels(column: Column, names: Names) -> list[str]:
    shown = [names.value(column.name, label) for label in column.cells.categories]
    guards = guarded(shown)
    return [guards.get(label, label) for label in shown]


def stray_words(cells: Cells) -> dict[int, str]:
    """By row, the texts among numbers, dates or times that count as blanks, as they are to be written."""
    rows = np.flatnonzero(cells.altered & np.isnan(cells.numbers))
    texts = [text.strip() for text in cells.texts.at(rows)]
    guards = guarded(texts)
    return {row: guards.get(text, text) for row, text in zip(rows.tolist(), texts, strict=True)}


def _writer(column: Column, names: Names) -> Callable[[Ints], list[str]]:
    cells = column.cells
    if cells.kind in LABELLED:
        labels = [*_labels(column, names), ""]
        return lambda rows: [labels[code] for code in cells.codes[rows].tolist()]
    strays = stray_words(cells)

    def write(rows: Ints) -> list[str]:
        texts = list(map(_written, cells.values(rows)))
        if cells.kind == "date":
            # Excel takes ISO 8601 for a date only without its T.
            texts = [text.replace("T", " ") for text in texts]
        elif cells.style.decimal == ",":
            # Where the table's own 1.234 is over a thousand, ours must not look like it.
            texts = [text + "0" * (text[-4:-3] == "." and "e" not in text) for text in texts]
        return list(map(strays.get, rows.tolist(), texts)) if strays else texts

    return write
