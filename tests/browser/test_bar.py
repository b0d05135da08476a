"""The bar, whoever looks at it, and the dialogs that it opens."""

import pytest

from tests.browser.measuring import controls_in_view, small_text
from wakagi.i18n import CODES

LONG = "A survey of how class 2B sleeps, eats and travels to school, taken in the spring"


def bars(new_tab, **options):
    """The bar of an owner, a viewer, a teacher and a student, each with a long title."""
    owner = new_tab(**options).sample("iris").click("#rename > summary")
    owner("#new-title").fill(LONG)
    yield "owner", owner.keys("Enter").shows(LONG, "#bar h1").keys("Escape")
    yield "viewer", new_tab(**options).go(owner.page.url)
    owner.more().click("#room")("[name=hide_gains]").check()
    yield "teacher", owner.follow("#open-room")
    student = new_tab(**options).go("/j/" + owner("#join-code").text_content())
    student("#name").fill("12")
    yield "student", student.follow("form.stack button")


def lines_of(tab, width):
    tab.page.set_viewport_size({"width": width, "height": 768})
    return round(tab("#bar").bounding_box()["height"] / tab(".tabs").bounding_box()["height"])


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_the_bar_is_one_line_of_few_controls(new_tab, locale):
    found = {
        who: (lines_of(tab, 1024), controls_in_view(tab.page, "#bar"), small_text(tab.page, "#bar"))
        for who, tab in bars(new_tab, locale=locale)
    }
    assert found == {"owner": (1, 9, {}), "viewer": (1, 8, {}), "teacher": (1, 7, {}), "student": (1, 8, {})}


@pytest.mark.parametrize("locale", CODES)
def test_the_bar_is_two_lines_on_a_phone(new_tab, locale):
    assert lines_of(new_tab(locale=locale).sample("iris"), 360) == 2


def test_a_dialog_opens_at_its_top(new_tab):
    tab = new_tab(height=300).sample("iris").more().click("#export")
    assert tab("#dialog").evaluate("dialog => (dialog.scrollBy(0, 99), dialog.scrollTop)") == 99
    assert tab.keys("Escape").click("#share")("#dialog").evaluate("dialog => dialog.scrollTop") == 0
