"""Labelling a leaf on Grow, and what the drawings say of labels and costs."""

import html
import json
import re

import pytest

from tests.api import Room
from tests.pages import HTMX, act, holding, open_sample, paste, tables_of, text_of
from tests.web.api.test_labels import CUT, TABLE
from tests.web.grow.test_grow_page import selected


@pytest.fixture
def browser(new_browser):
    return new_browser()


@pytest.fixture
def path(browser):
    path = paste(browser, TABLE.decode())
    act(browser, path, "split", node="r", split=CUT)
    return path


def press(browser, path, page, button):
    command = html.unescape(re.search(f'id="{button}"[^>]* value="([^"]*)"', page.text)[1])
    return browser.post(path, data={"command": command}, headers=HTMX)


def titles(page):
    return re.findall(r'<text class="title"[^>]*>([^<]*)', page.text)[1:]


def test_a_label_shows_its_mistakes_and_the_majority_is_one_click_away(browser, path):
    page = act(browser, path, "label", node="r-0", **{"class": "ill"})
    assert "This leaf is labelled “ill”. This prediction is wrong for 3 of 4 rows." in text_of(page)
    assert ">labelled, not the majority<" in page.text
    page = press(browser, path, page, "label-majority")
    assert "This leaf is labelled “well”. This prediction is wrong for 1 of 4 rows." in text_of(page)
    assert "labelled" not in text_of(press(browser, path, page, "label-remove"))


def test_a_cost_typed_in_a_form_relabels_a_leaf_and_the_tree_says_why(browser):
    path = paste(browser, TABLE.decode().replace("ill", "St. Ives"))
    act(browser, path, "split", node="r", split=CUT)
    form = {"command": json.dumps({"type": "configure", "settings": {}}), "settings.costs.St. Ives": "3.5"}
    page = browser.post(path + "?node=r", data=form, headers=HTMX)
    assert titles(page) == ["St. Ives", "St. Ives"]
    assert page.text.count(">by cost, not the majority<") == 1


def test_present_and_its_map_follow_a_label(browser, path):
    act(browser, path, "label", node="r-0", **{"class": "ill"})
    assert titles(browser.get(path + "/present")) == ["ill", "ill"]
    assert [line[-1] for line in tables_of(browser.get(path + "/present?map=1"))[0][1:]] == ["ill", "ill"]


def test_the_working_of_an_applied_split_follows_its_leaves_labels(browser, path):
    act(browser, path, "label", node="r-0", **{"class": "ill"})
    act(browser, path, "set_detail", detail="beginner")
    assert "Predict “ill”: 3 wrong" in text_of(browser.get(path + "?node=r"))


def test_neither_a_viewer_nor_a_number_target_is_offered_labels(browser, new_browser, path):
    assert 'id="label-' not in new_browser().get(path + "?node=r-0&label=1").text
    assert 'id="label-' not in browser.get(open_sample(browser, "cars") + "?label=1").text


@pytest.fixture
def in_room(api, browser):
    student = Room(api.open(TABLE), must_label=True).join("1")
    holding(browser, student.key)
    return f"/s/{student.id}"


def test_where_labels_are_required_grow_gives_no_prediction_and_no_score(browser, in_room):
    act(browser, in_room, "set_detail", detail="beginner")
    assert titles(browser.get(in_room)) == ["?", "?"]
    assert "Predict “" not in text_of(browser.get(in_room))
    page = act(browser, in_room, "split", node="r", split=CUT)
    assert titles(page) == ["?", "?"]
    assert "2 leaves · 2 still to label" in text_of(page)


def test_where_labels_are_required_grow_leads_from_leaf_to_leaf(browser, in_room):
    page = act(browser, in_room, "split", node="r", split=CUT)
    assert "What should this leaf predict?" in page.text
    page = press(browser, in_room, page, "label-majority")
    assert selected(browser.get(in_room)) == "r-1"
    page = browser.get(in_room + html.unescape(re.search('id="label-next"[^>]* href="([^"]*)', page.text)[1]))
    assert "6 of 7 correct" in text_of(press(browser, in_room, page, "label-majority"))


def test_where_labels_are_required_a_leaf_can_still_be_split(browser, in_room):
    act(browser, in_room, "split", node="r", split=CUT)
    assert "Apply this split" in browser.get(in_room + "?label=0&node=r-0").text
