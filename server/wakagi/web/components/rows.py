"""A page of rows, as the tree sees them."""

import unicodedata
from typing import NamedTuple

import numpy as np

from wakagi.charts.figures import brief
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.tree.arrays import Array, Ints
from wakagi.web.core import urls
from wakagi.web.core.labels import Labels

ROWS_PER_PAGE = 10
# The sort key for the branch that a row takes; no column can be named this.
BRANCH = " "
_MOST_COLUMNS = 14
_MOST_NAMED = 500
_SWAP_MARKS = str.maketrans(".,", ",.")


class RowPage(NamedTuple):
    columns: list[str]
    unlisted: int  # columns left out
    # Its label, whether it is the target's, the query that sorts by it, and the order if it is sorted by.
    headings: list[tuple[str, bool, str, str | None]]
    # Number, branch, class, and the cells, the target's first.
    rows: list[tuple[int, int | None, int | None, tuple[str, ...]]]
    page: int
    total: int
    named_by: str | None  # the heading of the row names
    names: list[str]

    def place_of(self, name: str | None) -> int | None:
        """How many of the table's columns stand before this variable's, the row numbers included."""
        before = 1 + bool(self.named_by) + len(self.headings) - len(self.columns)
        return before + self.columns.index(name) if name in self.columns else None

    @property
    def first(self) -> int:
        return self.page * ROWS_PER_PAGE

    @property
    def pages(self) -> int:
        return -(-self.total // ROWS_PER_PAGE)


def cell_texts(labels: Labels, column: Column, rows: Ints, blank: str = "–") -> list[str]:
    """A number keeps the decimals that it was typed with, in ordinary digits and the reader's marks."""
    cells = column.cells
    if column.kind != "number":
        return [blank if text is None else text[:200] for text in labels.cells(column, rows)]
    texts = cells.texts.at(rows)
    if not "".join(texts).isascii():
        texts = [unicodedata.normalize("NFKC", text) for text in texts]
    if cells.style.decimal != labels.language.decimal and column.role != "row_name":
        texts = [text.translate(_SWAP_MARKS) for text in texts]
    if cells.blanks:
        texts = [
            blank if value is None else text for text, value in zip(texts, cells.values(rows), strict=True)
        ]
    return texts


def brief_texts(labels: Labels, column: Column, rows: Ints, blank: str = "–") -> list[str]:
    texts = cell_texts(labels, column, rows, blank)
    return list(map(brief, texts)) if column.kind == "number" else texts


def row_names(bench: Workbench, labels: Labels, rows: Ints) -> list[str]:
    """What the table calls each of these rows; empty texts if it has no row names."""
    column = bench.table.row_name
    return cell_texts(labels, column, rows, "") if column else [""] * len(rows)


def named_marks(
    bench: Workbench, labels: Labels, rows: Ints, xs: Ints, ys: Ints
) -> list[tuple[int, int, str]]:
    """Where to name these rows' marks, if they have names and are few enough to point at."""
    if len(rows) > _MOST_NAMED:
        return []
    places: dict[tuple[int, int], list[str]] = {}
    for x, y, name in zip(xs.tolist(), ys.tolist(), row_names(bench, labels, rows), strict=True):
        if name:
            places.setdefault((x, y), []).append(name)
    return [(x, y, labels.language.comma.join(names)) for (x, y), names in places.items()]


def row_page(
    bench: Workbench,
    labels: Labels,
    rows: Ints,
    page: int,
    *,
    branches: Ints | None = None,
    sort: str | None = None,
    descending: bool = False,
    favoured: list[str] | None = None,
) -> RowPage:
    """`favoured` names the columns to keep when there are too many to show."""
    data, table, target = bench.tree.data, bench.table, bench.state.target
    assert target is not None
    page = max(0, min(page, (len(rows) - 1) // ROWS_PER_PAGE))
    window = slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE)
    key: Array | None = branches if sort == BRANCH else None
    if sort == target or sort in data.index:
        key = (data.target if sort == target else data.values[data.index[sort]]).take(rows)
    places = np.arange(len(rows)) if key is None else (-key if descending else key).argsort(kind="stable")
    places = places[window]
    shown = rows.take(places)
    kept = set(list(dict.fromkeys([*(favoured or []), *data.names]))[:_MOST_COLUMNS])
    names = [column.name for column in table.columns if column.name in kept]
    row_classes = data.target.take(shown).tolist() if data.class_count else [None] * len(shown)
    taken = [None] * len(shown) if branches is None else branches.take(places).tolist()
    cells = zip(*(brief_texts(labels, table.column(name), shown) for name in (target, *names)), strict=True)
    lines = list(zip((shown + 1).tolist(), taken, row_classes, cells, strict=True))
    keys = [target, *names] if branches is None else [BRANCH, target, *names]
    headings = [_heading(labels, name, name == target, sort, descending) for name in keys]
    named_by = labels.column(table.row_name.name) if table.row_name else None
    unlisted = len(data.names) - len(names)
    return RowPage(
        names, unlisted, headings, lines, page, len(rows), named_by, row_names(bench, labels, shown)
    )


def _heading(
    labels: Labels, name: str, is_target: bool, sort: str | None, descending: bool
) -> tuple[str, bool, str, str | None]:
    label = labels.phrase("Branch") if name == BRANCH else labels.column(name)
    order = None if name != sort else "descending" if descending else "ascending"
    return label, is_target, urls.query(sort=name, order="down" if order == "ascending" else None)[1:], order
