"""A page that has been morphed click after click must equal the same page loaded afresh."""

import csv
import io
import random

import pytest
from playwright.sync_api import expect

from tests.cases import usually

# Less what the scripts themselves put on the page.
OUTLINE = """() => {
  const ours = /^(data-js|data-htmx|data-drawn-for|style$|open$|tabindex$)/;
  const outline = (node) => node.nodeType !== Node.ELEMENT_NODE ? node.data : [
    node.nodeName,
    node.getAttributeNames().filter((name) => !ours.test(name) && node.getAttribute(name)).sort()
      .map((name) => `${name}=${node.getAttribute(name)}`),
    node.matches("input") && node.value,
    [...node.childNodes].filter((child) => child.nodeType !== Node.COMMENT_NODE).map(outline),
  ];
  return ["#bar", "#grow"].map((part) => [...document.querySelector(part).children].map(outline));
}"""
CONTROLS = (
    ".tree a",
    ".card-head",
    "#apply-button",
    "#apply-button",
    "a.category, .groupings a, .verdict a",
    "#undo:enabled, #redo:enabled, #remove, #lift",
    ".rows th a, .pager :enabled",
    ".choices button",
)
PRESS = """([selector, share]) => {
  const found = document.querySelectorAll(selector);
  const event = new MouseEvent("click", { bubbles: true, cancelable: true });
  found[Math.floor(share * found.length)]?.dispatchEvent(event);
}"""
# What a browser's translator does to a page.
TRANSLATE = """() => document.querySelectorAll("#cut b, #grow h2").forEach((element) => {
  element.innerHTML = `<font>${element.innerHTML}?</font>`;
})"""


def assert_a_reload_changes_nothing(tab):
    morphed = tab.page.evaluate(OUTLINE)
    tab.page.reload()
    assert tab.settle().page.evaluate(OUTLINE) == morphed


def click_at_random(tab, seed, rounds):
    draw = random.Random(seed)
    for _ in range(rounds):
        for _ in range(12):
            tab.page.evaluate(PRESS, [draw.choice(CONTROLS), draw.random()])
            tab.settle()
        assert_a_reload_changes_nothing(tab)
    assert int(tab("#version").get_attribute("data-version").split(".")[1]) > rounds


@pytest.mark.parametrize("sample", usually(1, ["penguins", "cars"]))
def test_random_clicks_leave_the_page_as_a_reload_would(tab, sample):
    click_at_random(tab.sample(sample), sample, 3)


def test_names_that_look_like_markup_are_morphed_in_as_text(tab):
    names = ["a id=", '<b x="1">', "&amp; &#34;", "</td>/>", "<!--", "it's 😀", "</hx-partial>"]
    draw, table = random.Random(1), io.StringIO()
    rows = [[draw.random(), draw.choice(names), draw.random(), draw.choice(names[:4])] for _ in range(80)]
    csv.writer(table).writerows([names[:4], *rows])
    click_at_random(tab.upload(table.getvalue().encode()).visit("Start growing"), 2, 1)


def test_a_translated_page_still_gets_the_new_numbers(tab):
    tab.sample("iris").apply().page.evaluate(TRANSLATE)
    assert_a_reload_changes_nothing(tab.click("#best-0"))


def test_a_line_that_is_dragged_too_little_returns_to_its_threshold(tab):
    line = tab.sample("iris").click("#best-2")(".chosen .cutter")
    before = line.bounding_box()
    tab.page.mouse.click(before["x"] + before["width"] / 2 + 1, before["y"] + 10)
    assert tab.settle()("#threshold").input_value() == "2.45"
    assert line.bounding_box() == before


def test_the_keyboard_stays_on_a_category_that_changes_sides_and_on_the_pager(tab):
    tab.sample("titanic").click("#best-0")("#category-0-0").focus()
    before = tab("#card-0 .side").first.inner_text()
    tab.keys("Enter")
    assert (tab("#card-0 .side").first.inner_text() != before, tab("#category-0-0:focus").count()) == (
        True,
        1,
    )
    tab.click("#node-rows > summary")("#rows-next").focus()
    tab.keys("Enter").shows("11–20")("#rows-previous").focus()
    assert tab.keys("Enter").shows("1–10")("#rows-next:focus").count() == 1


def test_the_next_page_of_rows_starts_at_its_top_and_another_cut_leaves_it_be(tab):
    rows = tab.sample("iris").click("#node-rows > summary")("#node-rows .scroll")
    rows.evaluate("rows => rows.scrollTop = 60")
    tab.click("#best-0")
    assert rows.evaluate("rows => rows.scrollTop") == 60
    tab.click("#rows-next")
    assert rows.evaluate("rows => rows.scrollTop") == 0


def test_the_selected_node_stays_in_sight_when_the_regions_take_half_the_canvas(tab):
    tab.sample("moons_noise030").menu("grow-for-me", "The whole tree").click('[data-node="r-1-1"]')
    tab.menu("settings", "Show the map of predictions")
    expect(tab.node("r-1-1")).to_be_in_viewport(ratio=0.99)


def test_a_setting_shows_the_value_in_force(tab, new_tab):
    tab.sample("iris").settings()("#min_rows_leaf").fill("99999999999999")
    tab.keys("Enter").shows("must be at most", "#messages")
    expect(tab("#min_rows_leaf")).to_have_value("1")
    tab("#max_depth").fill("5")
    other = new_tab(beside=tab.keys("Enter")).go(tab.page.url).settings()
    other("#max_depth").fill("2")
    other.keys("Enter")
    expect(tab("#max_depth")).to_have_value("2")
