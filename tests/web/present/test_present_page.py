"""What Present shows, and to whom."""

import re

import pytest

from tests.api import Room
from tests.pages import HTMX, holding, text_of


def nodes_of(response):
    return set(re.findall(r'data-node="([\w-]+)"', response.text))


@pytest.fixture
def cars(api):
    """The right branch is split before the left."""
    session = api.open(sample="cars")
    for node, threshold in (("r", 200), ("r-1", 300), ("r-0", 100)):
        session.do("split", node=node, split={"column": "displacement", "threshold": threshold})
    return session


@pytest.mark.parametrize(
    ("splits", "nodes"),
    [
        (0, "r"),
        (1, "r r-0 r-1"),
        (2, "r r-0 r-1 r-1-0 r-1-1"),
        (3, "r r-0 r-1 r-1-0 r-1-1 r-0-0 r-0-1"),
        (99, "r r-0 r-1 r-1-0 r-1-1 r-0-0 r-0-1"),
    ],
)
def test_splits_are_replayed_in_the_order_that_they_were_made(cars, new_browser, splits, nodes):
    assert nodes_of(new_browser("viewer").get(f"/s/{cars.id}/present?splits={splits}")) == set(nodes.split())


def test_a_replay_changes_nothing(cars, new_browser):
    before = cars.get()
    holding(new_browser("owner"), cars.key).get(f"/s/{cars.id}/present?splits=1")
    assert cars.get() == before


@pytest.mark.parametrize("is_owner", [True, False])
def test_only_the_owner_is_offered_the_split(cars, new_browser, is_owner):
    browser = holding(new_browser("owner"), cars.key) if is_owner else new_browser("viewer")
    assert ("Apply this split" in text_of(browser.get(f"/s/{cars.id}/present?node=r-0-0"))) == is_owner


@pytest.mark.parametrize("query", ["node=gone", "node=r&column=gone", "node=r&play=1", "map=1&x=gone&y=gone"])
def test_an_address_that_names_nothing_still_opens(cars, new_browser, query):
    assert new_browser("viewer").get(f"/s/{cars.id}/present?{query}").status_code == 200


@pytest.mark.parametrize("hidden", [True, False])
def test_best_gains_that_a_room_hides_stay_hidden(api, new_browser, hidden):
    student = Room(api.open(sample="iris"), hide_gains=hidden).join("1")
    response = holding(new_browser("student"), student.key).get(f"/s/{student.id}/present?node=r")
    assert ("0.333" not in response.text) == hidden


@pytest.mark.parametrize("hidden", [True, False])
def test_the_gain_of_a_split_stays_hidden_too(api, new_browser, hidden):
    student = Room(api.open(sample="iris"), hide_gains=hidden).join("1")
    student.do("split", node="r", split={"column": "petal_length_cm", "threshold": 2.45})
    response = holding(new_browser("student"), student.key).get(f"/s/{student.id}/present?numbers=1")
    assert ("0.333" not in response.text) == hidden


def test_a_pause_covers_it(api, new_browser):
    room = Room(api.open(sample="iris"))
    student = room.join("1")
    room.do("pause")
    browser = holding(new_browser("student", **HTMX), student.key)
    assert 'id="paused"' in browser.get(f"/s/{student.id}/present").text


@pytest.mark.parametrize(
    ("blanks", "answers"), [("A", ["Yes or blank", "No"]), ("B", ["Yes", "No or blank"])]
)
def test_a_branch_says_that_it_takes_the_blanks(api, blanks, answers):
    tree = api.open(f"x,y\n1,A\n2,A\n3,B\n4,B\n,{blanks}\n".encode()).do("split", node="r")
    page = api.client.get(f"/s/{tree.id}/present")
    assert re.findall(r">((?:Yes|No)(?: or blank)?)</text>", page.text) == answers
