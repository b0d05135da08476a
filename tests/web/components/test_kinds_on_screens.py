"""Ordered, date and time columns, and the roles, on the screens that study a tree."""

import re
from collections import Counter

import pytest

from tests.api import Room
from tests.kinds import LEVELS, open_all_kinds
from tests.pages import holding, tables_of, text_of
from wakagi.charts.figures import percent
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE

STUDIES = [
    *(f"/evaluate?view={view}" for view in EVALUATE.views),
    *(f"/forest?trees=5&view={view}" for view in FOREST.views),
    "/worksheet",
]
CUTS = {
    "phone": ("3-4 hours", "up to “2-3 hours”", "「2-3 hours」まで"),
    "day": ("2026-04-13", "before Apr 13, 2026", "2026年4月13日 より前"),
    "sent": ("2027-01-13 09:05", "before Jan 13, 2027 09:05", "2027年1月13日 09:05 より前"),
    "lap": ("5:57", "before 5:57", "5:57 より前"),
}


@pytest.fixture
def session(api):
    return open_all_kinds(api)


@pytest.fixture
def get(session, new_browser):
    return lambda rest, language="en": new_browser(**{"Accept-Language": language}).get(
        f"/s/{session.id}{rest}"
    )


def cut(session, column):
    return session.do("split", node="r", split={"column": column, "threshold": CUTS[column][0]})


def ticks_of(response):
    """The labels across, and those up."""
    axes = re.findall(r'<g class="ticks(?: up)?">(.*?)</g>', response.text)
    return [re.findall(r">([^<]+)</text>", axis) for axis in axes[:2]]


@pytest.mark.parametrize("column", CUTS)
def test_a_cut_reads_in_its_columns_own_form(session, get, column):
    cut(session, column)
    assert CUTS[column][1] in text_of(get("/evaluate?view=trace"))
    assert CUTS[column][2] in text_of(get("/evaluate?view=trace", "ja"))


def test_a_small_threshold_has_no_exponent(api):
    session = api.open(text="x,y\n-0.00006,a\n-0.000058,b\n").do("grow")
    assert session.request("GET", "/export/rules").text.startswith("If x < -0.000059, ")


def test_a_heading_that_asks_gets_no_second_question_mark(api):
    session = api.open(text="Sleep?,y\n1,a\n2,b\n").do("grow")
    assert set(re.findall(r"Sleep\? < \S+", text_of(session.request("GET", "/export/svg")))) == {
        "Sleep? < 1.5"
    }


@pytest.mark.parametrize("target", ["tired", "lap", "phone"])
def test_no_screen_shows_seconds_or_seventeen_digits(session, get, target):
    session.do("set_target", column=target).do("grow")
    for rest in STUDIES:
        response = get(rest + "&x=day&y=sent" * ("?" in rest))
        assert response.status_code == 200, rest
        assert re.findall(r"\d{10,}|\d,\d{3},\d{3},\d{3}", text_of(response)) == [], rest


def test_a_time_target_is_predicted_as_a_time(api, new_browser):
    session = api.open(text="x,lap\n1,5:00\n1,5:10\n2,6:00\n2,6:20\n").do("grow")
    text = text_of(new_browser().get(f"/s/{session.id}/evaluate?view=trace&row=1"))
    assert "Prediction: 5:05 The actual value is 5:00, so the error is 0:05." in text


def test_a_maps_axes_name_levels_dates_and_times(get):
    assert ticks_of(get("/evaluate?view=regions&x=phone&y=lap")) == [
        LEVELS,
        ["5:00", "5:30", "6:00", "6:30", "7:00"],
    ]
    assert ticks_of(get("/evaluate?view=regions&x=day&y=lap", "ja"))[0] == [
        "4月9日",
        "4月23日",
        "5月7日",
        "5月21日",
    ]


def test_a_map_lists_the_levels_on_each_side(session, get):
    cut(session, "phone")
    (table,) = tables_of(get("/evaluate?view=regions&x=phone&y=lap"))
    assert [line[0] for line in table[1:]] == [", ".join(LEVELS[:3]), ", ".join(LEVELS[3:])]


@pytest.mark.parametrize(
    ("column", "typed", "said"),
    [
        ("phone", "over 4 hours", "phone is over 4 hours, so the row takes the branch from “3-4 hours”"),
        ("phone", "", "phone is (blank), so"),
        ("phone", "all day", "“all day” is not one of this column’s levels."),
        ("day", "2026-04-12", "day is Apr 12, 2026, so the row takes the branch “before Apr 13, 2026"),
        ("sent", "2027-01-13T09:05", "so the row takes the branch “from Jan 13, 2027 09:05"),
        ("lap", "5:56", "lap is 5:56, so the row takes the branch “before 5:57"),
        ("lap", "fast", "“fast” is not a time."),
    ],
)
def test_a_typed_row_is_traced(session, get, column, typed, said):
    cut(session, column)
    field = re.search(r'name="(v\d+)"', get("/evaluate?view=trace").text)[1]
    assert said in text_of(get(f"/evaluate?view=trace&{field}={typed}"))


@pytest.mark.parametrize(("threshold", "shown"), [(0.5, "0.333333"), (0.3333333, "0.3333333")])
def test_a_long_number_is_rounded_only_as_far_as_its_path_allows(api, new_browser, threshold, shown):
    session = api.open(text=f"x,y\n{1 / 3},a\n0,b\n1,b\n")
    session.do("split", node="r", split={"column": "x", "threshold": threshold})
    assert f'name="v0" value="{shown}"' in new_browser().get(f"/s/{session.id}/evaluate?view=trace").text


NAMING = [
    "/evaluate?view=trace",
    "/evaluate?view=regions",
    "/evaluate?actual=0&predicted=0",
    "/forest?trees=5&view=vote",
    "/forest?trees=5&view=making",
    "/worksheet",
]


def test_row_names_are_shown_until_they_are_made_private(session, get):
    session.do("grow")
    assert [rest for rest in NAMING if "Pupil-" not in get(rest).text] == []
    session.do("set_column", column="name", role="private")
    exports = [f"/export/{format}" for format in ("csv", "json", "python", "sklearn", "rules", "svg")]
    assert [rest for rest in NAMING + STUDIES + exports if "Pupil-" in get(rest).text] == []


def test_errors_by_group_are_those_of_the_groups_rows(session, get):
    session.do("set_cell", row=0, column="class", value="").configure(test_share=0.3).do("grow")
    names, found = [column["name"] for column in session.document["table"]["columns"]], session.get("/rows")
    rows = [dict(zip(names, row, strict=True)) for row in found["rows"]]
    marked = list(zip(rows, session.predict(*rows)["predictions"], found["test"], strict=True))
    for part, is_test in (("train", False), ("test", True)):
        sizes = Counter(row["class"] for row, _, test in marked if test == is_test)
        wrong = Counter(
            row["class"] for row, said, test in marked if test == is_test and said != row["tired"]
        )
        groups = session.get("/evaluation", by="class")[part]["groups"]
        assert {group["value"]: group["rows"] for group in groups} == sizes
        for group in groups:
            value = group["value"]
            assert group["confusion"][0][1] + group["confusion"][1][0] == wrong[value]
            right = percent(1 - wrong[value] / sizes[value])
            shown = rf" {re.escape(value or '(blank)')} {sizes[value]} rows? · {right} correct"
            assert re.search(shown, text_of(get(f"/evaluate?on={part}")))


def test_a_viewer_cannot_group_by_a_private_column(session, new_browser):
    session.do("set_column", column="class", role="private")
    refusal = new_browser().get(f"{session.path}/evaluation?by=class")
    assert refusal.json() == {"detail": "There is no column named “class”."}


def test_the_board_words_each_cut_in_its_students_own_table(session, new_browser):
    room = Room(session, may_edit=True)
    for column in ("phone", "day", "lap"):
        cut(room.join(column), column)
    renamed = room.join("renamed").do("set_column", column="sent", name="when")
    renamed.do("split", node="r", split={"column": "when", "threshold": CUTS["sent"][0]})
    board = text_of(holding(new_browser(), room.key).get(f"/r/{room.id}"))
    for column in CUTS:
        assert CUTS[column][1] in board
        assert CUTS[column][1] in room.get("/class.csv").text
