import datetime
import struct

import pytest

from tests.table.helpers import TRAPS, content, read, refusal, said, xlsx, zipped
from wakagi.errors import TooLarge
from wakagi.table.limits import Limits
from wakagi.table.reading import is_workbook, read_table

ROWS = [["x", "y"], [3, "A"], [1.234, "B"]]
CLEAN = {"x": [3, 1.234], "y": ["A", "B"]}


def ods(rows, after=""):
    def cell(value):
        if isinstance(value, tuple):
            return f'<table:table-cell office:value-type="percentage" office:value="{value[0]}"/>'
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{padding}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": '<office:document-content><office:spreadsheet><table:table table:name="S">'
            f"{body}{after}</table:table></office:spreadsheet></office:document-content>",
        }
    )


def cells_of(rows, stray):
    return [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row)] + list(stray)


def xlsb(rows, *stray):
    """The least binary workbook. A stray cell is its row, column and value; None only formats it."""

    def record(code, data=b""):
        return bytes([code] if code < 128 else [code % 128 + 128, code // 128]) + bytes([len(data)]) + data

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def cell(row, column, value):
        start, place = record(0, struct.pack("<I13x", row)), struct.pack("<I4x", column)
        if isinstance(value, str):
            return start + record(6, place + text(value))
        return start + (record(1, place) if value is None else record(5, place + struct.pack("<d", value)))

    cells = b"".join(cell(*each) for each in cells_of(rows, stray))
    return zipped(
        {
            "xl/workbook.bin": record(156, bytes(8) + text("r1") + text("S")) + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": '<Relationships><Relationship Id="r1" '
            'Target="worksheets/sheet1.bin"/></Relationships>',
            "xl/worksheets/sheet1.bin": record(148, bytes(16))
            + record(145)
            + cells
            + record(146)
            + record(130),
        }
    )


def xls(rows, *stray):
    """The least BIFF8 workbook, as the one stream of a compound file."""

    def record(code, data=b""):
        return struct.pack("<HH", code, len(data)) + data

    def cell(row, column, value):
        if value is None:
            return record(0x201, struct.pack("<3H", row, column, 0))
        if isinstance(value, str):
            return record(0x204, struct.pack("<4HB", row, column, 0, len(value), 0) + value.encode())
        return record(0x203, struct.pack("<3Hd", row, column, 0, value))

    def begin(kind):
        return record(0x809, struct.pack("<2H12x", 0x600, kind))

    def directory(name, kind, child, start, size):
        return struct.pack(
            "<64sHBB3i36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child, start, size
        )

    stream = begin(5) + record(0x85, struct.pack("<I2xBB", 37, 1, 0) + b"S") + record(10) + begin(16)
    stream += b"".join(cell(*each) for each in cells_of(rows, stray)) + record(10)
    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    entries = directory("Root Entry", 5, 1, -2, 0) + directory("Workbook", 2, -1, 2, 4096)
    return (
        head.ljust(512, b"\xff")
        + sectors.ljust(512, b"\xff")
        + entries.ljust(512, b"\0")
        + stream.ljust(4096, b"\0")
    )


@pytest.mark.parametrize(
    "data", [xlsx(S=ROWS), ods(ROWS), xls(ROWS), xlsb(ROWS)], ids=["xlsx", "ods", "xls", "xlsb"]
)
def test_every_format_gives_the_same_table(data):
    table = read(data)
    assert is_workbook(data)
    assert (content(table), table.notices, table.column("x").cells.text(0)) == (CLEAN, (), "3")
    assert (table.reading.sheet, table.reading.encoding, table.reading.separator) == ("S", None, None)


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen():
    data = xlsx(Empty=[], Cover=[["Our survey"], ["by class 2"]], Data=ROWS, More=[["a"], [1]])
    table = read(data)
    assert (content(table), table.reading.sheets) == (CLEAN, ("Empty", "Cover", "Data", "More"))
    assert "Data" in said(table)
    assert content(read(data, sheet="More")) == {"a": [1]}
    assert "no sheet named" in refusal(read, data, sheet="Other")
    assert "empty" in refusal(read, data, sheet="Empty")


def test_a_table_away_from_the_corner_keeps_its_line_numbers():
    data = xlsx(S=[[], [], [None, "Title"], *([None, None, *row] for row in ROWS)])
    assert (content(read(data)), read(data).reading.header_row) == (CLEAN, 4)
    assert content(read(data, header_row=4)) == CLEAN


def test_typed_cells_read_as_they_are_shown():
    day = datetime.datetime(2024, 1, 5)
    table = read(xlsx(S=[["d", "b", "n", "t"], [day, True, 1.234, "2,5"], [day, False, "#DIV/0!", "3,5"]]))
    assert content(table) == {
        "d": ["2024-01-05"] * 2,
        "b": ["TRUE", "FALSE"],
        "n": [1.234, None],
        "t": [2.5, 3.5],
    }


def test_a_label_merged_down_belongs_to_each_row():
    rows = [[], [None, "g", "x"], [None, "A", 1], [None, None, 2], [None, "B", 3], [None, None, 4]]
    table = read(xlsx(lambda book: book["S"].merge_cells("B3:B4"), S=rows))
    assert content(table)["g"] == ["A", "A", "B", None]


def test_a_far_stray_cell_is_refused_before_the_sheet_is_loaded():
    data = xlsx(lambda book: book["S"].cell(1_048_576, 16_384, "x"), Good=ROWS, S=ROWS)
    assert "200000 rows" in refusal(read, data, sheet="S", kind=TooLarge)
    assert content(read(data)) == CLEAN


@pytest.mark.parametrize("book", [xls, xlsb])
@pytest.mark.parametrize("value", ["x", 1])
def test_a_far_stray_cell_in_a_binary_workbook_is_refused_before_loading(book, value, monkeypatch):
    monkeypatch.delattr("wakagi.table.formats.workbook.CalamineWorkbook")
    assert "column 256" in refusal(read, book(ROWS, (65_535, 255, value)), kind=TooLarge)


@pytest.mark.parametrize("book", [xls, xlsb])
def test_a_far_formatted_cell_in_a_binary_workbook_does_no_harm(book):
    assert content(read(book(ROWS, (65_535, 255, None)))) == CLEAN


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    def prepare(book):
        book["S"].cell(100_000, 16_384).number_format = "0.0"

    assert content(read(xlsx(prepare, S=ROWS))) == CLEAN


def test_repeated_ods_rows_count_only_when_filled():
    row = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell {}/></table:table-row>'
    assert content(read(ods(ROWS, row.format("")))) == CLEAN
    filled = row.format('office:value-type="float" office:value="1"')
    assert "200000 rows" in refusal(read, ods(ROWS, filled), kind=TooLarge)


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    data = zipped({"xl/sharedStrings.xml": b" " * 7 * 2**20})
    assert "6 MB" in refusal(read_table, data, limits=Limits(upload_bytes=2**20), kind=TooLarge)


@pytest.mark.parametrize("data", [xlsx(S=ROWS)[:900], zipped({"a.txt": "a"}), xls(ROWS)[:600]], ids=range(3))
def test_a_damaged_workbook_is_refused(data):
    assert "damaged" in refusal(read, data)


def test_attendance_formatted_as_a_percentage_reads_as_shown():
    attendance = content(read((TRAPS / "hidden.xlsx").read_bytes(), keep_hidden_rows=True))["attendance"]
    assert (min(attendance), max(attendance)) == (60, 90)


@pytest.mark.parametrize(
    ("code", "texts"), [("0%", ["7%", "100%"]), ("0.0%;[Red]0", ["7%", "100%"]), ('0"%"', ["0.07", "1"])]
)
def test_only_a_percent_format_multiplies_by_a_hundred(code, texts):
    def prepare(book):
        for cell in ("C3", "C4"):
            book["S"][cell].number_format = code

    table = read(xlsx(prepare, S=[[], [None, "n", "share"], [None, 5, 0.07], [None, 3, 1]]))
    assert table.column("share").cells.texts.strings() == texts
    assert content(table)["n"] == [5, 3]


def test_percentages_in_ods():
    assert content(read(ods([["n", "share"], [5, (0.07,)], [3, (1,)]]))) == {"n": [5, 3], "share": [7, 100]}


def test_one_hidden_row_can_be_marked_as_data():
    def prepare(book):
        book["S"].row_dimensions.group(2, 3, hidden=True)

    data = xlsx(prepare, S=[*ROWS, [5, "A"], [6, "B"]])
    assert content(read(data, marks={2: "data"}))["x"] == [3, 5, 6]
