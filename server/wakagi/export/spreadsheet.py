"""CSV that Excel opens rightly in any language, and in which no one's text becomes a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

from wakagi.session.problem import plain_number

Cell = str | float | None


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
