import pytest

from tests.table.helpers import content, read, refusal, xlsx
from wakagi.table.edits.apply import AddRows, DeleteRows, SetCell, apply_edit, empty_table
from wakagi.table.storage import dump_table, load_table

TEXT = "題\nid;x;y\nk1;1,5cm;Yes\nk2;欠測;yes\nk3;2,5cm;\nk4;3,5cm;No\nTotal;7,5cm;\n"


@pytest.mark.parametrize(
    "table",
    [
        read(TEXT.encode()),
        apply_edit(read(TEXT), DeleteRows(rows=[3])),
        read(xlsx(A=[["x"], [1]], B=[])),
        empty_table(["a", "b"], 2),
        empty_table(["a"], 0),
        empty_table([], 0),
    ],
)
def test_a_table_comes_back_the_same_and_edits_the_same(table):
    loaded = load_table(dump_table(table))
    assert (content(loaded), loaded.notices, loaded.reading) == (content(table), table.notices, table.reading)
    for column in table.columns:
        for edit in (AddRows(at=0), SetCell(row=0, column=column.name, value="1.234")):
            table, loaded = apply_edit(table, edit), apply_edit(loaded, edit)
    assert dump_table(loaded) == dump_table(table)


def test_the_same_source_gives_the_same_bytes():
    assert dump_table(read(TEXT)) == dump_table(read(TEXT))


def test_another_version_is_refused():
    assert "format" in refusal(load_table, dump_table(read(TEXT)).replace(b"table 1", b"table 2"))
