"""A page of rows, as the tree sees them."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.tree.arrays import Array, Ints
from wakagi.web.rendering import macro
from wakagi.web.views.words import Words

ROWS_PER_PAGE = 10
# The sort key for the branch that a row takes; no column can be named this.
BRANCH = " "
_MOST_COLUMNS = 14
_ALWAYS_FITS = 12  # characters
_LONG_TAIL = re.compile(r"(\.0*[1-9]\d{5})\d{4,}$")


class RowPage(NamedTuple):
    columns: list[Column]
    unlisted: int  # columns left out
    # Number, branch, class, target, and the cells with their places.
    rows: list[tuple[int, int | None, int | None, str, list[tuple[int, str]]]]
    page: int
    total: int

    def place_of(self, name: str | None) -> int:
        """Among the columns shown, or else after them."""
        return [*(column.name for column in self.columns), name].index(name)

    @property
    def first(self) -> int:
        return self.page * ROWS_PER_PAGE

    @property
    def pages(self) -> int:
        return -(-self.total // ROWS_PER_PAGE)


def cell_texts(words: Words, column: Column, rows: Ints, blank: str = "–") -> list[str]:
    """A number is shown with the decimals that it was typed with, in ordinary digits."""
    cells = column.cells
    if column.kind == "category":
        return [
            blank if value is None else words.value(column.name, str(value))[:200]
            for value in cells.values(rows)
        ]
    texts = cells.texts.at(rows)
    if not "".join(texts).isascii():
        texts = [unicodedata.normalize("NFKC", text) for text in texts]
    if cells.blanks:
        texts = [
            blank if value is None else text for text, value in zip(texts, cells.values(rows), strict=True)
        ]
    return texts


def _brief_texts(words: Words, column: Column, rows: Ints) -> list[str]:
    texts = cell_texts(words, column, rows)
    if column.kind == "category":
        return texts
    return [_LONG_TAIL.sub(r"\1…", text) if len(text) > 11 else text for text in texts]


def fitted(words: Words, texts: list[str]) -> list[str]:
    """The long ones in a box that clips them."""
    if max(map(len, texts), default=0) <= _ALWAYS_FITS:
        return texts
    clipped = macro(words.language, "fragments/row_table.html", "clipped")
    return [clipped(text) if len(text) > _ALWAYS_FITS else text for text in texts]


def row_page(
    bench: Workbench,
    words: Words,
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
    columns = [column for column in table.columns if column.name in kept]
    cells = [fitted(words, _brief_texts(words, column, shown)) for column in columns]
    labels = data.target.take(shown).tolist() if data.class_count else [None] * len(shown)
    taken = [None] * len(shown) if branches is None else branches.take(places).tolist()
    targets = cell_texts(words, table.column(target), shown)
    across = [list(enumerate(line)) for line in zip(*cells, strict=True)] or [[]] * len(shown)
    lines = list(zip((shown + 1).tolist(), taken, labels, fitted(words, targets), across, strict=True))
    return RowPage(columns, len(data.names) - len(columns), lines, page, len(rows))
