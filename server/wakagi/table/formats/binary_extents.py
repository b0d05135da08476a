"""How far the sheets of an xls or xlsb workbook reach, found from their records without loading them."""

import io
import struct
from collections.abc import Iterator
from zipfile import ZipFile

from wakagi.table.formats.extents import check_reach
from wakagi.table.limits import Limits

# Record types, from Microsoft's [MS-XLS] and [MS-XLSB]. Cells that only carry formatting are left out.
_XLS_SHEET_START = 0x809
_XLS_ENCRYPTED = 0x2F  # what follows is unreadable, and the workbook library will say why
_XLS_RUN_OF_NUMBERS = 0xBD
_XLS_CELLS = {0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}
_XLSB_ROW = 0
_XLSB_CELLS = range(2, 12)


def check_xls(data: bytes, limits: Limits) -> None:
    """Checks every sheet, since all are loaded at once."""
    # Imported late, as few files need it.
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as file:
        for name in filter(file.exists, ("Workbook", "Book")):
            _check(_xls_cells(file.openstream(name).read()), limits)


def check_xlsb(archive: ZipFile, limits: Limits) -> None:
    for path in archive.namelist():
        if path.startswith("xl/worksheets/") and path.endswith(".bin"):
            _check(_xlsb_cells(archive.read(path)), limits)


def _check(cells: Iterator[tuple[int, int] | None], limits: Limits) -> None:
    """Each cell is its row and column, from 0. None stands between sheets."""
    rows = columns = 0
    for cell in cells:
        if cell is None:
            rows = columns = 0
        elif cell[0] >= rows or cell[1] >= columns:
            rows, columns = max(rows, cell[0] + 1), max(columns, cell[1] + 1)
            check_reach(rows, columns, limits)


def _xls_cells(stream: bytes) -> Iterator[tuple[int, int] | None]:
    at = 0
    while at + 8 <= len(stream):
        kind, size, row, column = struct.unpack_from("<4H", stream, at)
        at += 4 + size
        if kind == _XLS_ENCRYPTED:
            return
        if kind == _XLS_SHEET_START:
            yield None
        elif kind == _XLS_RUN_OF_NUMBERS:
            yield row, int.from_bytes(stream[at - 2 : at], "little")
        elif kind in _XLS_CELLS:
            yield row, column


def _xlsb_cells(stream: bytes) -> Iterator[tuple[int, int]]:
    at = row = 0
    while at < len(stream):
        kind, at = _varint(stream, at)
        size, at = _varint(stream, at)
        if kind == _XLSB_ROW:
            row = int.from_bytes(stream[at : at + 4], "little")
        elif kind in _XLSB_CELLS:
            yield row, int.from_bytes(stream[at : at + 4], "little")
        at += size


def _varint(stream: bytes, at: int) -> tuple[int, int]:
    """A number of up to four bytes, seven bits in each, and the position after it."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte, at = stream[at], at + 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number, at
