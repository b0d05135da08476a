"""Homework from setting it to the CSV, and practice."""

import csv
import re

from playwright.sync_api import expect

from tests import by_hand
from tests.browser.auditing import faults_of
from tests.browser.measuring import clipped_text


def rows_on(tab):
    lines = tab("#homework-table tbody tr").all_inner_texts()
    return [(float(x), float(y), label.strip()) for x, y, label in (line.split("\t") for line in lines)]


def type_answer(tab, question, typed):
    tab(f"#homework-{question}-answer").fill(typed)
    return tab.click(f"#homework-{question}-check")


def test_from_setting_homework_to_the_csv(new_tab):
    # In January, when New York is five hours behind UTC whatever today's offset is.
    teacher = new_tab(timezone_id="America/New_York").go().follow("#set-homework")
    teacher("#homework-title").fill("Splits by hand")
    teacher("#homework-due").fill("2099-01-09T17:00")
    teacher.click("#homework-ask-predict").click("#homework-ask-accuracy")
    expect(teacher("#homework-example ol > li")).to_have_count(3)
    teacher.follow("#homework-open").shows("January 9, 2099, 5:00 PM (GMT-05:00)")
    expect(teacher("#homework-due")).to_have_value("2099-01-09T17:00")
    teacher("#homework-due").fill("2099-07-09T17:00")

    phone = new_tab(width=360).go("/j/" + "".join(teacher("#join-code").inner_text().split()))
    phone("#name").fill("=Ann")
    rows, columns = rows_on(phone.visit("Join")), ["bill length (mm)", "bill depth (mm)", "species"]
    phone("#homework-gain-answer").fill("not sent yet")
    impurity = by_hand.impurity(rows, "gini")
    type_answer(phone, "impurity", "half").shows("That did not use a try.")
    expect(phone("#homework-impurity-answer")).to_have_value("half")
    phone("#homework-impurity-answer").fill(f"{1 - impurity + (impurity == 0.5) / 10:.3f}")
    phone("#homework-impurity-check").dblclick()
    phone.settle().shows("You have one try left.")
    assert clipped_text(phone.page) == []
    type_answer(phone, "impurity", f"{impurity:.1%}".replace(".", ",")).shows("It is worth ½ a mark.")
    expect(phone("#homework-gain-answer")).to_have_value("not sent yet")

    laptop = new_tab().go(phone.click("#homework-link")("#resume-link").input_value())
    laptop.shows("It is worth ½ a mark.")
    column, threshold = re.search(r"“(.*) <\s(.*)”", laptop("#homework-gain-text").inner_text()).groups()
    gain = by_hand.gain(rows, columns, {"column": column, "threshold": float(threshold)}, "gini")
    type_answer(laptop, "gain", f"{impurity - gain + 1:.3f}")
    type_answer(laptop, "gain", "-1").shows("The answer is", "#homework-gain-solution[open]")
    assert faults_of(laptop.page, 360) == []
    best = by_hand.ranked(rows, columns, "gini")[0][0]
    laptop.page.get_by_role("radio", name=best["column"]).check()
    type_answer(laptop, "best_split", str(best["threshold"])).shows("Marks: 1.5 of 3")
    laptop.visit("Grow a tree on these rows", "link").shows("10 rows")

    teacher.shows("Finished: 1 of 1")
    expect(teacher(".mark-grid tbody td")).to_have_text(["½", "×", "✓", "1.5"])
    teacher.click("#homework-save-due").shows("July 9, 2099, 5:00 PM (GMT-04:00)")
    with teacher.page.expect_download() as download:
        teacher("#homework-csv").click()
    (marks,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert list(marks.values())[:5] == ["'=Ann", "0.5", "0", "1", "1.5"]
    teacher.follow(".mark-grid tbody a").shows("-1", "#homework-gain-remarks")


def test_practice_from_a_tree_keeps_answers_and_draws_new_rows(tab):
    tab.sample("iris").more().follow("#practice")
    rows = rows_on(tab)
    type_answer(tab, "impurity", f"{by_hand.impurity(rows, 'gini'):.3f}").click("#homework-sort-1")
    tab.page.reload()
    assert rows_on(tab.shows("Marks: 1 of 5")) == sorted(rows, key=lambda row: row[1])
    assert sorted(rows_on(tab.visit("Draw new rows").shows("Marks: 0 of 5"))) != sorted(rows)
