import weakref

import pytest
from pydantic import TypeAdapter, ValidationError

from tests.table.helpers import content, in_use, one_column, read, refusal, said
from wakagi.table.edits.apply import (
    AddColumn,
    AddRows,
    DeleteColumn,
    DeleteRows,
    Edit,
    SetCell,
    SetCells,
    SetColumn,
    apply_edit,
    empty_table,
)
from wakagi.table.storage import dump_table

TABLE = read("Secret title\nid,x,y\nk1,10,Yes\nk2,absent,No\nk3,9.50,Yes\n")


def edited(*edits, table=TABLE):
    for edit in edits:
        table = apply_edit(table, edit)
    return table


def test_an_edit_shares_the_columns_it_does_not_touch():
    table = edited(
        SetCell(row=0, column="x", value="２,５"), SetColumn(column="y", name="z", use=False, kind="category")
    )
    assert content(table)["x"] == [2.5, None, 9.5]
    assert content(TABLE)["x"] == [10, None, 9.5]
    assert table.column("x").cells.text(0) == "２,５"
    assert table.column("z").cells is weakref.ref(TABLE.column("y").cells)()
    assert table.column("id").cells is TABLE.column("id").cells


def test_categories_follow_the_cells():
    assert content(edited(SetCell(row=1, column="y", value=" YES")))["y"] == ["Yes"] * 3
    cells = (
        edited(SetCell(row=1, column="y", value="Zed"), SetCell(row=0, column="y", value=None))
        .column("y")
        .cells
    )
    assert (cells.categories, cells.codes.tolist(), cells.blanks) == (("Yes", "Zed"), [-1, 1, 0], 1)


def test_a_typed_value_reads_as_its_column_would_read_it():
    x, y = TABLE.column("x").cells, TABLE.column("y").cells
    assert [x.parse(value) for value in ("−3", 2.5, "NA", None)] == [-3, 2.5, None, None]
    assert [y.parse(value) for value in ("yes", "new ", 2.0, "?")] == ["Yes", "new", "2", None]
    assert "not a number" in refusal(x.parse, "many")
    assert one_column("1,5", "2,5").column("x").cells.parse(1.234) == 1.234
    assert one_column("1cm", "2cm").column("x").cells.parse("3 cm") == 3


def test_a_word_in_a_number_column_says_how_to_change_the_kind():
    assert "change its kind" in refusal(edited, SetCell(row=0, column="x", value="many"))


def test_changing_a_kind_and_back_loses_nothing():
    table = edited(SetColumn(column="x", kind="category"), SetColumn(column="y", kind="number"))
    assert (content(table)["x"], content(table)["y"]) == (["10", "absent", "9.50"], [None] * 3)
    back = edited(SetColumn(column="x", kind="number"), SetColumn(column="y", kind="category"), table=table)
    assert dump_table(back) == dump_table(TABLE)


def test_categories_that_are_all_numbers_are_in_order_of_value():
    table = edited(SetColumn(column="x", kind="category"), DeleteRows(rows=[1]))
    assert table.column("x").cells.categories == ("9.50", "10")


def test_row_ids_are_stable_and_never_reused():
    table = edited(DeleteRows(rows=[2, 0, 2]), AddRows(at=0, count=2), DeleteRows(rows=[1]), AddRows())
    assert table.row_ids.tolist() == [3, 1, 5]
    assert content(table)["y"] == [None, "No", None]
    assert edited(DeleteRows(rows=[0, 1, 2]), AddRows()).rows == 1


def test_columns_come_and_go():
    table = edited(AddColumn(), AddColumn(name=" new ", at=0), DeleteColumn(column="x"), AddColumn())
    assert list(content(table)) == ["new", "id", "y", "X4", "X5"]


def test_an_empty_column_follows_what_is_typed_until_its_kind_is_set():
    table = edited(SetCell(row=0, column="a", value="1"), table=empty_table(["a", "b"], 3))
    assert table.column("a").kind == "number"
    worded = edited(SetCell(row=1, column="a", value="red"), table=table)
    assert content(worded)["a"] == ["1", "red", None]
    assert edited(DeleteRows(rows=[1]), table=worded).column("a").kind == "number"
    fixed = edited(SetColumn(column="a", kind="number"), table=table)
    assert "not a number" in refusal(edited, SetCell(row=1, column="a", value="red"), table=fixed)


def test_a_pasted_block_grows_the_table():
    table = edited(SetCells(row=2, column="y", text='no\t1\r\n"a\nb"\t2\r\n'))
    assert content(table)["y"] == ["Yes", "No", "No", "a\nb"]
    assert content(table)["X4"] == [None, None, 1, 2]


def test_a_block_past_the_end_adds_the_blank_rows_before_it():
    table = edited(SetCells(row=2, column="b", text="7"), table=empty_table(["a", "b"], 0))
    assert content(table) == {"a": [None] * 3, "b": [None, None, 7]}


def test_a_pasted_column_keeps_its_blank_lines():
    assert content(edited(SetCells(row=0, column="x", text="1\n\n3\n")))["x"] == [1, None, 3]


def test_a_block_pasted_on_the_header_names_the_columns():
    table = edited(
        SetCells(row=-1, column="a", text="b\ta\ta\n1\tP\tu\n2\tQ\tv"), table=empty_table(["a", "b"], 1)
    )
    assert content(table) == {"b": [1, 2], "a": ["P", "Q"], "a (2)": ["u", "v"]}


@pytest.mark.parametrize(
    "edit",
    [
        SetCell(row=3, column="x", value=1),
        SetCell(row=-1, column="x", value=1),
        SetCell(row=0, column="nothing", value=1),
        SetCells(row=10**30, column="x", text="1"),
        SetCells(row=-2, column="x", text="1"),
        SetColumn(column="x", name="y"),
        SetColumn(column="x", name=" "),
        AddRows(at=4),
        DeleteRows(rows=[0, 3]),
        AddColumn(at=9),
        AddColumn(name="x"),
    ],
)
def test_impossible_edits_are_refused(edit):
    assert refusal(edited, edit)


def test_the_last_column_cannot_be_deleted():
    assert "at least one" in refusal(edited, DeleteColumn(column="a"), table=empty_table(["a"], 1))


def test_edits_survive_json():
    adapter = TypeAdapter(Edit)
    for edit in (
        SetCell(row=0, column="x", value="007"),
        SetCell(row=0, column="x", value=0.1),
        DeleteRows(rows=[1]),
    ):
        assert adapter.validate_json(edit.model_dump_json()) == edit
    with pytest.raises(ValidationError):
        SetCell(row=0, column="x", value=float("inf"))


def test_notices_stay_true():
    assert [n.columns for n in edited(SetColumn(column="x", name="z")).notices] == [(), ("z",), ("id",)]
    for edit in (SetCell(row=1, column="x", value=1), DeleteRows(rows=[1]), DeleteColumn(column="x")):
        assert "absent" not in said(edited(edit))
    assert "Not in use" not in said(
        edited(SetColumn(column="id", use=True), SetColumn(column="id", use=False))
    )


def test_a_copy_has_no_trace_of_what_was_left_out():
    copy = TABLE.in_use([2, 0])
    assert (content(copy), copy.row_ids.tolist()) == ({"x": [9.5, 10], "y": ["Yes", "Yes"]}, [0, 1])
    assert not any(trace in dump_table(copy) for trace in (b"Secret", b"k1", b'"id"', b"absent", b'"No"'))
    whole = TABLE.in_use()
    assert (in_use(whole), whole.notices, whole.reading) == (["x", "y"], (), None)
    assert whole.column("x").cells is TABLE.column("x").cells
