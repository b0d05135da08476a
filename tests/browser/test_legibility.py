"""Evaluate, Forest, Table, the board and the dialogs: no text is small or cut off on a small screen."""

import pytest

from tests.browser.measuring import clipped_text, small_text
from tests.browser.test_grow import grow_to, growing


def study_screens(tab):
    """Yields a name at each screen."""
    path = tab.page.url.split("?")[0]
    grow_to(tab.settings().click("#set-test").keys("Escape"), 8)
    for screen in ("evaluate", "forest"):
        links = tab.go(f"{path}/{screen}")(".study-side nav a")
        for view in links.evaluate_all("links => links.map(link => link.id.replace('view-', ''))"):
            tab.view(view)
            if view == "making":
                tab.click("#step-on").click("#step-on")
            yield f"{screen} {view}"
    yield tab.go(path + "/table") and "table"
    yield tab.click("#share") and "share"
    yield tab.keys("Escape").more().click("#export") and "export"


def board_screens(tab, new_student):
    yield tab.more().click("#room") and "opening"
    tab("[name=sealed_share]").select_option("0.3")
    board, code = tab.follow("#open-room").page.url, tab("#join-code").text_content()
    for name in ("1", "2"):
        student = new_student().go(f"/j/{code}")
        student("#name").fill(name)
        grow_to(student.follow("form.stack button"), 8)
    yield tab.go(board) and "board"
    yield tab.click("#seat-1") and "one tree"
    yield tab.click("#seat-2") and "two trees"
    yield tab.click("#back").click("#open-sealed") and "results"


def illegible(tab):
    # A tree is drawn again once its canvas has been measured.
    tab.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)))")
    page = tab.settle().page
    beyond_canvas = clipped_text(page, ".canvas", may_scroll=False) if tab(".canvas").count() else []
    return [*small_text(page), *clipped_text(page), *beyond_canvas]


def test_evaluate_forest_and_table_can_be_read(new_tab):
    tab = growing(new_tab(locale="ja", width=1024, height=768), "forms_ja.csv")
    assert {name: found for name in study_screens(tab) if (found := illegible(tab))} == {}


@pytest.mark.thorough
def test_the_board_can_be_read(new_tab):
    tab = new_tab(width=1024, height=768).sample("cars")
    assert {name: found for name in board_screens(tab, new_tab) if (found := illegible(tab))} == {}
