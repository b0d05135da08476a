import pytest

from tests.table.helpers import content, refusal
from wakagi.errors import TooLarge
from wakagi.table.edits.apply import AddColumn, AddRows, DeleteRows, SetCell, SetCells, SetColumn, apply_edit
from wakagi.table.edits.new import make_edit
from wakagi.table.kinds.cells import Style
from wakagi.table.kinds.conversion import read_as
from wakagi.table.limits import Limits
from wakagi.table.model import Column, Table
from wakagi.table.reading import read_table
from wakagi.table.texts import Texts, pack

LIMITS = Limits(upload_bytes=2**18, rows=10, columns=6, cells=30, cell_characters=20)


def text(rows, columns):
    return ",".join(f"c{i}" for i in range(columns)) + "\n" + (",".join("7" * columns) + "\n") * rows


@pytest.mark.parametrize(("rows", "columns"), [(10, 3), (5, 6)])
def test_a_table_at_the_limits_opens_with_its_title_and_padding(rows, columns):
    padded = "Title\n" + text(rows, columns).replace("\n", "," * 40 + "\n") + ",,,\n" * 500
    assert read_table(padded, limits=LIMITS).rows == rows


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("é" * 140_000, "0.25 MB"),
        (text(11, 2), "rows than the limit of 10"),
        (text(20_000, 2), "rows than the limit of 10"),
        (text(1, 7), "columns than the limit of 6"),
        ("1," * 131_000, "columns than the limit of 6"),
        (text(8, 4), "limit of 30"),
        ("y\nA\n" + "é" * 21, "line 3 has more characters than the limit of 20"),
        ("y\n" + "a" * 140_000, "line 2 has more characters than the limit of 20"),
    ],
    ids=range(8),
)
def test_reading_names_the_limit(source, words):
    assert words in refusal(read_table, source, limits=LIMITS, kind=TooLarge)


@pytest.mark.parametrize(
    "edit",
    [
        AddRows(count=10**12),
        AddColumn(),
        SetCell(row=0, column="c0", value="1" * 21),
        SetCells(row=0, column="c0", text="1\n" * 11),
        SetCells(row=0, column="c2", text="1\t2"),
    ],
)
def test_edits_respect_the_limits(edit):
    assert "limit" in refusal(apply_edit, read_table(text(10, 3)), edit, LIMITS, kind=TooLarge)


def words(rows, columns, **flags):
    cells = read_as("category", Texts(pack([f"w{row % 9}" for row in range(rows)])), Style())
    return Table.of([Column(f"c{at}", cells, **flags) for at in range(columns)])


@pytest.mark.parametrize(
    ("edit", "limit"),
    [
        (SetCells(row=0, column="c0", text="a\tb\n" * 50_001), "100000 cells"),
        (SetCells(row=0, column="c0", text=("a" * 9_999 + "\n") * 500), "4 MB"),
        (SetColumn(column="c0", also=("c1", "c2"), kind="number"), "200000 cells"),
    ],
    ids=["cells", "text", "columns"],
)
def test_an_edit_that_would_hold_up_the_server_is_refused_with_the_limit(edit, limit):
    assert limit in refusal(make_edit, words(70_000, 3), edit).replace(",", "")


def test_large_typed_columns_keep_their_kind_so_that_edits_stay_quick():
    table, edits = make_edit(words(70_000, 3, open_kind=True), DeleteRows(rows=(0,)))
    assert table.rows == 69_999
    assert edits[0] == SetColumn(column="c0", also=("c1", "c2"), kind="category")


def test_deleting_scattered_rows_keeps_the_others_and_drops_unused_categories():
    table, _ = make_edit(words(900, 1), DeleteRows(rows=tuple(range(0, 900, 3))))
    cells = table.column("c0").cells
    kept = [f"w{row % 9}" for row in range(900) if row % 3]
    assert cells.texts.strings() == kept
    assert content(table)["c0"] == kept
    assert cells.categories == tuple(sorted(set(kept)))
