"""Names start private, however they come in."""

import pytest
from pydantic import TypeAdapter

from tests.table.helpers import TRAPS, content, in_use, press, read, said, xlsx, zipped
from wakagi.table.edits.apply import AddColumn, Edit, SetCell, SetCells, SetColumn, apply_edit, empty_table
from wakagi.table.edits.new import make_edit
from wakagi.table.rereading import keep_roles
from wakagi.table.storage import dump_table, load_table


def trap(name):
    return [line.split(",") for line in (TRAPS / name).read_text().splitlines()]


def beside(heading, values):
    return [["x", "y", heading], *([str(i * 3 % 7), "AB"[i % 2], value] for i, value in enumerate(values))]


def text_of(rows):
    return "\n".join(map("\t".join, rows))


def made(table, *edits):
    for edit in edits:
        table, _ = make_edit(table, edit)
    return table


def blank():
    return empty_table(["a", "b"], 0)


def typed(rows):
    table = empty_table([f"v{at}" for at in range(len(rows[0]))], 0)
    table = made(table, *(SetColumn(column=f"v{at}", name=name) for at, name in enumerate(rows[0])))
    for row, cells in enumerate(rows[1:]):
        for name, cell in zip(rows[0], cells, strict=True):
            table = made(table, SetCells(row=row, column=name, text=cell))
    return table


def private(table):
    return [at for at, column in enumerate(table.columns) if not column.use]


WAYS_IN = {
    "file": lambda rows: read(text_of(rows).encode("utf_16")),
    "paste": lambda rows: read(text_of(rows)),
    "workbook": lambda rows: read(xlsx(S=rows)),
    "typed": typed,
    "block on the names": lambda rows: made(blank(), SetCells(row=-1, column="a", text=text_of(rows))),
    "block in the first row": lambda rows: made(blank(), SetCells(row=0, column="a", text=text_of(rows))),
    "read again": lambda rows: keep_roles(read(text_of(rows)), read(text_of(rows), header_row=0)),
}
NAMES = ["Aki", "Ben", "Cleo", "Dev", "Emi", "Finn", "Gus", "Hana", "Ivy", "Jun"]
TABLES = {
    "repeated names": (trap("repeated_names.csv"), [0]),
    "three rows each": (trap("three_rows_each.csv"), [0]),
    "student number": (trap("student_number.csv"), [0]),
    "surnames": (beside("名前", ["佐藤", "鈴木", "佐藤", "高橋"] * 3), [2]),
    "name last": (beside("name", NAMES[:3] * 2), [2]),
    "plain heading": (beside("who", NAMES), [2]),
    "long text": (beside("why", ["because " * 40, "", "since " * 40, ""]), [2]),
    "species": (beside("species name", ["cat", "dog", "hen"] * 4), []),
    "yes or no": (beside("student", ["yes", "no", "no"] * 4), []),
}


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize("name", TABLES)
def test_every_way_in_has_the_same_private_columns(name, way):
    rows, expected = TABLES[name]
    assert private(WAYS_IN[way](rows)) == expected


@pytest.mark.parametrize(
    "heading",
    [
        *("NAME", "First name", "last_name", "FullName", "Surname", "Name (optional)", "Pupil's name"),
        *("1. What is your name?", "Name of student", "Class and name", "Username", "Student", "studentID"),
        *("Student No.", "E-mail", "Email Address", "Timestamp", "氏名", "お名前（フルネーム）", "生徒名"),
        *("名前を書いてください", "ふりがな", "学籍番号", "クラス・出席番号", "メールアドレス", "ﾀｲﾑｽﾀﾝﾌﾟ"),
    ],
)
def test_a_personal_heading_is_enough(heading):
    assert private(read(text_of(beside(heading, ["p", "q"] * 5)))) == [2]


@pytest.mark.parametrize(
    "heading",
    [
        *("species name", "class_name", "Name of school", "Number of students", "Students", "Favourite game"),
        *("Letters in your name", "Emails per day", "Student type", "pupil size", "tournament", "time"),
        *("生徒数", "品種名", "学校名", "名前の文字数", "メールの回数", "有名"),
    ],
)
def test_a_heading_that_only_resembles_one_is_not(heading):
    assert private(read(text_of(beside(heading, ["p", "q"] * 5)))) == []


def test_a_new_column_is_private_from_its_heading_alone():
    table = made(blank(), AddColumn(name="Name", at=0), SetColumn(column="b", name="氏名"))
    assert in_use(table) == ["a"]


def test_the_notice_outlives_typing_in_the_column():
    table = made(blank(), SetColumn(column="a", name="Name"), SetCells(row=0, column="Name", text="Aki"))
    assert in_use(press(table, "Use anyway")) == ["Name", "b"]


def test_a_column_that_the_user_put_in_use_stays_in_use():
    table = made(blank(), SetColumn(column="a", use=True), SetCells(row=0, column="a", text="\n".join(NAMES)))
    assert private(made(table, SetColumn(column="a", name="Name"))) == []


def test_the_users_choice_outlives_reading_again():
    text = text_of(trap("repeated_names.csv"))
    table = keep_roles(press(read(text), "Use anyway"), read(text, decimal=","))
    assert private(keep_roles(load_table(dump_table(table)), read(text))) == []


def test_numbers_made_categories_stay_in_use():
    table = read(text_of(beside("z", [str(i * i) for i in range(30)])))
    assert (
        private(made(table, SetColumn(column="z", kind="category"), SetCell(row=0, column="z", value=7)))
        == []
    )


def test_names_do_not_come_back_inside_columns_that_have_run_together():
    text = text_of(trap("three_rows_each.csv")[:4] + trap("three_rows_each.csv")[1:4])
    assert in_use(keep_roles(read(text), read(text, separator=";"))) == []


def test_the_decision_is_stored_and_an_edit_alone_means_what_it_always_did():
    rename = SetColumn(column="a", name="Name")
    assert private(apply_edit(blank(), rename)) == []
    table, edits = make_edit(replayed := blank(), rename)
    for edit in edits:
        replayed = apply_edit(replayed, TypeAdapter(Edit).validate_json(edit.model_dump_json()))
    assert dump_table(replayed) == dump_table(table)


def test_a_hidden_column_is_private_and_hidden_rows_are_offered():
    data = (TRAPS / "hidden.xlsx").read_bytes()
    table = read(data)
    assert in_use(table) == ["sleep", "attendance", "tired"]
    assert "column that is hidden" in said(table)
    assert table.rows == 10
    assert press(table, "Keep as data", data).rows == 12


def test_hidden_parts_are_found_in_a_table_away_from_the_corner():
    def hide(book):
        book["S"].column_dimensions.group("C", "D", hidden=True)
        book["S"].row_dimensions[4].hidden = True

    rows = [[], [None, "a", "b", "c", "d"], *([None, i * i, 1, 2, "pq"[i % 2]] for i in range(3))]
    table = read(xlsx(hide, S=rows))
    assert in_use(table) == ["a", "d"]
    assert content(table)["a"] == [0, 4]
    assert table.notices[0].message.values == {"rows": ["4"], "count": 1}


def test_hidden_parts_are_found_in_an_ods_sheet():
    def row(*cells, extra=""):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row {extra}>{''.join(map(cell.format, cells))}</table:table-row>"

    sheet = (
        '<table:table-column table:number-columns-repeated="2"/>'
        '<table:table-column table:visibility="collapse"/>'
        + row("a", "b", "c")
        + row(5, "p", 1, extra='table:number-rows-repeated="2"')
        + row(6, "p", 1, extra='table:visibility="filter"')
        + row(7, "q", 1)
    )
    other = '<table:table table:name="T"><table:table-column table:visibility="collapse"/></table:table>'
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:spreadsheet>{other}<table:table table:name="S">{sheet}</table:table>'
        "</office:spreadsheet>",
    }
    table = read(zipped(members))
    assert in_use(table) == ["a", "b"]
    assert content(table)["a"] == [5, 5, 7]
