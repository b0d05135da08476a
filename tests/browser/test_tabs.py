"""Several tabs of one browser."""

import pytest
from playwright.sync_api import expect

# Headless Chromium shows every tab.
HIDDEN = """{
  let hidden = true;
  Object.defineProperty(document, "hidden", { get: () => hidden });
  window.setHidden = (value) => {
    hidden = value;
    document.dispatchEvent(new Event("visibilitychange"));
  };
}"""


def open_in_background(new_tab, beside, address):
    tab = new_tab(beside=beside)
    tab.page.add_init_script(HIDDEN)
    return tab.go(address)


def test_hidden_tabs_leave_the_connections_free_and_catch_up_when_shown(tab, new_tab):
    address = tab.sample("iris").page.url
    others = [open_in_background(new_tab, tab, address) for _ in range(6)]
    tab.apply().shows("2 leaves")
    for other in others:
        other.page.evaluate("setHidden(false)")
        other.shows("2 leaves").page.evaluate("setHidden(true)")
    tab.press("Undo").shows("1 leaf")


@pytest.mark.parametrize("place", ["dialog", "page"])
def test_leaving_takes_the_resume_link_off_a_hidden_tab(tab, new_tab, place):
    address = tab.sample("iris").page.url
    other = open_in_background(new_tab, tab, address if place == "dialog" else "/leave")
    if place == "dialog":
        other.press("Share").press("Show my private resume link")
    expect(other(".handover input[value*='/resume#']")).to_have_count(1)
    with other.page.expect_navigation():
        tab.more().visit("Leave this computer", "link").visit("Leave now")
    assert "/resume#" not in other.page.content()


def test_leaving_drops_unsaved_cells_from_the_browser(tab, new_tab):
    tab.paste("x,y\n1,a\n2,b").click("#cell-0-1").page.keyboard.type("Aoki")
    other = new_tab(beside=tab).go("/leave")
    tab.page.close()
    assert other.page.evaluate("localStorage.length") == 1
    assert other.visit("Leave now").page.evaluate("localStorage.length") == 0
