"""Ordered, date and time variables on the Grow screen."""

import html
import json
import re

import pytest

from tests.api import TRAPS
from tests.pages import HTMX, act, paste, text_of

LIKERT, DATES, TIMES = (
    (TRAPS / f"{name}.csv").read_text() for name in ("likert_order", "dates_daily", "race_times")
)
HABITS = "reads,y\n" + "Never,a\n" * 3 + "Sometimes,a\nSometimes,b\n" + "Always,b\n" * 3


def look(browser, path, **query):
    return browser.get(path, params=query, headers=HTMX)


def apply(browser, path, page):
    command = re.search(r'id="apply".*?name="command" value="([^"]*)"', page.text, re.DOTALL)[1]
    return act(browser, path, **json.loads(html.unescape(command)))


def labels_of(page, pattern):
    return [html.unescape(label) for label in re.findall(pattern, page.text)]


def test_an_ordered_variable_has_its_gain_between_each_two_levels(new_browser):
    browser = new_browser()
    page = look(browser, paste(browser, HABITS))
    assert labels_of(page, r"<li>(\w+)</li>") == ["Never", "Sometimes", "Always"]
    # 0.5 − 5/8 × 0.32, either side of "Sometimes".
    assert labels_of(page, r'<text class="gain-text[^>]*>([^<]*)') == ["0.300", "0.300"]


@pytest.mark.parametrize(
    ("table", "query", "branch"),
    [
        (LIKERT, {"column": "I enjoy maths"}, "up to “Neutral”"),
        (LIKERT, {"column": "I enjoy maths", "near": 0.41}, "up to “Disagree”"),
        (LIKERT, {"column": "I enjoy maths", "near": 1}, "up to “Agree”"),
        (LIKERT, {"column": "I enjoy maths", "cut": "Agree", "step": -1}, "up to “Disagree”"),
        (LIKERT, {"column": "I enjoy maths", "cut": "neutral"}, "up to “Disagree”"),
        (DATES, {"column": "date", "cut": "2026/4/9"}, "before Apr 9, 2026"),
        (DATES, {"column": "date", "cut": "2026-04-09", "step": 2}, "before Apr 11, 2026"),
        (DATES, {"column": "date", "near": 0}, "before Apr 2, 2026"),
        (TIMES, {"column": "1500m time"}, "before 5:57"),
        (TIMES, {"column": "1500m time", "cut": "5:20"}, "before 5:20"),
        (TIMES, {"column": "1500m time", "cut": "5:57", "step": 1}, "before 6:03"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_cut_that_is_pointed_at_stepped_to_or_typed_is_applied(new_browser, table, query, branch):
    browser = new_browser()
    path = paste(browser, table)
    apply(browser, path, look(browser, path, node="r", **query))
    assert re.search(r'data-node="r-0"[^>]*>\s*<title>(.*)', look(browser, path, node="r").text)[1] == branch


def test_a_level_that_is_written_as_a_number_is_not_taken_for_its_place(new_browser):
    browser = new_browser()
    path = paste(browser, "children,y\n" + "1,a\n2,a\n3,b\nmany,b\n" * 3)
    act(browser, path + "/table", "set_column", column="children", kind="ordered")
    page = apply(browser, path, look(browser, path, node="r", column="children", cut="3"))
    assert "up to “2”" in text_of(page)


def test_a_text_that_is_no_date_is_refused_and_kept(new_browser):
    browser = new_browser()
    path = paste(browser, DATES)
    page = look(browser, path, node="r", column="date", cut="soon")
    assert 'value="soon"' in page.text
    assert "“soon” is not a date" in text_of(apply(browser, path, page))


def test_blank_levels_can_be_sent_the_other_way(new_browser):
    browser = new_browser()
    path = paste(browser, HABITS + ",a\n")
    other_way = re.search(r'id="blanks" href="([^"]*)"', look(browser, path).text)[1]
    page = browser.get(path + html.unescape(other_way), headers=HTMX)
    assert "Blanks (1) go right" in text_of(page)


@pytest.mark.parametrize(
    ("table", "column", "ticks"),
    [
        (DATES, "date", r"Apr \d+"),
        (TIMES, "1500m time", r"\d:[03]0"),
        (
            "day,y\n" + "".join(f"{1990 + n}-06-0{n % 9 + 1},{'ab'[n > 9]}\n" for n in range(24)),
            "day",
            r"\d{3}[05]",
        ),
    ],
    ids=["days", "times", "years"],
)
def test_an_axis_is_labelled_in_its_variables_own_form(new_browser, table, column, ticks):
    browser = new_browser()
    chart = re.search(rf'Cut on {column}".*?</div>', look(browser, paste(browser, table)).text, re.DOTALL)[0]
    labels = re.findall(r'y="100%"[^>]*>([^<]*)', chart)
    assert len(labels) > 1
    assert [label for label in labels if not re.fullmatch(ticks, label)] == []


def test_all_the_numbers_names_each_cut_by_its_level(new_browser):
    browser = new_browser()
    page = look(browser, paste(browser, LIKERT), node="r", candidates=0)
    assert labels_of(page, r"data-close>([^<]+)") == [
        "Strongly disagree",
        "up to “Disagree”",
        "up to “Neutral”",
        "up to “Agree”",
    ]


def test_a_nodes_own_chart_cuts_between_the_levels(new_browser):
    browser = new_browser()
    path = paste(browser, "reads,y\n" + "Never,a\nSometimes,b\nAlways,b\n" * 3)
    act(browser, path, "set_detail", detail="data")
    root = re.search(r'data-node="r".*?</a>', act(browser, path, "grow").text, re.DOTALL)[0]
    cut = 2 * float(re.search(r'class="mean" d="M([\d.]+)', root)[1])
    clouds = [[int(x) for x in re.findall(r"M(\d+)", dots)] for dots in re.findall(r'"dots[^>]*', root)]
    assert max(clouds[0]) < cut < min(clouds[1])


def test_a_mark_in_a_pile_has_its_rows_name(new_browser):
    browser = new_browser()
    rows = ["Owl,Always,b", "Cat,Never,b", "Dog,Sometimes,a", "Ant,Never,a", "Bee,Always,b"]
    path = paste(browser, "\n".join(["animal,reads,y", *rows]))
    act(browser, path + "/table", "set_column", column="animal", role="row_name")
    named = re.findall(r'<circle cx="(\d+)"[^>]*><title>(\w+)', look(browser, path).text)
    assert [name for _, name in sorted(named, key=lambda mark: int(mark[0]))][:3] == ["Ant", "Cat", "Dog"]


def test_the_gain_of_a_time_target_has_its_unit(new_browser):
    browser = new_browser()
    path = paste(browser, "age,wakes\n" + "10,6:00\n" * 4 + "20,6:02\n" * 4)
    # Every row is 60 seconds from the mean.
    assert re.search(r"= 3,?600\S* seconds²", text_of(look(browser, path, node="r")))


@pytest.mark.parametrize("right", ["0", "1", "0.1", "1.2"])
def test_each_group_is_worked_on_its_own_side_of_the_card(new_browser, right):
    browser = new_browser()
    path = paste(browser, "pet,y\n" + "cat,a\n" * 3 + "dog,b\n" * 4 + "fish,b\n" * 6)
    page = look(browser, path, node="r", column="pet", right=right)
    card = [re.findall(r"<span>(cat|dog|fish)<", side) for side in page.text.split('class="side"')[1:]]
    worked = [names.split(", ") for names in labels_of(page, r'class="child-head">\s*<b>([^<]*)')]
    assert worked == card
