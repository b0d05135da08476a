import pytest

from tests.table.helpers import refusal
from wakagi.messages import TooLarge
from wakagi.table.edits import AddColumn, AddRows, SetCell, SetCells, apply_edit
from wakagi.table.limits import Limits
from wakagi.table.reading import read_table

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
        ("x,y\n1,A\n2," + "é" * 21, "line 3 has more characters than the limit of 20"),
        ("x,y\n1," + "a" * 140_000, "line 2 has more characters than the limit of 20"),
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
