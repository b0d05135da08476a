"""Many trees, as a student uses it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.measuring import clipped_text, small_text
from tests.browser.test_grow import growing


def many_trees(tab, query):
    tab.go(tab.page.url.split("?")[0] + "/forest?" + query)("#job").wait_for(state="detached")
    return tab.settle()


def change(tab, field, value):
    tab(field).fill(value)
    tab.keys("Enter")("#job").wait_for(state="detached")
    return tab.settle()


def test_boosting_is_stepped_played_and_paused(new_tab):
    tab = many_trees(new_tab().sample("cars"), "trees=8").click("#method-boosting")
    tab.shows("The prediction before any tree").press("Next tree").shows("What 1 tree predicts")
    tab("#axis-x").select_option("acceleration")
    tab.shows("acceleration <", "#many-tree").shows("Tree 2 of 8")
    tab.press("Play").press("Pause")
    expect(tab("#play")).to_have_count(0)
    tab("#many-slider").fill("5")
    tab.shows("Tree 5 of 8").press("Play").shows("Tree 8 of 8").shows("Play again")


def test_a_job_gives_way_to_the_next_and_can_be_cancelled(new_tab):
    tab = new_tab().sample("wine")
    tab.go(tab.page.url.split("?")[0] + "/forest?method=boosting&trees=500&depth=6")
    tab("progress").wait_for()
    tab("#plan-depth").fill("5")
    with tab.page.expect_request(re.compile("depth=5.*work=1")):
        tab.page.keyboard.press("Enter")
    tab.press("Cancel").shows("You stopped the calculation.")
    change(tab, "#plan-trees", "3").shows("Tree 1 of 3")


@pytest.mark.parametrize("width", [1024, 360])
def test_boosting_can_be_read_with_long_japanese_questions(new_tab, width):
    tab = many_trees(growing(new_tab(locale="ja", width=width), "forms_ja.csv"), "method=boosting&trees=5")
    for view in ("rounds", "sum", "size"):
        page = tab.view(view).page
        assert clipped_text(page) == [], view
        assert width < 1024 or small_text(page) == {}, view


def test_a_tree_of_the_gallery_opens_in_the_workbench(tab):
    question = many_trees(tab.sample("wine"), "view=gallery&trees=3")(".thumb .caption").nth(2).inner_text()
    tab.follow(".thumb >> nth=2").shows("Wine, tree 3").shows(question, '[data-node="r"]')
    tab.shows("178 of 178 correct")
