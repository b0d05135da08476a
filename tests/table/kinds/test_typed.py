"""A table typed from nothing: its kinds, its target, and the replay of its edits."""

import pytest
from pydantic import TypeAdapter

from wakagi.session.apply import Source, apply, start
from wakagi.table.edits.apply import AddColumn, Edit, SetCell, SetCells, apply_edit, empty_table
from wakagi.table.edits.new import make_edit
from wakagi.table.limits import Limits
from wakagi.table.storage import dump_table

TEXTS = {
    "date": "2027-01-20\n2027-01-21",
    "time": "6:45\n7:00",
    "ordered": "often\nnever\nsometimes",
    "number": "1 hour\n2 hours\n1 hour\n3 hours",
}


@pytest.mark.parametrize("kind", TEXTS)
def test_a_typed_column_is_recognised_and_replays_the_same(kind):
    table = replayed = empty_table(["a"], 0)
    for row, text in enumerate(TEXTS[kind].split("\n")):
        table, edits = make_edit(table, SetCells(row=row, column="a", text=text))
        for edit in edits:
            replayed = apply_edit(replayed, TypeAdapter(Edit).validate_json(edit.model_dump_json()))
    assert table.column("a").kind == kind
    assert dump_table(replayed) == dump_table(table)


@pytest.mark.parametrize("text", TEXTS.values())
def test_an_edit_stored_before_these_kinds_still_gives_categories(text):
    assert (
        apply_edit(empty_table(["a"], 0), SetCells(row=0, column="a", text=text)).column("a").kind
        == "category"
    )


def test_adding_a_column_does_not_move_the_target():
    bench = start(Source.of(empty_table(["a", "b"], 0)), Limits(), typed=True).bench
    for command in (
        SetCells(row=0, column="a", text="1\tyes\n2\tno"),
        AddColumn(name="c"),
        SetCell(row=0, column="c", value=5),
    ):
        bench = apply(bench, command).bench
    assert bench.state.target == "b"
