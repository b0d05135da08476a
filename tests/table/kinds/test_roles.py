"""A column's role, and what becomes of it in a copy and in a new reading."""

from tests.table.helpers import press, read, xlsx
from wakagi.table.edits.apply import DeleteColumn, SetColumn, apply_edit
from wakagi.table.rereading import keep_roles
from wakagi.table.storage import dump_table, load_table

TEXT = "Name,Email,club,sleep,tired\nAki,a@x,go,5,yes\nBen,b@x,art,8,no\nCleo,c@x,go,7,no\n"
BOOK = xlsx(
    A=[["health", "sleep", "tired"], ["ok", 5, "yes"], ["ill", 8, "no"]],
    B=[["height", "health", "team", "wins"], [150, "ok", "p", 1], [160, "ill", "q", 3]],
    C=[["p", "q"], [1, "a"], [5, "b"]],
)


def roles(table):
    return [column.role for column in table.columns]


def with_roles():
    return apply_edit(press(read(TEXT), "Use as row name"), SetColumn(column="club", role="group"))


def test_a_name_is_offered_as_row_name_and_an_address_is_not():
    assert roles(with_roles()) == ["row_name", "private", "group", "variable", "variable"]


def test_a_copy_lacks_only_the_private_columns():
    assert roles(with_roles().in_use()) == ["row_name", "group", "variable", "variable"]


def test_roles_outlive_storage_and_reading_again():
    assert roles(keep_roles(load_table(dump_table(with_roles())), read(TEXT, decimal=","))) == roles(
        with_roles()
    )


def test_another_sheet_hides_only_the_column_of_the_same_name():
    hidden = apply_edit(read(BOOK), SetColumn(column="health", role="private"))
    assert roles(keep_roles(hidden, read(BOOK, sheet="B"))) == ["variable", "private", "variable", "variable"]


def test_a_deleted_column_is_private_on_coming_back_from_another_sheet():
    away = keep_roles(apply_edit(read(BOOK), DeleteColumn(column="health")), read(BOOK, sheet="C"))
    assert roles(keep_roles(load_table(dump_table(away)), read(BOOK))) == ["private", "variable", "variable"]


TICKS = "Name,apps,y\n" + 'Aki,"a, b",p\nBen,b,q\nCleo,a,q\n' * 2


def test_ticks_that_are_joined_again_stay_in_use():
    assert roles(keep_roles(read(TICKS), read(TICKS, keep_ticks=True))) == ["private", "variable", "variable"]


def test_a_private_option_does_not_come_back_inside_its_question():
    hidden = apply_edit(read(TICKS), SetColumn(column="apps: a", role="private"))
    assert roles(keep_roles(hidden, read(TICKS, keep_ticks=True))) == ["private", "private", "variable"]
