"""Ordered, date and time columns, ticks, roles and the default target, from upload to prediction."""

import json
import random
from collections import Counter
from datetime import date, timedelta

import pytest
from pytest import approx

from tests.api import Room

LIKERT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
MATHS = "I enjoy maths"


def columns(session):
    return {column["name"]: column for column in session.document["table"]["columns"]}


def root(session):
    return session.nodes["r"]


def notices(session):
    return " ".join(session.document["table"]["notices"])


def test_a_japanese_form_needs_no_correction(api):
    session = api.trap("forms_ja")
    stamp, phone, *apps, sleepy = columns(session).values()
    assert stamp["role"] == "private"
    assert phone["levels"] == ["1時間未満", "1〜2時間", "2〜3時間", "3〜4時間", "4時間以上"]
    assert [app["name"].split(": ")[1] for app in apps] == ["ゲーム", "メッセージ", "動画", "音楽"]
    assert session.document["table"]["target"] == sleepy["name"]
    assert root(session.do("grow"))["split"]["groups"] == [phone["levels"][:3], phone["levels"][3:]]
    assert root(session)["gain"] == approx(0.1613, abs=5e-5)


@pytest.mark.parametrize(("trap", "column"), [("small", "Hobbies: Sport"), ("codes3", "Q3: 2")])
def test_one_tick_gets_every_row_right(api, trap, column):
    session = api.trap(f"multi_select_{trap}").do("split", node="r")
    assert root(session)["split"]["column"] == column
    assert session.correct == session.document["table"]["rows"]


@pytest.mark.parametrize(
    ("trap", "threshold", "gain"),
    [("dates_daily", "2026-04-13", 0.5), ("race_times", "5:57", 35 / 72), ("forms_quiz_score", 5.5, 0.5)],
)
def test_worked_thresholds(api, trap, threshold, gain):
    node = root(api.trap(trap).do("split", node="r"))
    assert node["split"]["threshold"] == threshold
    assert node["gain"] == approx(gain)


def test_an_ordered_variable_is_cut_between_neighbours(api):
    session = api.trap("likert_order").do("split", node="r")
    assert root(session)["split"]["groups"] == [LIKERT[:3], LIKERT[3:]]
    assert root(session)["gain"] == approx(0.213333, abs=1e-6)
    session.do("set_column", column=MATHS, kind="category").do("split", node="r")
    assert root(session)["gain"] == approx(0.300833, abs=1e-6)


def test_bands_and_an_ordered_target_go_by_their_numbers(api):
    session = api.trap("banded_order")
    assert columns(session)["study time"]["levels"] == ["0-4 h", "5-9 h", "10-14 h", "15-19 h"]
    assert session.document["table"]["classes"] == ["1年", "2年", "10年", "11年"]


@pytest.mark.parametrize("trap", ["top_coded", "singular_unit"])
def test_worded_numbers_have_no_blanks(api, trap):
    first = api.trap(trap).document["table"]["columns"][0]
    assert (first["kind"], first["blanks"]) == ("number", 0)


def test_a_declared_code_is_blank(api):
    session = api.trap("missing_code").do("set_column", column="score", blank_values=["−99.0"])
    assert (root(session)["rows"], root(session)["prediction"]) == (18, approx(59.78, abs=0.005))
    assert root(session.do("set_cell", row=0, column="score", value=-99))["rows"] == 17
    assert root(session.do("set_column", column="score", blank_values=[]))["rows"] == 20


@pytest.mark.parametrize(
    ("trap", "target"), [("forms_comment_last", "Breakfast"), ("constant_last", "tired")]
)
def test_the_default_target_is_the_last_column_that_could_be_one(api, trap, target):
    assert api.trap(trap).document["table"]["target"] == target


def test_a_date_is_never_the_target(api):
    session = api.open(text="x,y,day\n1,a,2027-01-20\n2,b,2027-01-21\n3,b,2027-01-22\n")
    assert session.document["table"]["target"] == "y"
    assert session.attempt("set_target", column="day").status_code == 422
    assert session.attempt("set_column", column="y", kind="date").status_code == 422


def test_a_time_is_predicted_as_a_time(api):
    session = api.open(text="x,run\n1,5:00\n1,5:02\n9,7:00\n9,7:01\n").do("grow")
    assert session.predict({"x": 1}, {"x": 9})["predictions"] == ["5:01", "7:00:30"]


def test_a_variable_that_restates_the_target_gets_a_notice(api):
    rows = "".join(f"{row},{row % 2},{'np'[row % 2]}\n" for row in range(12))
    session = api.open(text="x,code,result\n" + rows)
    assert "“code” matches the target" in notices(session)
    assert "matches the target" not in notices(session.do("set_cell", row=0, column="code", value=1))


def gini(labels):
    return 1 - sum((count / len(labels)) ** 2 for count in Counter(labels).values()) if labels else 0


WRITERS = {
    "ordered": lambda value: LIKERT[value],
    "date": lambda value: str(date(2026, 12, 25) + timedelta(days=3 * value)),
    "time": lambda value: f"{8 + value}:{7 * value:02}",
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", WRITERS)
def test_the_best_split_agrees_with_brute_force(api, kind, seed):
    draw = random.Random(seed)
    rows = [(draw.choice([None, *range(5)]), draw.choice("abc")) for _ in range(40)]
    written = ["" if value is None else WRITERS[kind](value) for value, _ in rows]
    session = api.open(text="x,y\n" + "".join(f"{x},{y}\n" for x, (_, y) in zip(written, rows, strict=True)))

    def gain(branches):
        sides = [[y for (_, y), at in zip(rows, branches, strict=True) if at == side] for side in (0, 1)]
        return gini([y for _, y in rows]) - sum(len(side) * gini(side) for side in sides) / len(rows)

    best = max(
        gain([blank if value is None else int(value >= cut) for value, _ in rows])
        for cut in range(1, 5)
        for blank in (0, 1)
    )
    assert root(session.do("split", node="r"))["gain"] == approx(best)
    paths = session.predict(*({"x": x} for x in written))["paths"]
    assert gain([int(path[-1][-1]) for path in paths]) == approx(best)


@pytest.mark.parametrize("trap", ["likert_order", "dates_daily", "race_times"])
def test_a_split_can_be_sent_back_as_it_was_given(api, trap):
    session = api.trap(trap)
    best = session.candidates()["best"]
    assert root(session.do("split", node="r", split=best))["split"] == best


def test_a_curve_gives_dates(api):
    curve = api.trap("dates_daily").offers(curves=True)["date"]["curve"]
    assert curve["thresholds"][:2] == ["2026-04-02", "2026-04-03"]


@pytest.mark.parametrize(
    "split",
    [
        {"column": MATHS, "groups": [LIKERT[::2], LIKERT[1::2]]},
        {"column": MATHS, "groups": [LIKERT[:1], LIKERT[2:]]},
        {"column": MATHS, "groups": [LIKERT[:1], LIKERT[1:2], LIKERT[2:]]},
        {"column": MATHS, "groups": [LIKERT, ["Maybe"]]},
        {"column": MATHS, "threshold": 1e308},
    ],
)
def test_a_split_that_ignores_the_order_is_refused(api, split):
    assert api.trap("likert_order").attempt("split", node="r", split=split).status_code == 422


@pytest.mark.parametrize("threshold", ["soon", "", "2030-01-01", 1.7976931348623157e308])
def test_a_threshold_that_is_no_date_in_the_node_is_refused(api, threshold):
    split = {"column": "date", "threshold": threshold}
    assert api.trap("dates_daily").attempt("split", node="r", split=split).status_code == 422


def test_a_cut_keeps_its_meaning_when_levels_move(api):
    session = api.trap("likert_order").do("split", node="r")
    levels = ["Hate it", "Disagree", "Strongly disagree", *LIKERT[2:]]
    session.do("set_column", column=MATHS, levels=levels)
    assert root(session)["split"]["groups"] == [levels[:4], levels[4:]]
    assert session.predict({MATHS: "Hate it"})["paths"] == [["r", "r-0"]]


def test_a_cut_that_the_new_order_cannot_keep_is_removed(api):
    session = api.trap("likert_order").do("split", node="r")
    session.do("set_column", column=MATHS, levels=[*LIKERT[1:], LIKERT[0]])
    assert root(session)["split"] is None
    assert "were removed" in notices(session)


def test_a_typed_level_takes_its_place_in_the_scale(api):
    session = api.trap("likert_order").do("split", node="r")
    session.do("set_cell", row=0, column=MATHS, value="Somewhat disagree")
    assert root(session)["split"]["groups"] == [[*LIKERT[:2], "Somewhat disagree", "Neutral"], LIKERT[3:]]


@pytest.mark.parametrize("levels", [LIKERT[1:], [*LIKERT, "agree"]])
def test_an_order_must_hold_each_value_once(api, levels):
    assert api.trap("likert_order").attempt("set_column", column=MATHS, levels=levels).status_code == 422


def test_a_word_is_refused_among_dates(api):
    refused = api.trap("dates_daily").attempt("set_cell", row=0, column="date", value="soon")
    assert "is not a date" in refused.json()["detail"]


@pytest.mark.parametrize("trap", ["forms_ja", "dates_daily", "race_times", "top_coded", "banded_order"])
def test_a_saved_file_opens_the_same(api, trap):
    session = api.trap(trap).do("grow")
    saved = session.request("GET", "/export/json").content
    opened = api.open(saved)
    assert json.loads(saved)["format"] == 2
    assert opened.document["nodes"] == session.document["nodes"]
    assert opened.get("/rows") == session.get("/rows")


def test_a_plain_table_is_still_saved_in_the_first_format(api):
    assert api.open(sample="iris").get("/export/json")["format"] == 1


def test_only_a_private_column_is_kept_from_viewers_and_rooms(api):
    session = api.open(text="Name,club,note,x,y\n" + "Aki,go,p,1,a\nBen,art,q,2,b\n" * 3)
    for name, role in {"Name": "row_name", "club": "group", "note": "private"}.items():
        session.do("set_column", column=name, role=role)
    shown = [("Name", "row_name"), ("club", "group"), ("x", "variable"), ("y", "variable")]
    for document in (api.client.get(session.path).json(), Room(session).join("Cleo").document):
        assert [(column["name"], column["role"]) for column in document["table"]["columns"]] == shown
    assert list(session.offers()) == ["x"]


@pytest.mark.parametrize("trap", ["banded_order", "race_times"])
def test_the_hidden_test_set_scores_the_new_kinds(api, trap):
    session = api.trap(trap)
    rows = [",".join(row) for row in session.get("/rows")["rows"]]
    room = Room(api.open(text="\n".join(["x,y", *rows * 8])), sealed_share=0.25)
    room.join("Aki").do("grow")
    assert room.do("open_sealed")[0]["sealed"] == 1


def test_roles_and_codes_come_back_from_a_saved_file(api):
    session = api.trap("repeated_names").do("set_column", column="Name", role="row_name")
    session.do("set_column", column="hours of sleep", blank_values=["5"])
    assert columns(api.open(session.request("GET", "/export/json").content)) == columns(session)
