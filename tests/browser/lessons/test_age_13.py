"""Two periods for 13-year-olds, from paper cards to the talk about fairness, with no formula in sight."""

import re

from playwright.sync_api import expect

from tests.browser.auditing import faults_of
from tests.browser.network import spoil
from tests.web.cards.test_worksheet import ANIMALS

FORMULA = re.compile(
    r"[=Σ×÷²√α]|gini|impurit|entrop|\bgain|greedy|variance|\bROC\b|AUC|recall|precision", re.IGNORECASE
)
LAPTOP = {"width": 1024, "height": 768}


def plain(tab):
    assert FORMULA.findall(tab("body").inner_text()) == []
    return tab


def audited(tab):
    assert faults_of(tab.page, 390) == []
    return plain(tab.settle())


def answer(tab, text, because):
    plain(tab).press(text).shows(because, "#lesson")
    return plain(tab).click("#lesson-next").settle()


def outcomes(names):
    """The matrix of the tree that says that just the animals with feathers fly."""
    pairs = [(flies, feathers) for name, _, _, _, feathers, _, flies in ANIMALS if name in names]
    return [pairs.count((flies, said)) for flies in ("no", "yes") for said in ("no", "yes")]


def matrix(tab):
    return [int(cell.split()[0]) for cell in tab(".matrix tbody td").all_inner_texts()]


def test_a_class_goes_from_cards_to_labels_and_the_hidden_test_set(new_tab):
    teacher = plain(new_tab(**LAPTOP).sample("animals")).more().click("#room").click("[name=must_label]")
    teacher.click("[type=checkbox][name=may_grow]")("[name=sealed_share]").select_option("0.3")
    code = teacher.follow("#open-room")("#join-code").text_content()
    audited(teacher.go(teacher.page.url + "/cards"))
    training, test = (
        teacher(f".cards-fronts{deck} .card-name b").all_inner_texts()
        for deck in (":not(.cards-test)", ".cards-test")
    )
    assert sorted(training + test) == sorted(animal[0] for animal in ANIMALS)
    plain(teacher.follow("#cards-view-questions")).shows("< ____", ".cards-working")
    plain(teacher.follow("#cards-view-key")).shows(f"of {len(test)} correct")
    teacher.visit("Back to the class", "link")

    pupil = new_tab(**LAPTOP).go(f"/j/{code}")
    pupil("#name").fill("7")
    plain(pupil.visit("Join")).go(pupil.page.url.partition("?")[0] + "?column=feathers").apply()
    # Too early: nothing may give the labels away.
    audited(pupil.visit("Evaluate", "link").shows("2 leaves have no label yet")).follow("#go-label")
    plain(spoil(pupil, delay=100))("#label-0").dblclick()
    pupil.settle().click("#label-next").click("#label-0").press("Use what most rows say")
    right_no, alarms, missed, found = outcomes(training)
    plain(pupil).shows(f"{right_no + found} of {len(training)} correct", "#score")
    assert matrix(plain(pupil.visit("Evaluate", "link"))) == [right_no, alarms, missed, found]
    plain(pupil.click(".matrix td.wrong a >> nth=0"))
    wrong = {name for name, _, _, _, feathers, _, flies in ANIMALS if (feathers, flies) == ("yes", "no")}
    for name in wrong.intersection(training):
        pupil.shows(name, "#listed")
    pupil.click("#hand-in").click("#hand-in-now").keys("Escape")

    right = outcomes(test)[0] + outcomes(test)[3]
    teacher.click("#open-sealed").shows(f"{100 * right / len(test):.3g}%", ".standings")
    pupil.shows(f"({right} of {len(test)})", "#brief")
    audited(pupil.shows(f"{right} of {len(test)} test rows correct", "#on-hidden"))
    assert matrix(pupil) == outcomes(test)
    pupil.shows("Errors by group on the test rows", "#score-groups")
    expect(pupil("#listed")).to_have_count(0)


def take_away(tab, variable):
    tab.visit("Evaluate", "link").click("#take-away > summary").press(variable)
    return plain(tab.visit("Grow", "link")).menu("grow-for-me", "The whole tree")


def test_the_second_period_asks_who_gets_the_mistakes(tab):
    tab.go("/learn").follow("#start-fairness")
    plain(tab).visit("Evaluate", "link").shows("34 of 34", "#score-groups")
    audited(tab.click("#take-away > summary"))
    answer(tab, "A woman", "misses 34 of the 34 ill women, and 63 of the 133 ill men")
    plain(tab.visit("Grow", "link")).click('[data-node="r-1"]')
    answer(tab, "He is ill, and she is healthy", "Of the 65 women here, 17 are ill")
    answer(take_away(tab.shows("Step 3 of 6"), "sex"), "Their height", "That is odd")
    tab.visit("Evaluate", "link").shows("31 of 34", "#score-groups")
    answer(tab, "No, women are still missed far more often", "height stands in for sex")
    take_away(tab.shows("Step 5 of 6"), "height (cm)").visit("Evaluate", "link")
    answer(tab, "Many more men are missed", "hardly anyone is better off")
    tab.shows("Step 6 of 6")("#miss-cost").fill("5")
    answer(tab.keys("Enter"), "People, including those who get the mistakes", "Talk it over")
    tab.shows("You have finished this lesson.", "#lesson")


def test_a_beginner_counts_mistakes_on_the_titanic_and_carries_on_at_home(tab, new_tab):
    tab.sample("titanic").menu("settings", "Beginner").shows("Wrong predictions: 711 → 493", "#cut")
    expect(tab("#cut")).not_to_contain_text("just as many mistakes")
    tab.apply().shows("1,708 of 2,201 correct", "#score")
    tab.click('[data-node]:has-text("1,731 rows")').shows("367 → 367", "#cut").shows("just as many mistakes")
    tab.click("#grow-for-me > summary")("#max_leaves").fill("5")
    tab.press("Go").shows("5 leaves · 1,740 of 2,201 correct", "#score")
    expect(plain(tab.visit("Evaluate", "link"))(".matrix td b")).to_have_text(["1,470", "20", "441", "270"])
    plain(tab.view("versus")).shows("They are the same", "#difference")

    link = tab.click("#share").click("#resume-action")("#resume-link").input_value()
    tab.keys("Escape").more().click("#export").follow("#export-worksheet")
    expect(plain(tab)(".cards-fronts > li")).to_have_count(20)

    home = new_tab(width=390, height=800).go(link).shows("5 leaves · 1,740 of 2,201 correct", "#score")
    home.press("Undo").shows("2 leaves · 1,708 of 2,201 correct", "#score")
