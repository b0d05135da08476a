"""The cards, the worksheet and its key."""

import csv
import html
import re

import pytest

from tests.api import SAMPLES, Room
from tests.pages import holding, text_of
from wakagi.export.cards import deal
from wakagi.session.apply import Source, start
from wakagi.session.sources.samples import sample_source
from wakagi.table.limits import Limits
from wakagi.table.reading import read_table

VIEWS = ("cards", "questions", "key")
RARE = "x,z,y\n" + "\n".join(f"{row * 37 % 200 / 2},{row % 7},{'AB'[row % 40 == 3]}" for row in range(200))
ANIMALS = list(csv.reader((SAMPLES / "animals.csv").read_text().splitlines()))[1:]
FLIGHT = {"yes": "can fly", "no": "cannot fly"}


@pytest.fixture
def get(new_browser):
    return lambda session, **options: holding(new_browser(), session.key).get(
        f"/s/{session.id}/worksheet", params=options
    )


def faces(page, kind="cards-fronts"):
    """The text of each card on the sheets of this kind."""
    sheets = "".join(re.findall(rf'<ul class="[^"]*{kind}.*?</ul>', page.text, re.S))
    cards = re.findall("<li>(.*?)</li>", sheets, re.S)
    return [" ".join(html.unescape(re.sub("<[^>]*>", " ", card)).split()) for card in cards]


def test_every_row_has_a_card_with_its_name_and_every_variable(api, get):
    card = "{} {} kind {} length (cm) {} legs {} feathers {} lays eggs {} flight ?"
    wanted = [card.format(number, *row) for number, row in enumerate(ANIMALS, 1)]
    assert sorted(faces(get(api.open(sample="animals")))) == sorted(wanted)


def test_each_back_has_its_own_cards_answer(api, get):
    wanted = [f"{number} {row[0]} flight {FLIGHT[row[-1]]}" for number, row in enumerate(ANIMALS, 1)]
    assert sorted(faces(get(api.open(sample="animals")), "cards-backs")) == sorted(wanted)


@pytest.mark.parametrize(("answers", "shown"), [("none", 0), ("front", 36), ("back", 48)])
def test_answers_are_printed_only_where_they_are_asked_for(api, get, answers, shown):
    assert len(re.findall("can(?:not)? fly", get(api.open(sample="animals"), answers=answers).text)) == shown


@pytest.mark.parametrize("share", [0, 0.4])
def test_the_test_deck_is_the_test_rows_of_the_screen(api, get, share):
    session = api.open(sample="animals").configure(test_share=share, seed=5)
    deck = [int(card.split()[0]) for card in faces(get(session, answers="none"), "cards-test")]
    is_test = session.configure(test_share=share or 0.25).get("/rows")["test"]
    assert deck == [row + 1 for row in range(48) if is_test[row]]


@pytest.mark.parametrize(("options", "given"), [({}, False), ({"thresholds": "given"}, True)])
def test_thresholds_are_blank_unless_they_are_asked_for(api, get, options, given):
    assert ("2.45" in text_of(get(api.open(sample="iris"), view="questions", test="no", **options))) == given


@pytest.mark.parametrize("figure", ["0.940", "0.247", "0.152", "14 of 14"])
def test_only_the_key_has_the_textbooks_figures(api, get, figure):
    tennis = api.open(sample="play_tennis").configure(criterion="entropy", categories="multiway")
    assert [figure in text_of(get(tennis, view=view)) for view in VIEWS] == [False, False, True]


@pytest.mark.parametrize("rows", ["all", "few"])
def test_the_key_labels_piles_by_their_costs(api, get, rows):
    session = api.open(text="x,y\n" + "a,No\n" * 3 + "a,Yes\n" + "b,No\n" * 6)
    session.do("set_detail", detail="beginner").configure(costs={"Yes": 5})
    # Missing the one “Yes” in pile a costs 5, and three false alarms cost 3.
    assert "x? a 3 1 Yes 3 3 b 6 No 0" in text_of(get(session, view="key", rows=rows))


def test_the_key_shows_the_teachers_own_tree_and_labels(api, get):
    session = api.open(sample="animals").do("split", node="r").do("label", node="r-1", **{"class": "no"})
    wrong = re.findall(
        r'<th scope="row">\d+ ([^<]*)</th>.*?<td>(<b>)?[^<]*(?:</b>)?</td></tr>',
        get(session, view="key").text,
    )
    assert {name for name, marked in wrong if marked} == {row[0] for row in ANIMALS if row[-1] == "yes"}


def test_the_key_never_shows_a_tree_that_grew_from_test_cards(api, get):
    session = api.open(sample="animals")
    fresh = text_of(get(session, view="key", test="yes"))
    assert text_of(get(session.do("grow"), view="key", test="yes")) == fresh


@pytest.mark.parametrize("view", VIEWS)
def test_not_even_the_owner_prints_a_private_column(api, get, view):
    session = api.open(sample="animals").do("set_column", column="animal", role="private")
    session.do("set_column", column="legs", role="private")
    assert re.findall("penguin|legs", text_of(get(session, view=view))) == []


def test_a_rooms_hidden_test_rows_get_no_cards(api, get):
    student = Room(api.open(sample="animals"), sealed_share=0.25).join("1")
    named = {re.match(r"\d+ (.*) kind", card)[1] for card in faces(get(student))}
    assert named == {row[0] for row in student.get("/rows")["rows"]}
    assert len(named) == 36


def test_too_large_a_table_gets_a_selection_and_is_told_the_limit(api, get):
    titanic = api.open(sample="titanic")
    assert len(faces(page := get(titanic))) == 28
    assert "up to 360 rows and 16 variables" in text_of(page)
    assert get(titanic, rows="all").status_code == 413


@pytest.mark.parametrize("name", ["titanic", "iris", "penguins", "wine", "cars", "moons", "rare"])
def test_a_hand_holds_every_class_and_the_tables_best_question_helps(name):
    bench = start(Source.of(read_table(RARE)) if name == "rare" else sample_source(name), Limits()).bench
    deck = deal(bench, is_whole=False, sets_aside=False)
    cards = bench.but(deck.state, deck.table)
    root = cards.tree.root
    split = cards.search(root).best.split
    assert (root.rows, cards.problem.classes) == (20, bench.problem.classes)
    assert split.column == bench.search(bench.tree.root).best.split.column
    assert sum(child.loss for child in cards.evaluate(root, split).node.children) < root.loss
    assert deal(bench, is_whole=False, sets_aside=False).state == deck.state


@pytest.mark.parametrize("rows", ["all", "few"])
def test_every_page_survives_rare_classes_many_classes_and_stopping_rules(api, get, rows):
    many = "x,y\n" + "\n".join(f"{row / 2},c{row % 30}" for row in range(90))
    iris = api.open(sample="iris").configure(min_rows_leaf=10, test_share=0.2).do("grow")
    for session in (api.open(text=RARE), api.open(text=many), iris, api.open(sample="xor")):
        assert [get(session, view=view, rows=rows).status_code for view in VIEWS] == [200] * 3
