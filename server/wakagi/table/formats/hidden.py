"""The rows and columns that a sheet hides. The workbook library does not say, so its XML is read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat
from zipfile import ZipFile

from wakagi.table.formats.extents import blocks, xlsx_path


@dataclass(frozen=True)
class Hidden:
    """Counted from 1, as the sheet counts them."""

    rows: list[range] = field(default_factory=list)
    columns: list[range] = field(default_factory=list)


def hidden_in_xlsx(archive: ZipFile, sheet: str) -> Hidden:
    hidden, row = Hidden(), 0

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row
        if tag == "row":
            row = int(attributes.get("r", row + 1))
        if attributes.get("hidden") in ("1", "true"):
            if tag == "row":
                hidden.rows.append(range(row, row + 1))
            elif tag == "col":
                hidden.columns.append(range(int(attributes["min"]), int(attributes["max"]) + 1))

    if path := xlsx_path(archive, sheet):
        _scan(archive, path, (b'hidden="1', b'hidden="t', b"hidden='"), element)
    return hidden


def hidden_in_ods(archive: ZipFile, sheet: str) -> Hidden:
    hidden, name = Hidden(), ""
    passed = {"rows": 0, "columns": 0}

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name
        if tag == "table":
            name = attributes.get("table:name", "")
        elif tag in ("table-row", "table-column") and name == sheet:
            axis, found = ("rows", hidden.rows) if tag == "table-row" else ("columns", hidden.columns)
            first = passed[axis] + 1
            passed[axis] += int(attributes.get(f"table:number-{axis}-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                found.append(range(first, passed[axis] + 1))

    _scan(archive, "content.xml", (b"table:visibility",), element)
    return hidden


def _scan(
    archive: ZipFile, path: str, signs: tuple[bytes, ...], element: Callable[[str, dict[str, str]], None]
) -> None:
    """Most sheets hide nothing, and looking for a sign of it is much quicker than parsing."""
    if any(sign in block for block in blocks(archive, path) for sign in signs):
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda tag, attributes: element(tag.rpartition(":")[2], attributes)
        with archive.open(path) as member:
            parser.ParseFile(member)
