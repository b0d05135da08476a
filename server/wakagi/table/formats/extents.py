"""How far the sheets of a zipped workbook reach, found without loading them.

The workbook library allocates a sheet's whole rectangle, so one far-off cell would cost gigabytes.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from wakagi.errors import TooLarge
from wakagi.messages import Message
from wakagi.table.limits import Limits

# Cells that only carry formatting close themselves, and are not matched.
_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c (?>(?:[^<>]*? )??r=["']([A-Z]{1,3})(\d{1,9})["'])[^<>]*+(?<!/)>(?!</)"""
)
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?: [^<>]*)?)/?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def check_archive(archive: ZipFile, limits: Limits) -> None:
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    if "content.xml" in archive.namelist():
        _check_ods(archive, limits)


def check_xlsx_sheet(archive: ZipFile, sheet: str, limits: Limits) -> None:
    path = xlsx_path(archive, sheet)
    rows = columns = 0
    for block in blocks(archive, path) if path else ():
        if cells := _XLSX_CELL.findall(block):
            letters, numbers = zip(*cells, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(column_number, set(letters)))
            check_reach(rows, columns, limits)


def check_reach(rows: int, columns: int, limits: Limits) -> None:
    try:
        limits.check_extent(rows, columns)
    except TooLarge:
        raise TooLarge(
            Message(
                "The sheet reaches at least row %(row)s and column %(column)s. The limits are %(rows)s rows, "
                "%(columns)s columns and %(cells)s cells. Delete any stray cells far from the table.",
                row=rows,
                column=columns,
                rows=limits.rows,
                columns=limits.columns,
                cells=limits.cells,
            )
        ) from None


def _check_ods(archive: ZipFile, limits: Limits) -> None:
    """Checks every sheet, since all are loaded at once. One tag can stand for a million repeated rows."""
    row = column = widest = 0
    for block in blocks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(block):
            repeat = _ODS_REPEAT.search(attributes) if b"repeated" in attributes else None
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                row = widest = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    widest = max(widest, column)
                    if row > limits.rows or widest > limits.columns or row * widest > limits.cells:
                        check_reach(row, widest, limits)


def blocks(archive: ZipFile, path: str) -> Iterator[bytes]:
    """A file of the archive in pieces, each cut just before a tag."""
    rest = b""
    with archive.open(path) as member:
        while piece := member.read(1 << 20):
            cut = max(piece.rfind(b"<"), 0)
            yield rest + piece[:cut]
            rest = piece[cut:]
    yield rest


def xlsx_path(archive: ZipFile, sheet: str) -> str | None:
    index, relations = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if not {index, relations} <= set(archive.namelist()):
        return None
    targets = {
        link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(archive.read(relations))
    }
    for entry in ElementTree.fromstring(archive.read(index)).iterfind(".//{*}sheet"):
        if entry.get("name") == sheet:
            target = next(targets[value] for key, value in entry.items() if key.endswith("}id"))
            return str(PurePosixPath("/xl") / target).lstrip("/")
    return None


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
