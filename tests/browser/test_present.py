"""Present, on a 1280×720 projector."""

import pytest
from playwright.sync_api import expect

from tests.api import TRAPS
from tests.browser.auditing import faults_of
from tests.browser.measuring import clipped_text, small_text
from tests.cases import usually

PROJECTOR = {"width": 1280, "height": 720}
# Each cut can only peel off the largest row, so eight leaves take seven levels.
STAIRS = "size,price\n" + "".join(f"{size},{4**size}\n" for size in range(1, 9))


def grown(tab):
    return tab.click("#grow-for-me > summary").click("#growth-sheet > button:nth-child(3)")


def present(tab):
    expect(tab.follow("#present-link")("#canvas")).not_to_have_attribute("data-drawn-for", "640x480")
    return tab.settle()


def unreadable(tab):
    """Text under 18 px or cut off, and how far the page itself scrolls."""
    overflow = tab.page.evaluate("document.documentElement.scrollHeight - innerHeight")
    return [
        *small_text(tab.page, least=18),
        *clipped_text(tab.page, may_scroll=False),
        *[overflow] * (overflow > 0),
    ]


def on_grow(tab):
    return tab.go(tab.page.url.split("/table")[0])


@pytest.mark.parametrize(
    ("table", "locale", "leaves"),
    usually(2, [("cars", "en", 8), ("titanic", "ja", 8), ("iris", "en", 5), ("forms_ja", "ja", 6)]),
)
def test_every_view_is_large_and_whole(new_tab, table, locale, leaves):
    tab = new_tab(locale=locale, **PROJECTOR)
    file = TRAPS / f"{table}.csv"
    present(grown(on_grow(tab.upload(file.read_bytes())) if table == "forms_ja" else tab.sample(table)))
    expect(tab(".node.leaf")).to_have_count(leaves)
    found = {"tree": unreadable(tab), "map": unreadable(tab.click("#view-map"))}
    found["curve"] = unreadable(tab.click("#view-tree").click('[data-node="r"]'))
    assert found == {"tree": [], "map": [], "curve": []}


def test_the_deepest_tree_of_eight_leaves_is_large_and_whole(new_tab):
    tab = on_grow(new_tab(**PROJECTOR).paste(STAIRS)).click("#settings > summary")
    tab("#max_depth").fill("7")
    present(grown(tab.keys("Enter").keys("Escape")))
    expect(tab(".node.leaf")).to_have_count(8)
    assert unreadable(tab) == []


def test_a_clicker_replays_the_splits_and_a_node_can_be_split(new_tab):
    tab = present(new_tab(**PROJECTOR).sample("iris").apply(2)).shows("Split 2 of 2", "#present")
    expect(tab.keys("PageUp", "ArrowLeft", "PageUp")("[data-node]")).to_have_count(1)
    expect(tab.keys("PageDown")("[data-node]")).to_have_count(3)
    tab.press("Show numbers").shows("Gini 0.667", '[data-node="r"]')
    expect(tab.keys("ArrowRight")("[data-node]")).to_have_count(5)

    tab.click('[data-node="r-1-0"]')
    tab.click("#variables > summary").keys("Escape").click("#variables > summary").click("#variable-0")
    before = tab("#threshold").input_value()
    tab("[role=slider]").focus()
    expect(tab.keys("ArrowLeft")("#threshold")).not_to_have_value(before)
    tab.apply().shows("Split 3 of 3", "#present").shows("sepal length <", '[data-node="r-1-0"]')
    with tab.keys("PageUp").page.expect_navigation(url=lambda url: "/present" not in url):
        tab.page.keyboard.press("Escape")
    tab.shows("4 leaves", "#score")


def test_a_leaf_at_the_depth_limit_can_be_split_once_it_is_raised(new_tab):
    tab = present(grown(new_tab(**PROJECTOR).sample("cars"))).click('[data-node="r-0-0-0"]')
    tab.click("#lift").apply().shows("9 leaves", "#score")


def test_a_viewer_follows_the_tree_as_it_grows(tab, new_tab):
    viewer = present(new_tab(**PROJECTOR).go(tab.sample("iris").page.url)).shows("No splits yet")
    tab.apply()
    expect(viewer("[data-node]")).to_have_count(3)


def test_the_charts_of_evaluate_and_forest_are_large_and_whole(new_tab):
    tab = grown(new_tab(**PROJECTOR).sample("penguins"))
    path, found = tab.page.url.split("?")[0], {}
    for screen, views in (("evaluate", ("score", "regions", "size")), ("forest", ("size",))):
        tab.go(f"{path}/{screen}")
        for view in views:
            expect(tab.view(view).click("#present-link")("[data-js-presented]")).to_be_visible()
            found[view] = unreadable(tab) + unreadable(tab.keys("PageDown"))
            expect(tab.keys("Escape")("#present-link")).to_be_focused()
    assert {view: faults for view, faults in found.items() if faults} == {}


@pytest.mark.parametrize(("locale", "sample"), usually(1, [("en", "cars"), ("ja", "penguins")]))
def test_it_passes_axe(new_tab, locale, sample):
    tab = present(new_tab(locale=locale, **PROJECTOR).sample(sample).apply(2))
    found = {view: faults_of(tab.click(f"#view-{view}").page, 360) for view in ("tree", "curve", "map")}
    found["chart"] = faults_of(
        tab.go(tab.page.url.split("/present")[0] + "/evaluate").click("#present-link").page, 360
    )
    assert {view: faults for view, faults in found.items() if faults} == {}
