import pytest
from playwright.sync_api import expect

from tests.browser.measuring import clipped_text, small_text
from wakagi.i18n import CODES


def test_start_learning_opens_the_story(tab):
    assert tab.go().visit("Start learning", "link").page.url == tab.base + "/story"


def test_a_teacher_opens_a_room_from_the_home_page(tab):
    tab.go().click("#live-room > summary").click("#live-room [value=titanic]")
    tab.shows("ticket class", "#room-columns").follow("#open-room").go().shows("Room", ".owned")


def test_the_button_that_reads_a_table_appears_with_the_text(tab):
    expect(tab.go()("#upload .primary")).to_be_hidden()
    tab("#text").fill("x,y\n1,a\n2,b")
    expect(tab("#upload .primary")).to_be_visible()


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_home_and_the_lessons_can_be_read_at_1024_pixels(new_tab, locale):
    def screens(tab):
        yield tab.go().click("#more-samples > summary") and "body"
        yield tab.go("/learn").follow("#start-first-tree").apply() and "#lesson"
        for address in "/", "/learn", "/learn?view=glossary":
            yield tab.go(address) and "body"

    tab = new_tab(locale=locale, width=1024, height=768)
    for part in screens(tab):
        assert small_text(tab.page, part) == {}
        assert clipped_text(tab.page, part) == []


@pytest.mark.parametrize("locale", CODES)
def test_home_and_every_language_fit_a_phone(new_tab, locale):
    tab = new_tab(locale=locale, width=360).go().click("#languages > summary")
    assert clipped_text(tab.page) == []
    assert tab("#languages button:visible").count() == len(CODES) - 1
