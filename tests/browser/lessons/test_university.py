"""A university lecture on one table: a tree, pruning, many trees, marked homework and a notebook."""

import csv
import json
import random
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests import by_hand
from tests.browser.auditing import faults_of
from tests.browser.ensembles.test_many_trees import change
from tests.browser.homework.test_homework import rows_on, type_answer
from tests.browser.measuring import clipped_text, small_text

PRICE, INCOME = "Price", "Income ($1,000s)"


def car_seats():
    """With blanks, a category that is spelt in two ways, and awkward names."""
    draw, lines = random.Random(8), [f'{PRICE},"{INCOME}",Shelve.Loc,Urban?,High']
    for _ in range(160):
        price, income = draw.randint(60, 170), draw.randint(21, 120)
        shelf = draw.choice(["Bad", "Bad", "Medium", "Medium", "Good", "Good", "good"])
        sales = income / 4 - price + {"B": 0, "M": 25, "G": 60}[shelf[0].upper()] + draw.gauss(70, 22)
        cells = price, "" if draw.random() < 0.05 else income, shelf, draw.choice(["Yes", "No", ""])
        lines.append(",".join(map(str, [*cells, "Yes" if sales > 0 else "No"])))
    return "\n".join(lines).encode()


def finished(tab):
    tab(".study-job").wait_for(state="detached")
    return tab.settle()


def audit(tab):
    assert faults_of(tab.page, 390) == []
    assert clipped_text(tab.page) == []


def downloaded(tab, selector):
    with tab.page.expect_download() as download:
        tab(selector).click()
    return download.value.path().read_text("utf-8-sig")


def grow_and_prune(lecturer):
    """Gives the pruned tree's accuracy on the test rows."""
    lecturer.upload(car_seats(), "Carseats.csv").shows("good → Good")
    lecturer.page.get_by_text("Start growing").click()
    lecturer.apply(2).click("#present-link").shows("Split 2 of 2").keys("PageUp").shows("Split 1 of 2")
    lecturer.keys("Escape")("#grow").wait_for()
    lecturer.visit("Evaluate", "link").click("#hold-out").click("#regrow").shows("area (AUC)")
    lecturer.visit("Grow", "link").menu("grow-for-me", "The whole tree").visit("Evaluate", "link")
    lecturer.view("size").click("#best-step").click("#prune").shows("Your tree now has").view("score")
    _baseline, right = re.findall(r"(\d+) of 40 test rows", lecturer("#study").inner_text())
    return int(right) / 40


def present_a_forest(lecturer):
    change(lecturer.visit("Many trees", "link"), "#plan-trees", "20")
    lecturer.click("#present-link").shows("120 rows are drawn").keys("PageDown")
    expect(lecturer(".hand li:not(.out):visible")).to_have_count(2)
    assert small_text(lecturer.page, least=18) == {}
    lecturer.keys(*["PageDown"] * 3).shows("Step 5 of 5").keys("Escape").press("See the trees vote")
    audit(finished(lecturer).shows("This is a test row"))


def compare_the_methods(lecturer):
    lecturer.click("#method-bagging").view("size").press("Pin this run")
    finished(lecturer.click("#method-boosting")).shows("Pinned run: Bagging")
    scores = dict(line.split("\t") for line in lecturer(".many-scores tbody tr").all_inner_texts())
    assert scores["Pinned run"] == scores["Bagging"]
    audit(lecturer)
    change(lecturer.view("rounds"), "#plan-learning_rate", "0.5")
    audit(lecturer)
    lecturer.click("#present-link").keys("PageDown", "PageDown")
    lecturer.shows("What 2 trees predict", "[data-js-presented]").keys("Escape")
    audit(lecturer.view("sum"))
    finished(lecturer.visit("Grow", "link").visit("Many trees", "link"))
    expect(lecturer("#plan-learning_rate")).to_have_value("0.5")


def run_the_notebook(lecturer):
    """As far as the student's own tree, whose accuracy on the test rows it gives."""
    names = {"np": np, "pd": pd}  # The notebook's other imports are slow, and are needed only later.
    for cell in json.loads(downloaded(lecturer.more().click("#export"), "#export-ipynb"))["cells"]:
        if cell["cell_type"] == "code" and cell["id"] != "imports" and "yours" not in names:
            exec("".join(cell["source"]), names)
    lecturer.keys("Escape")
    return (names["yours"] == names["y"])[names["test"]].mean()


def set_homework(lecturer):
    lecturer.more().visit("Set homework", "link")
    lecturer.click("#homework-ask-predict").click("#homework-ask-accuracy")
    expect(lecturer("#homework-example ol > li")).to_have_count(3)
    audit(lecturer)
    return "/j/" + "".join(lecturer.follow("#homework-open")("#join-code").inner_text().split())


def do_homework(phone, laptop):
    phone("#name").fill("=Ann")
    rows, columns = rows_on(phone.visit("Join")), [PRICE, INCOME, "High"]
    impurity = by_hand.impurity(rows, "gini")
    phone("#homework-gain-answer").fill("not sent yet")
    type_answer(phone, "impurity", "half").shows("That did not use a try.")
    expect(phone("#homework-impurity-answer")).to_have_value("half")
    phone("#homework-impurity-answer").fill("0.9")
    phone("#homework-impurity-check").dblclick()
    assert clipped_text(phone.settle().shows("You have one try left.").page) == []
    type_answer(phone, "impurity", f"{impurity:.1%}".replace(".", ",")).shows("It is worth ½ a mark.")
    expect(phone("#homework-gain-answer")).to_have_value("not sent yet")

    laptop.go(phone.click("#homework-link")("#resume-link").input_value()).shows("It is worth ½ a mark.")
    type_answer(laptop, "gain", "2")
    audit(type_answer(laptop, "gain", "-1").shows("The answer is", "#homework-gain-solution[open]"))
    best = by_hand.ranked(rows, columns, "gini")[0][0]
    laptop.page.get_by_role("radio", name=best["column"]).check()
    type_answer(laptop, "best_split", str(best["threshold"])).shows("Marks: 1.5 of 3")
    laptop.visit("Grow a tree on these rows", "link").shows("10 rows")


def test_from_the_lecture_to_the_marks(new_tab):
    lecturer = new_tab(width=1280, height=720)
    accuracy = grow_and_prune(lecturer)
    present_a_forest(lecturer)
    compare_the_methods(lecturer)
    assert run_the_notebook(lecturer) == accuracy
    do_homework(new_tab(width=390).go(set_homework(lecturer)), new_tab())
    audit(lecturer.shows("Finished: 1 of 1"))
    expect(lecturer(".mark-grid tbody td")).to_have_text(["½", "×", "✓", "1.5"])
    (marks,) = csv.DictReader(downloaded(lecturer, "#homework-csv").splitlines())
    assert list(marks.values())[:5] == ["'=Ann", "0.5", "0", "1", "1.5"]
    lecturer.follow(".mark-grid tbody a").shows("-1", "#homework-gain-remarks")
