import pytest

from tests.pages import text_of
from wakagi.export.cards import deal_cards
from wakagi.session.apply import Source, start
from wakagi.session.sources.samples import sample_source
from wakagi.table.limits import Limits
from wakagi.table.reading import read_table


def test_the_worksheets_key_is_worked_on_its_own_cards(api, new_browser):
    tennis = api.open(sample="play_tennis").configure(criterion="entropy", categories="multiway")
    sheet, key = text_of(new_browser().get(f"/s/{tennis.id}/worksheet")).split("answer key")
    assert [figure in key and figure not in sheet for figure in ("0.940", "0.247", "0.152", "14 of 14")] == [
        True
    ] * 4
    for sample in ("wine", "cars", "titanic"):
        page = new_browser().get(f"/s/{api.open(sample=sample).id}/worksheet").text
        assert 15 <= page.count("<li><small>") <= 20


RARE = "x,z,y\n" + "\n".join(f"{row * 37 % 200 / 2},{row % 7},{'AB'[row % 40 == 3]}" for row in range(200))


@pytest.mark.parametrize("name", ["titanic", "iris", "penguins", "wine", "cars", "moons", "rare"])
def test_the_cards_hold_every_class_and_the_tables_best_question_helps(name):
    bench = start(Source.of(read_table(RARE)) if name == "rare" else sample_source(name), Limits()).bench
    cards = deal_cards(bench)
    root = cards.tree.root
    split = cards.search(root).best.split
    assert (root.rows, cards.problem.classes) == (20, bench.problem.classes)
    assert split.column == bench.search(bench.tree.root).best.split.column
    assert sum(child.loss for child in cards.evaluate(root, split).node.children) < root.loss
    assert deal_cards(bench).state == cards.state


def test_a_worksheet_survives_rare_classes_many_classes_and_stopping_rules(api, new_browser):
    many = "x,y\n" + "\n".join(f"{row / 2},c{row % 30}" for row in range(90))
    iris = api.open(sample="iris").configure(min_rows_leaf=10, test_share=0.2).do("grow")
    for session in (api.open(text=RARE), api.open(text=many), iris, api.open(sample="xor")):
        assert new_browser().get(f"/s/{session.id}/worksheet").status_code == 200
