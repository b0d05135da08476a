import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.cases import usually


def card(column):
    return f'[data-curve="{column}"] .card-head'


def tab_to(tab, screen):
    return tab.follow(f'.tabs a[href$="/{screen}"]' if screen else ".tabs a >> nth=1")


def whole_tree(tab):
    return tab.click("#grow-for-me > summary").click("#grow-for-me button >> nth=2")


def setting(tab, button):
    return tab.settings().click(button).keys("Escape")


def first_tree(tab):
    yield tab.click(card("sepal_width_cm"))
    yield tab.click(card("petal_length_cm")).apply()
    yield tab.click('[data-node="r"]')
    yield tab.click('[data-node="r-1"]').apply(3)
    tab_to(tab, "table")("#cell-0-4").fill("virginica")
    yield tab_to(tab.keys("Enter"), "")
    yield tab_to(tab, "table")


def impurity(tab):
    yield tab.click("#best-0")
    yield tab.click("#best-1")
    yield tab.apply().click('[data-node="r"]')


def entropy(tab):
    yield setting(tab, "#preset-2")
    yield tab.apply(3)
    yield tab.apply()
    yield setting(tab.click("#undo"), "#preset-3")
    tab.settings()("#min_rows_leaf").fill("2")
    yield tab.keys("Enter", "Escape")


def overfitting(tab):
    yield whole_tree(tab)
    yield tab_to(tab, "evaluate").view("size")
    tab("#alpha").press("End")
    tab.shows("→ 1 leaf", "#pruned")("#alpha").press("ArrowLeft")
    yield tab.shows("→ 2 leaves", "#pruned").click("#prune")
    yield tab.apply(3)


def regression(tab):
    yield tab.click(card("weight_lb")).click(".chosen .curve")
    yield tab.click("#best-overall").apply()
    yield tab_to(whole_tree(tab), "evaluate")


def forest(tab):
    yield tab_to(tab, "forest")
    yield tab.click("#step-on")
    yield tab.view("vote")
    yield tab.view("size")


@pytest.mark.parametrize(
    ("lesson", "locale"),
    usually(
        1,
        [
            (first_tree, "ja"),
            (impurity, "ja"),
            (entropy, "en"),
            (overfitting, "en"),
            (regression, "ja"),
            (forest, "en"),
        ],
    ),
)
def test_a_lesson_can_be_completed(new_tab, lesson, locale):
    tab = new_tab(locale=locale).go("/learn").follow("#start-" + lesson.__name__.replace("_", "-"))
    steps, index = lesson(tab), 0
    while not tab("#lesson a.primary").count():
        expect(tab(f"#step-{index} .to-do")).to_have_count(1)
        next(steps)
        tab("#answer-0").wait_for()
        for answer in tab(".answers button").all():
            answer.click()
            if tab.settle()("#lesson-next").count():
                break
            expect(tab("#lesson p.problem")).to_be_visible()
        tab("#lesson-next").click()
        index += 1
        tab(f"#step-{index}").wait_for()
    assert next(steps, None) is None


def test_a_student_recovers_from_a_wrong_apply_skips_goes_back_and_continues(tab):
    tab.go("/learn").follow("#start-first-tree").follow("#lesson-skip").shows("Step 2 of 6", "#lesson")
    tab.apply().shows("does not cut at the gap", "#lesson-hint").click("#undo")
    expect(tab("#lesson-hint")).to_have_count(0)
    tab.follow("#lesson-skip").shows("2 leaves", "#score").follow("#lesson-back").shows("1 leaf", "#score")
    tab.go("/learn").shows("Step 2 of 6", ".lessons").visit("Continue", "link").shows(
        "Step 2 of 6", "#lesson"
    )


def test_counters_move_and_terms_explain_themselves(tab):
    tab.go("/learn").view("playground").click("#right-a-1").click("#right-b-1").shows(
        "0.167", "#playground-gain"
    )
    tab.click("#more-b").shows("(5/9)").sample("iris").press("Gini gain").shows(
        "How much a split lowers", "#messages"
    )


def test_the_tree_and_any_chart_download_as_svg_and_png(new_tab):
    tab = new_tab(locale="ja").sample("penguins").apply().click(card("island")).more().click("#export")

    def download(selector):
        with tab.page.expect_download() as saved:
            tab(selector).click()
        return saved.value.path().read_bytes()

    for selector in ("#export-png", '[aria-label="島 PNG"]'):
        picture = download(selector)
        assert (picture[1:4], struct.unpack(">I", picture[16:20])[0] > 800, len(picture) > 8000) == (
            b"PNG",
            True,
            True,
        )
    for selector, words in (("#export-svg", "翼の長さ"), ('[aria-label="島 SVG"]', "トージャーセン島")):
        assert words in "".join(ElementTree.fromstring(download(selector)).itertext())
    tab.keys("Escape").click(card("body_mass_g")).more().click("#export")
    assert len(download('[aria-label="体重 (g) PNG"]')) > 8000
    saved = download("#export-json")
    tab.upload(saved, "saved.json").shows("葉2枚").shows("ペンギン")


def test_a_phone_leads_back_to_a_question_that_is_out_of_sight(new_tab):
    tab = new_tab(width=390).go("/learn").follow("#start-first-tree").click(card("sepal_width_cm"))
    expect(tab("#answer-0")).not_to_be_in_viewport()
    expect(tab.click("#to-lesson")("#answer-0")).to_be_in_viewport()
    expect(tab("#to-lesson")).to_be_hidden()
