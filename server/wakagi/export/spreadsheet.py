"""CSV that Excel opens rightly in any language, and in which no one's text becomes a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from wakagi.export.names import Names
from wakagi.session.problem import plain_number
from wakagi.session.workbench import Workbench
from wakagi.table.column import Column, distinct_names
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


def _looks_like_formula(text: str) -> bool:
    # Japanese Excel also starts a formula at the full-width signs.
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return first.startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))


def guarded(texts: Collection[str]) -> dict[str, str]:
    """How to write those of these texts that look like formulas, so that all of them still differ."""
    taken, written = set(texts), {}
    for text in filter(_looks_like_formula, texts):
        written[text] = "'" + text
        while written[text] in taken:
            written[text] = "'" + written[text]
    return written


def _written(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else plain_number(cell)
    return "'" + cell if _looks_like_formula(cell) else cell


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
    """These columns, then each row's leaf and prediction under the `added` headings."""
    tree, classes, rows = bench.tree, bench.problem.classes, np.arange(bench.table.rows)
    header = distinct_names([*(names.column(column.name) for column in columns), *added])
    # A class is written as the target's own cells are.
    target = bench.table.column(str(bench.state.target))
    labels = _labels(target, names) if target.kind == "category" else classes
    paths = [node.path for node in tree.nodes]
    predictions = [
        labels[int(node.prediction)] if labels else plain_number(node.prediction) for node in tree.nodes
    ]
    writers = [_writer(column, names) for column in columns]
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


def _writer(column: Column, names: Names) -> Callable[[Ints], list[str]]:
    cells = column.cells
    if cells.kind == "category":
        labels = [*_labels(column, names), ""]
        return lambda rows: [labels[code] for code in cells.codes[rows].tolist()]

    def numbers(rows: Ints) -> list[str]:
        texts = list(map(_written, cells.values(rows)))
        # Where the table's own 1.234 is over a thousand, ours must not look like it.
        return (
            [text + "0" * (text[-4:-3] == "." and "e" not in text) for text in texts]
            if cells.style.decimal == ","
            else texts
        )

    return numbers
