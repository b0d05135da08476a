"""Two periods for 13-year-olds, from paper cards to the talk about fairness, with no formula in sight."""

import re

from playwright.sync_api import expect

FORMULA = re.compile(r"[=Σ×÷²√α]|gini|impurit|entrop|\bgain|variance|\bROC\b|AUC|recall|precision", re.I)


def plain(tab):
    assert FORMULA.findall(tab("body").inner_text()) == []
    return tab


def answer(tab, text, because):
    plain(tab).press(text).shows(because, "#lesson")
    return plain(tab).click("#lesson-next").settle()


def test_the_first_period_goes_from_cards_to_a_tested_tree(tab):
    plain(tab.sample("animals")).more().click("#export").follow("#export-worksheet")
    expect(plain(tab)(".cards-fronts li")).to_have_count(48)
    tab.shows("bat", ".cards-fronts.cards-test")
    plain(tab.follow("#cards-view-questions")).shows("< ____", ".cards-working")
    plain(tab.follow("#cards-view-key")).shows("training: 33 of 36 correct · test: 10 of 12 correct")

    # The same tree on the screen, with the same cards kept back.
    tab.visit("Back to the tree", "link").visit("Evaluate", "link").press("Set aside test rows")
    plain(tab.visit("Grow", "link")).apply()
    for node in ("r-0", "r-1"):
        plain(tab.click(f'[data-node="{node}"]')).apply()
    plain(tab.go(tab.page.url.partition("?")[0] + "?label=1&node=r-1-1")).click("#label-1")
    plain(tab).shows("training: 31 of 36 correct", "#score").press("Use what most rows say")
    plain(tab.visit("Evaluate", "link")).shows("10 of 12 test rows correct", "#on-test")
    tab.shows("mammal", "#score-groups").click(".matrix td.wrong a")
    plain(tab).shows("bat", "#listed").shows("swan", "#listed")


def test_the_second_period_asks_who_gets_the_mistakes(tab):
    tab.go("/learn").follow("#start-fairness")
    plain(tab).visit("Evaluate", "link").shows("34 of 34", "#score-groups")
    answer(tab, "A woman", "misses 34 of the 34 ill women, and 63 of the 133 ill men")
    plain(tab.visit("Grow", "link")).click('[data-node="r-1"]')
    answer(tab, "He is ill, and she is healthy", "Of the 65 women here, 17 are ill")
    tab.shows("Step 3 of 6").menu("grow-for-me", "The whole tree")
    answer(tab, "Their height", "That is odd")
    tab.visit("Evaluate", "link").shows("31 of 34", "#score-groups")
    answer(tab, "No, women are still missed far more often", "height stands in for sex")
    tab.shows("Step 5 of 6").visit("Evaluate", "link")
    answer(tab, "Many more men are missed", "hardly anyone is better off")
    tab.shows("Step 6 of 6")("#miss-cost").fill("5")
    answer(tab.keys("Enter"), "People, including those who get the mistakes", "Talk it over")
    tab.shows("You have finished this lesson.", "#lesson")
