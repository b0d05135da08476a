"""A class's marks: the grid that `components/mark_grid.html` draws, and columns of the class CSV."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from wakagi.export.spreadsheet import Cell
from wakagi.store.records import Session

Shade = Literal["right", "partly", "wrong", "plain"]
# By heading, how to get a student's cell.
Columns = dict[str, Callable[[Session], Cell]]


class GridCell(NamedTuple):
    shade: Shade
    sign: str
    meaning: str  # in words, for a pointer and a screen reader


class GridRow(NamedTuple):
    name: str
    address: str  # of the student's own work
    cells: Sequence[GridCell]
    total: str


class MarkGrid(NamedTuple):
    headings: Sequence[str]  # one for each cell of a row
    total_heading: str
    rows: Sequence[GridRow]
    key: Sequence[GridCell] = ()  # the signs to explain
