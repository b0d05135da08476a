"""How a sheet is shown: hidden rows and columns, and percentages.

The workbook library does not say, so the XML is read.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from wakagi.table.formats.extents import blocks, column_number, xlsx_path

_LITERAL = re.compile(r'"[^"]*+"?|\\.')  # in a number format, where % is then only a sign
_BUILT_IN_PERCENT = {"9", "10"}


@dataclass(frozen=True)
class Display:
    """Rows and columns are counted from 1, as the sheet counts them."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    percentages: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # columns, by row


def xlsx_display(archive: ZipFile, sheet: str) -> Display:
    display, styles = Display(), _percent_styles(archive)
    row = column = 0

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        is_hidden = attributes.get("hidden") in ("1", "true")
        if tag == "c" and styles:
            letters = attributes.get("r", "").rstrip("0123456789")
            column = column_number(letters[:3].encode()) or column + 1
            if attributes.get("s") in styles:
                display.percentages[row].append(column)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
            if is_hidden:
                display.hidden_rows.append(range(row, row + 1))
        elif tag == "col" and is_hidden:
            display.hidden_columns.append(range(int(attributes["min"]), int(attributes["max"]) + 1))

    if path := xlsx_path(archive, sheet):
        signs = (b'hidden="1', b'hidden="t', b"hidden='", *(f' s="{style}"'.encode() for style in styles))
        _scan(archive, path, signs if len(styles) < 20 else (b" s=", b"hidden="), element)
    return display


def ods_display(archive: ZipFile, sheet: str) -> Display:
    display, name = Display(), ""
    rows = columns = cells = range(1, 1)  # what the latest tag of each kind stands for

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name, rows, columns, cells

        def after(last: range, axis: str) -> range:
            return range(last.stop, last.stop + int(attributes.get(f"table:number-{axis}-repeated", 1)))

        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table":
            name = attributes.get("table:name", "")
        elif name == sheet and tag == "table-row":
            rows, cells = after(rows, "rows"), range(1, 1)
            display.hidden_rows.extend([rows] * is_hidden)
        elif name == sheet and tag == "table-column":
            columns = after(columns, "columns")
            display.hidden_columns.extend([columns] * is_hidden)
        elif name == sheet and tag in ("table-cell", "covered-table-cell"):
            cells = after(cells, "columns")
            for row in rows if attributes.get("office:value-type") == "percentage" else ():
                display.percentages[row].extend(cells)

    _scan(archive, "content.xml", (b"table:visibility", b'"percentage"'), element)
    return display


def _percent_styles(archive: ZipFile) -> set[str]:
    """The numbers of the cell styles that show a fraction as a percentage."""
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN_PERCENT | {
        entry.get("numFmtId")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERAL.sub("", entry.get("formatCode", ""))
    }
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number) for number, style in cell_styles if style.get("numFmtId") in formats}


def _scan(
    archive: ZipFile, path: str, signs: tuple[bytes, ...], element: Callable[[str, dict[str, str]], None]
) -> None:
    """Calls `element` for every tag, if the file holds any of `signs`. Most hold none, and are not parsed."""
    if any(sign in block for block in blocks(archive, path) for sign in signs):
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda tag, attributes: element(tag.rpartition(":")[2], attributes)
        with archive.open(path) as member:
            parser.ParseFile(member)
