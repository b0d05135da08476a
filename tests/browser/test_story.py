"""The story in a real browser: by mouse, finger and keyboard, and at each size."""

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import faults_of
from tests.browser.measuring import clipped_text, small_text
from tests.cases import usually

_MOVING = "document.querySelector('[data-row]').closest('.picture').getAnimations({subtree: true}).length"


def at_step(tab, number):
    return tab.go("/story").click(f"#pip-{number}")


def centre(tab, selector):
    box = tab(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def gap_between_the_species(tab):
    return centre(tab, ".scale text:text-is('200')")[0] + 10


def test_the_line_counts_as_it_is_dragged_and_ends_in_the_workbench(tab):
    expect(at_step(tab, 2)("#wrong-count")).not_to_have_text("0 wrong")
    x, y = centre(tab, ".grip")
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(gap_between_the_species(tab), y, steps=3)
    expect(tab("#wrong-count")).to_have_text("0 wrong")
    expect(tab(".penguin .wrong")).to_have_count(0)
    tab.page.mouse.up()
    tab.settle().shows("Every guess is right")
    line = tab(".story-line").get_attribute("aria-valuenow")
    tab.press("Next").shows(f"Flipper under {line} mm?").click("#pip-9").visit("Open the workbench")
    expect(tab.node("r")).to_contain_text(line)


def test_a_finger_drags_the_level_line(new_tab):
    tab = at_step(new_tab(width=360, height=780, has_touch=True, reduced_motion="reduce"), 4)
    x, y = centre(tab, ".grip")
    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, points in (("Start", [y]), ("Move", [y - 20]), ("Move", [y - 45]), ("End", [])):
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": at} for at in points]},
        )
    line = tab.settle()(".story-line").get_attribute("aria-valuenow")
    assert float(line) > 42
    tab.shows(f"Bill under {line} mm?")


def test_keys_pressed_on_a_slow_line_all_count(tab):
    at_step(tab, 2)(".story-line").focus()
    held = []
    tab.page.route("**/story", lambda route: held.append(route))
    for key in ("PageDown", "PageDown", "ArrowRight", "ArrowLeft", "ArrowRight"):
        tab.page.keyboard.press(key)
    expect(tab("#wrong-count")).to_have_text("0 wrong")
    tab("#next").click()
    tab.page.unroute("**/story")
    tab.settle().shows("Flipper under 204.5 mm?")
    assert len(held) == 1


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_the_penguins_travel_unless_motion_is_reduced(new_tab, motion, moves):
    tab = new_tab(reduced_motion=motion).go("/story")
    tab.page.evaluate(f"document.addEventListener('htmx:after:swap', () => {{ window.moving = {_MOVING} }})")
    assert (tab.press("Next").page.evaluate("window.moving") >= 60) == moves


@pytest.mark.parametrize("locale", usually(1, ["en", "ja"]))
def test_every_step_is_legible_and_accessible(new_tab, locale):
    tab, faults = new_tab(width=1024, height=768, locale=locale, reduced_motion="reduce").go("/story"), []
    for number, action in enumerate(
        [None, None, "#answer-1", None, None, "#answer-1", "#add-all", None, None], 1
    ):
        tab.click(f"#pip-{number}")
        if action:
            tab.click(action)
        if locale == "en":
            faults += faults_of(tab.page, 360)
        for width in (360, 1024):
            tab.page.set_viewport_size({"width": width, "height": 768})
            faults += [(number, width, text) for text in [*small_text(tab.page), *clipped_text(tab.page)]]
    assert faults == []
