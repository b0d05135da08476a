"""A whole lesson in a room, with no pointer."""

import re

import pytest
from playwright.sync_api import expect

TABLET = {"locale": "ja", "has_touch": True, "width": 1180, "height": 760}


def reach(tab, selector, key="Tab"):
    """Moves the focus there by keyboard."""
    for _ in range(60):
        if tab.page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return tab
        tab.page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {selector}")


def enter(tab, selector, key="Tab"):
    return reach(tab, selector, key).keys("Enter")


def leave_by(tab, selector, key="Tab"):
    with reach(tab, selector, key).page.expect_navigation():
        tab.page.keyboard.press("Enter")
    return tab.settle()


def type_into(tab, selector, text, key="Tab"):
    reach(tab, selector, key).keys("ControlOrMeta+a").page.keyboard.type(text)
    return tab


@pytest.mark.thorough
def test_a_lesson_on_overfitting_by_keyboard_alone(new_tab):
    teacher, student = new_tab().go(), new_tab().go()
    enter(teacher, "#more-samples > summary")
    enter(enter(leave_by(teacher, "[value=moons_noise030]"), "#more > summary", "Shift+Tab"), "#room")
    reach(teacher, "[name=sealed_share]", "Shift+Tab").keys("ArrowDown", "ArrowDown")
    code = leave_by(teacher, "#open-room")("#join-code").text_content()
    leave_by(type_into(student, "#code", code), ".join-box button")
    leave_by(type_into(student, "#name", "Kim"), "form.stack button").shows("of 210 correct", "#score")

    enter(enter(enter(student, "#settings > summary"), "#advanced > summary"), "#set-regions")
    type_into(student, "#max_depth", "30", "Shift+Tab").keys("Enter").keys("Escape")
    for arrows, path in (((), "r"), (("ArrowDown",), "r-0"), (("ArrowDown", "ArrowRight"), "r-1")):
        reach(student, "[data-node]", "Shift+Tab" if arrows else "Tab").keys(*["ArrowUp"] * 3, *arrows)
        expect(student.node(path)).to_be_focused()
        expect(student.keys("Enter")(".chosen [role=slider]")).to_be_focused()
        student.keys("ArrowRight").keys("Enter").keys("Enter")
    student.shows("4 leaves", "#score")
    expect(student("#beside .regions path")).to_have_count(2)
    expect(student('#tree a:not([tabindex="-1"])')).to_have_count(1)

    enter(student, "#grow-for-me > summary", "Shift+Tab").keys("Tab", "Tab", "Tab", "Enter")
    student.shows("210 of 210 correct", "#score")
    expect(leave_by(student, '.tabs [href$="evaluate"]', "Shift+Tab")("main")).to_be_focused()
    reach(enter(student, "#view-size"), "#alpha").keys("End").shows("→ 1 leaf", "#pruned")
    best = re.findall(r"[\d.]+\b", student("#best-size").inner_text())
    enter(student, "#best-step").shows(f"→ {best[0]} leaves", "#pruned")
    before, leaves, error, validated = re.findall(r"[\d.]+", student("#pruned").inner_text())
    assert [leaves, validated] == best
    expect(student("#alpha")).to_have_value(student("#alpha").get_attribute("value"))
    if leaves == before:
        # Rows are sealed at random, and about one draw in a hundred favours the whole tree.
        reach(student, "#alpha", "Shift+Tab").keys("ArrowRight")
        expect(student("#prune")).to_be_enabled()
        _, leaves, error, _ = re.findall(r"[\d.]+", reach(student, "#best-step")("#pruned").inner_text())
    expect(enter(student, "#prune", "Shift+Tab")("#alpha")).to_be_focused()
    enter(enter(student, "#hand-in", "Shift+Tab"), "#hand-in-now").shows("until the test set is revealed")

    enter(teacher, "#open-sealed").shows("With only 90 test rows")
    *_, trained, sealed = teacher(".standings tbody td").all_inner_texts()[:3]
    assert round(float(trained[:-1]) + float(error)) == 100
    right = round(float(sealed[:-1]) * 0.9)
    student.keys("Escape").shows(
        f"Your handed-in tree ({leaves} leaves): training {trained}, test {sealed} ({right} of 90)",
        "#brief",
    )

    leave_by(student, '.tabs [href$="forest"]', "Shift+Tab").shows("210 rows are drawn")
    expect(enter(enter(student, "#step-on"), "#step-back", "Shift+Tab")("#step-on")).to_be_focused()
    enter(type_into(student, "#plan-trees", "20", "Shift+Tab").keys("Enter"), "#view-regions", "Shift+Tab")
    student.shows("Random forest (trees: 20)")
    with enter(enter(student, "#more > summary", "Shift+Tab"), "#export").page.expect_download() as saved:
        enter(student, "#export-python")
    source, names = saved.value.path().read_text("utf-8"), {}
    exec(source, names)
    assert len(re.findall(r"^ +return '", source, re.MULTILINE)) == int(leaves)
    assert names["predict"]({"x1": 0, "x2": 1}) != names["predict"]({"x1": 1.2, "x2": -0.6})
