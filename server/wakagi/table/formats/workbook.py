"""The sheets of an xlsx, xls or ods file, as the text that a person sees in them."""

import datetime
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple
from zipfile import ZipFile

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats.binary_extents import check_xls, check_xlsb
from wakagi.table.formats.delimited import Record
from wakagi.table.formats.display import Display, ods_display, xlsx_display
from wakagi.table.formats.extents import check_archive, check_reach, check_xlsx_sheet
from wakagi.table.formats.grid import Grid, collect
from wakagi.table.kinds.numbers import format_number
from wakagi.table.limits import Limits

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith((_ZIP, _COMPOUND_FILE))


class Sheet(NamedTuple):
    """One sheet's cells. Columns go by their position in the grid, and rows by their line."""

    grid: Grid
    typed: set[int]  # the columns with fractions that were stored as numbers, not as text
    hidden_columns: set[int]
    hidden_lines: set[int]


class Workbook:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self._limits = limits
        with _damage_refused():
            self._archive = ZipFile(io.BytesIO(data)) if data.startswith(_ZIP) else None
            if self._archive:
                check_archive(self._archive, limits)
                check_xlsb(self._archive, limits)
            else:
                check_xls(data, limits)
            self._is_ods = bool(self._archive and "content.xml" in self._archive.namelist())
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)

    def sheet(self, name: str, progress: Callable[[float], None]) -> Sheet:
        typed: set[int] = set()
        with _damage_refused():
            if self._archive:
                check_xlsx_sheet(self._archive, name, self._limits)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
            check_reach(sheet.height, sheet.width, self._limits)
            display_of = ods_display if self._is_ods else xlsx_display
            display = display_of(self._archive, name) if self._archive else Display()
            grid = collect(self._records(sheet, display, typed, progress), self._limits)
        left = 1 + (sheet.start[1] if sheet.start else 0)
        columns = {number - left for number in _numbers(display.hidden_columns, left + len(grid.columns))}
        return Sheet(grid, typed, columns, set(_numbers(display.hidden_rows, int(grid.lines[-1]) + 1)))

    def _records(
        self, sheet: CalamineSheet, display: Display, typed: set[int], progress: Callable[[float], None]
    ) -> Iterator[Record]:
        if sheet.start is None or sheet.end is None:
            return
        # A label merged down several rows belongs to each of them.
        merges = defaultdict(list)
        for (top, left), (bottom, _) in [] if self._is_ods else sheet.merged_cell_ranges:
            if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
                merges[top].append((left - sheet.start[1], bottom))
        carried: dict[int, tuple[int, str]] = {}

        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for row, values in enumerate(rows):
            cells = [_text(value) for value in values]
            for column in display.percentages.get(row + 1, ()):
                index = column - 1 - sheet.start[1]
                if 0 <= index < len(cells) and type(value := values[index]) in (int, float):
                    cells[index] = f"{Decimal(format(value, '.15g')).scaleb(2):f}%"
            typed.update(index for index, value in enumerate(values) if type(value) is float and value % 1)
            if any(cells):
                for index, (bottom, text) in carried.items():
                    if row <= bottom:
                        cells[index] = text
            carried.update({index: (bottom, cells[index]) for index, bottom in merges.get(row, ())})
            yield row + 1, cells
            if row % 2000 == 0:
                progress(row / (sheet.end[0] + 1))


def _numbers(runs: list[range], stop: int) -> Iterator[int]:
    """The numbers in these runs, each once and below `stop`: a run can reach the millionth row."""
    reached = 1
    for run in sorted(runs, key=lambda run: run.start):
        yield from range(max(run.start, reached), min(run.stop, stop))
        reached = max(reached, run.stop)


def _text(value: object) -> str:
    match value:
        case float():
            return format_number(value)
        case str():
            return value.replace("\0", "")
        case bool():
            return "TRUE" if value else "FALSE"
        case CellError():
            return value.value
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except PasswordError:
        raise UserError(Message("The workbook has a password. Save a copy without one.")) from None
    except BaseException as error:
        # Damage can show in the zip, XML or workbook library, and a panic in the last is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise UserError(
            Message("This file is damaged, or is not an xlsx, xls or ods workbook. Save the table as CSV.")
        ) from error
