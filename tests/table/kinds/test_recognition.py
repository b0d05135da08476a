"""Dates, times, ordered answers, worded numbers and tick-all answers beside their look-alikes."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.table.helpers import content, in_use, one_column, press, read, said
from wakagi.table.kinds.inference import Declared, read_columns
from wakagi.table.limits import Limits
from wakagi.table.options import ReadOptions
from wakagi.table.reading import read_table
from wakagi.table.texts import Texts, pack


def column(*cells):
    return one_column(*cells, header_row=1, keep_subheaders=True, keep_footer=True)


@pytest.mark.parametrize(
    ("text", "value"),
    {
        **dict.fromkeys(
            [
                *(
                    "2027-01-23",
                    "2027/1/23",
                    "2027.1.23",
                    "23.01.2027",
                    "23. 1. 2027",
                    "1/23/2027",
                    "23/1/27",
                ),
                *("23 Jan 2027", "23-Jan-27", "January 23rd, 2027", "Sat, 23 January 2027", "2027年1月23日"),
                *("２０２７年１月２３日（土）", " 2027-01-23 00:00:00 "),
            ],
            "2027-01-23",
        ),
        "2027-01-23T09:05:04.120Z": "2027-01-23T09:05:04",
        "2027/01/23 9:05:04 PM GMT+9": "2027-01-23T21:05:04",
        "2027/01/23 12:05:04 午前 GMT+9": "2027-01-23T00:05:04",
        "2027年1月23日 午後3時5分": "2027-01-23T15:05",
        "1/23/2027 9:05": "2027-01-23T09:05",
        "29.02.1904": "1904-02-29",
        "6:45": "6:45",
        "06:45:00": "6:45",
        "1:02:03": "1:02:03",
        "75:12": "75:12",
        "6:45 pm": "18:45",
        "12:10 AM": "0:10",
        "6時45分": "6:45",
    }.items(),
)
def test_dates_and_times_as_people_write_them(text, value):
    assert content(column(text, "", text))["x"] == [value, None, value]


@pytest.mark.parametrize(
    "text", ["2027-02-29", "13/13/2027", "1.2.10", "6:75", "3:1", "5:06.3", "12 Foo 2027"]
)
def test_look_alikes_of_dates_and_times_stay_categories(text):
    assert column(text, text).column("x").kind == "category"


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.datetimes(datetime(1000, 1, 1)).map(lambda d: d.replace(microsecond=0)), max_size=8),
    st.sampled_from(["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d %b %Y, %H:%M:%S"]),
)
def test_dates_agree_with_the_standard_library(moments, form):
    moments = [datetime(2027, 1, 23, 1, 2, 3), *moments]
    cells = column(*(moment.strftime(form) for moment in moments)).column("x").cells
    assert cells.numbers.tolist() == [(m - datetime(1970, 1, 1)) / timedelta(seconds=1) for m in moments]


def test_one_date_settles_day_and_month_for_its_column():
    table = column("1/2/2027", "25/2/2027")
    assert content(table)["x"] == ["2027-02-01", "2027-02-25"]
    assert table.notices == ()


def test_an_open_order_of_day_and_month_is_asked_about():
    table = column("1/2/2027", "1/3/2027")
    assert content(table)["x"] == ["2027-01-02", "2027-01-03"]
    swapped = press(table, "Swap day and month")
    assert content(swapped)["x"] == ["2027-02-01", "2027-03-01"]
    assert swapped.notices == ()
    assert press(table, "They are right").notices == ()


def test_a_stray_word_among_dates_is_blank_and_listed():
    table = column(*(f"2027-01-{day}" for day in range(10, 25)), "soon")
    assert table.column("x").cells.blanks == 1
    assert "soon" in said(table)


@pytest.mark.parametrize(
    "levels",
    [
        "Strongly Disagree|Somewhat disagree|Neither agree nor disagree|AGREE",
        "1. Disagree|2. Neutral|3. Agree",
        "never|rarely|sometimes|often|always",
        "Easy|about right|Very hard",
        "少ない|ふつう|多い",
        "1 - Not at all|2|3|10 (very much)",
        "ほとんどない|週に1日|週に2〜3日|毎日",
        "Never|Once a month|Once a week|Every day",
        "そう思わない|あまりそう思わない|どちらとも言えない|ややそう思う|とてもそう思う",
        "当てはまらない|どちらかといえば、当てはまらない|どちらかといえば、当てはまる|当てはまる",
        "全くない|たまにある|時々ある|よくある",
        "0-4|5-9|10-14|15+",
        "Under 18|18–24|25 to 34|65 or older",
        "None|Less than 30 minutes|30-60 minutes|1-2 hours|More than 2 hours",
        "0|1|2|3|more than 3",
        "$0-$999|$1,000-$9,999|$10,000+",
        "below -10|-10 to -1|0 to 9",
        "before 6:30|6:30-7:00|7:00-7:30|after 7:30",
        "Never|Once a week|2-3 times a week|4+ times a week",
        "30分未満|30分〜1時間|1時間〜1時間半|1時間30分以上2時間未満|2時間以上",
        "～999円|1000～4999円|5000～1万円|1万円～",
        "しない|週1〜2回|週3〜4回|毎日",
        "2月|10月|11月",
        "2026年9月|2026年10月|2027年1月",
        "10代|20代|30代|60代以上",
        "Year 7|Year 9|Year 10",
        "1st|2nd|3rd|10th",
    ],
)
def test_labels_with_an_order_of_their_own(levels):
    labels = levels.split("|")
    assert column(*labels[::-1] * 3).column("x").cells.levels == tuple(labels)


@pytest.mark.parametrize(
    "labels",
    [
        "1組|2組|3組",
        "Room 1|Room 2|Room 12",
        "1-0|2-1|0-3",
        "1-2|1-3|2-3",
        "1st|2nd|3rd|crew",
        "Agree|Disagree|Pizza",
        "週1回|月1回|年2回",
        "Osaka, Japan|Kyoto, Japan|Paris, France|Lyon, France",
        "Yes|Yes, often|Yes, sometimes|No|No, never",
        "Smith, John|Smith, Ann|Jones, Ann|Jones, John",
    ],
)
def test_labels_with_no_order_and_no_ticks_stay_categories(labels):
    assert column(*labels.split("|") * 3).column("x").kind == "category"


def test_an_answer_off_the_scale_is_blank_until_it_is_kept():
    table = column("Agree", "Don't know", "Disagree", "Neutral")
    assert content(table)["x"] == ["Agree", None, "Disagree", "Neutral"]
    assert content(press(table, "Keep them as values"))["x"][1] == "Don't know"


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        ("7.00 / 10|10.00 / 10|0 / 10", [7, 10, 0]),
        ("17/20|3/20", [17, 3]),
        ("0|1|2|5 or more|5 or more", [0, 1, 2, 5, 5]),
        ("2 or fewer|3|4|10+", [2, 3, 4, 10]),
        ("0回|1回|2回|3回以上", [0, 1, 2, 3]),
        ("1 hour|2 hours|3+ hours", [1, 2, 3]),
        ("1 sibling|2 siblings|0 siblings", [1, 2, 0]),
        ("10 minutes|25 minutes|5 minutes", [10, 25, 5]),
    ],
)
def test_worded_numbers_are_numbers_with_a_notice(texts, numbers):
    table = column(*texts.split("|"))
    assert content(table)["x"] == numbers
    assert table.notices


@pytest.mark.parametrize("texts", ["1/2|3/4|1/3", "7+|12+|18+", "1 cat|2 dogs|3 cats"])
def test_look_alikes_of_worded_numbers_stay_categories(texts):
    assert column(*texts.split("|") * 2).column("x").kind == "category"


def test_measurements_with_a_bound_among_them_stay_numbers():
    assert column(*(f"{n}.5" for n in range(1, 60)), "<0.5").column("x").kind == "number"


@pytest.mark.parametrize("cells", ["1,5|2,5|3,5|1|2|3|5", "1,3|1,7|2,3|2,0|1|2|3", "1,200|1|2|2,300"])
def test_decimal_commas_are_not_ticks(cells):
    assert column(*cells.split("|") * 2).column("x").kind == "number"


def ticked(table):
    """For each row, the options that say yes."""
    options = {name[3:]: values for name, values in content(table).items() if name.startswith("x: ")}
    return [{name for name, values in options.items() if values[row] == "yes"} for row in range(table.rows)]


@pytest.mark.parametrize(
    "write", [", ".join, ";".join, "|".join, lambda options: "".join(f"{option};" for option in options)]
)
def test_ticks_in_each_form_of_export(write):
    books, games, sport = "Books, comics and magazines", "Games (phone, console)", "Sport"
    answers = [[books], [books, games], [sport, games], [sport], [games], [books, games, sport]] * 2
    assert ticked(column(*map(write, answers))) == list(map(set, answers))


def test_a_skipped_tick_question_is_blank():
    assert content(column("a, b", "", "b", "a", "b, a"))["x: a"] == ["yes", None, "no", "yes", "yes"]


def test_answers_written_in_share_one_column():
    table = column(*["a, b", "b", "a"] * 4, "a, kites", "chess", "b, judo", "go")
    assert list(content(table)) == ["x: a", "x: b", "x: …", "y"]


TICKS = "Name,apps,y\n" + 'Aki,"a, b",p\nBen,b,q\nCleo,a,q\n' * 2


def test_splitting_ticks_can_be_undone():
    assert in_use(press(read(TICKS), "Keep the answers whole", TICKS)) == ["apps", "y"]


def test_ticks_stay_whole_where_their_columns_would_pass_the_limit():
    assert in_use(read_table(TICKS, limits=Limits(columns=3))) == ["apps", "y"]


def test_what_a_file_declares_is_not_guessed():
    texts = [Texts(pack(["1", "2", "1"])), Texts(pack(["b", "a", "b"]))]
    declared = {0: Declared(kind="category"), 1: Declared(kind="ordered", levels=("b", "a", "c"))}
    columns, _, _ = read_columns(["p", "q"], texts, ReadOptions(), Limits(), declared=declared)
    assert [(each.kind, each.cells.levels) for each in columns] == [
        ("category", ()),
        ("ordered", ("b", "a", "c")),
    ]


@pytest.mark.parametrize(
    ("heading", "used"), [("Completion time", False), ("開始時刻", False), ("measured", True)]
)
def test_a_forms_own_clock_is_private(heading, used):
    table = read(f"{heading},y\n" + "".join(f"2027-01-23 9:{10 + row}:07,{row % 2}\n" for row in range(12)))
    assert table.columns[0].use == used
