"""Evaluate, Present and the cards in a room that requires labels and hides a test set."""

import re

import pytest

from tests.api import Room
from tests.pages import HTMX, holding, text_of
from tests.web.cards.test_worksheet import ANIMALS, faces

FEATHERS = {"column": "feathers", "groups": [["no"], ["yes"]]}


@pytest.fixture
def room(api):
    return Room(api.open(sample="animals"), must_label=True, sealed_share=0.3)


@pytest.fixture
def student(room):
    return room.join("1").do("split", node="r", split=FEATHERS)


@pytest.fixture
def look(student, new_browser):
    browser = holding(new_browser(), student.key)
    return lambda place: browser.get(f"/s/{student.id}/{place}", headers=HTMX)


def label(student, bare, feathered):
    return student.do("label", node="r-0", **{"class": bare}).do("label", node="r-1", **{"class": feathered})


def hidden_animals(student):
    names = {row[0] for row in student.get("/rows", limit=100)["rows"]}
    return [animal for animal in ANIMALS if animal[0] not in names]


def matrix(page):
    return [int(count) for count in re.findall(r"<td[^>]*>(?:<a[^>]*><b>)?(\d+)", page.text)[:4]]


@pytest.mark.parametrize("view", ["score", "trace", "regions", "size", "versus"])
def test_evaluate_waits_for_every_label(student, look, view):
    student.do("label", node="r-0", **{"class": "no"})
    page = look(f"evaluate?view={view}")
    assert "1 leaf has no label yet" in text_of(page)
    assert "?label=1&amp;node=r-1" in page.text
    assert not re.search(r"\d+ of \d+|correct|Prediction", text_of(page))
    label(student, "no", "yes")
    assert "no label yet" not in text_of(look(f"evaluate?view={view}"))


def test_present_neither_names_nor_colours_nor_scores_a_leaf_without_a_label(student, look):
    page = look("present")
    assert re.findall(r'class="node (leaf[^"]*)"', page.text) == ["leaf unlabelled"] * 2
    assert "2 leaves · 2 still to label" in text_of(page)
    before = look("present?map=1").text.count("<path")
    label(student, "no", "yes")
    assert look("present?map=1").text.count("<path") == before + 2
    assert "correct" in text_of(look("present"))
    assert "still to label" not in text_of(look("present?splits=0"))


def test_a_revealed_test_set_gives_the_matrix_and_groups_of_the_tree_that_was_scored(room, student, look):
    hidden = hidden_animals(label(student, "no", "yes"))
    assert "teacher’s test set" not in text_of(look("evaluate?on=hidden"))
    room.do("open_sealed")
    label(student, "yes", "no")
    page = look("evaluate?by=kind")
    pairs = [(animal[-1], animal[4]) for animal in hidden]
    assert matrix(page) == [pairs.count((flies, said)) for flies in ("no", "yes") for said in ("no", "yes")]
    right = sum(flies == said for flies, said in pairs)
    assert re.search(rf"as it was, on the teacher’s test set \S+ {right} of {len(hidden)} ", text_of(page))
    assert re.search(rf"bird {sum(animal[1] == 'bird' for animal in hidden)} rows? ", text_of(page))
    assert sum(matrix(look("evaluate?on=train"))) == 48 - len(hidden)


def test_no_view_names_a_hidden_row(room, student, look):
    hidden = hidden_animals(label(student, "no", "yes"))
    room.do("open_sealed")
    cells = [f"evaluate?on=hidden&actual={at // 2}&predicted={at % 2}&by=animal" for at in range(4)]
    seen = " ".join(text_of(look(place)) for place in (*cells, "evaluate?view=trace&row=48"))
    shown = {row[0] for row in student.get("/rows", limit=100)["rows"]}
    names = [name for name, *_ in hidden if not any(name in other for other in shown)]
    assert [name for name in names if re.search(rf"\b{name}\b", seen)] == []


def test_the_rooms_cards_are_the_students_rows_and_its_hidden_ones(room, student, new_browser):
    page = holding(new_browser(), room.key).get(f"/r/{room.id}/cards?answers=none&test=yes")
    cards = [card.partition(" kind ")[0] for card in faces(page)]
    hidden = [animal[0] for animal in hidden_animals(student)]
    names = [row[0] for row in student.get("/rows", limit=100)["rows"]] + hidden
    assert cards == [f"{number} {name}" for number, name in enumerate(names, 1)]
    assert len(faces(page, "cards-test")) == len(hidden)


def test_a_room_with_no_test_rows_gets_no_test_deck(api, new_browser):
    room = Room(api.open(sample="animals"))
    assert "Test cards: 0." in text_of(holding(new_browser(), room.key).get(f"/r/{room.id}/cards"))


def test_a_view_that_the_room_refuses_is_not_offered(room, look):
    assert 'id="view-versus"' in look("evaluate").text
    room.do("configure", settings={"may_grow": False})
    assert 'id="view-versus"' not in look("evaluate").text


def test_a_trace_follows_the_label_and_says_that_most_rows_disagree(student, look):
    rows = label(student, "yes", "yes").get("/rows", limit=100)["rows"]
    bare = next(number for number, row in enumerate(rows, 1) if row[4] == "no")
    text = text_of(look(f"evaluate?view=trace&row={bare}"))
    assert "Prediction: can fly" in text
    assert "is “cannot fly”, but the leaf was labelled “can fly” by hand" in text


def test_a_cost_that_labels_overrule_says_so(student, look):
    label(student, "no", "yes").configure(costs={"yes": 9})
    assert "Costs do not change a leaf that was labelled by hand" in text_of(look("evaluate"))


def test_a_student_who_must_label_gets_cards_but_no_answer_key(look):
    assert "Answer key" not in text_of(look("worksheet"))
    assert look("worksheet?view=key").status_code == 403
