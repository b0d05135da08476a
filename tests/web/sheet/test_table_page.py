import json
import re

import pytest

from tests.api import Room
from tests.pages import HTMX, act, holding, open_sample, paste, text_of
from wakagi import cache
from wakagi.session.apply import apply, start
from wakagi.session.commands import ShowRegions
from wakagi.session.sources.samples import sample_source
from wakagi.table.edits.apply import SetColumn
from wakagi.table.limits import Limits

MARKS = "team,hours,club,result\n" + "\n".join(
    f"Secret{'AB'[row % 2]},{row * 5 % 8}.5,{'pq'[row % 3 > 0]},{'yn'[row > 3]}" for row in range(8)
)
JAPANESE = {"Accept-Language": "ja"}


@pytest.mark.parametrize("reading", [{"decimal": ","}, {"header_row": 0}, {"separator": ";"}])
@pytest.mark.parametrize(
    "edits",
    [
        [("set_column", {"column": "team", "use": False})],
        [("add_column", {"at": 0}), ("set_column", {"column": "team", "name": "who", "use": False})],
        [("delete_column", {"column": "team"})],
    ],
)
def test_reading_again_does_not_publish_a_withheld_column(new_browser, edits, reading):
    owner, viewer = new_browser(), new_browser()
    path = paste(owner, MARKS)
    assert "Secret" in viewer.get(path + "/table").text
    assert "discards your edits" not in owner.get(path + "/table").text
    for kind, fields in edits:
        assert "discards your edits" in act(owner, path + "/table", kind, **fields).text
    for change in (reading, {"separator": ",", "header_row": 1}):
        page = owner.post(path + "/reading", data=change, headers=HTMX).text
        assert ("Secret" in page, "discards your edits" in page) == (True, False)
        seen = viewer.get(path + "/table")
        assert (seen.status_code, "Secret" in seen.text) == (200, False)
        assert ("hours" in seen.text) == ("separator" not in reading)


def test_only_columns_in_use_are_offered_as_the_target(new_browser):
    path = paste(browser := new_browser(), MARKS)
    page = act(browser, path + "/table", "set_column", column="team", use=False).text
    select = re.search(r'<select id="target".*?</select>', page)[0]
    assert re.findall(r'value="(\w+)"', select) == ["hours", "club", "result"]


def test_a_block_typed_in_japanese_keeps_a_samples_own_values(new_browser):
    path = open_sample(browser := new_browser(**JAPANESE), "play_tennis")
    act(
        browser,
        path + "/table",
        "set_cells",
        row=14,
        column="outlook",
        text="晴れ\t暑い\t高い\tあり\tする\r\n",
    )
    act(browser, path + "/table", "set_cells", row=-1, column="play", text="する\nしない")
    api = path.replace("/s/", "/api/sessions/")
    assert browser.get(api + "/rows").json()["rows"][14] == ["sunny", "hot", "high", "TRUE", "yes"]
    table = browser.get(api).json()["table"]
    assert (table["target"], table["classes"]) == ("する", ["no", "yes"])


@pytest.mark.parametrize(
    "values", [("1.7e308", "-1.7e308", "1.5"), ("1e-300", "1e30", "1.5"), ("5e-324", "0", "0")]
)
def test_extreme_numbers_are_drawn(new_browser, values):
    rows = "".join(f"{value},{label}\n" for value, label in zip(values, "ABA", strict=True))
    path = paste(browser := new_browser(), "x,y\n" + rows * 2)
    assert [browser.get(path + rest).status_code for rest in ("/table", "", "/worksheet")] == [200] * 3


def test_a_renamed_column_stays_on_its_axis():
    bench = start(sample_source("iris"), Limits()).bench
    bench = apply(bench, ShowRegions(columns=("sepal_width_cm", "petal_width_cm"))).bench
    bench = apply(bench, SetColumn(column="petal_width_cm", name="width")).bench
    assert bench.state.regions == ("sepal_width_cm", "width")


def test_a_setting_with_nothing_to_act_on_is_refused_but_a_preset_never_is(api):
    iris, titanic = api.open(sample="iris"), api.open(sample="titanic")
    assert titanic.attempt("configure", settings={"cuts": "grid"}).status_code == 422
    assert iris.attempt("configure", settings={"categories": "multiway"}).status_code == 422
    iris.configure(criterion="entropy", categories="multiway").configure(max_depth=2)
    iris.configure(criterion="gain_ratio", categories="multiway")


def test_a_sealed_room_starts_from_no_splits_and_its_dialog_says_so(api, new_browser):
    iris = api.open(sample="iris").do("grow")
    assert len(Room(iris, sealed_share=0.3).join("1").nodes) == 1
    assert len(Room(iris).join("1").nodes) == len(iris.nodes)
    browser = holding(new_browser(), iris.key)
    assert "starts with no splits" in text_of(browser.get(f"/s/{iris.id}/room", headers=HTMX))
    lesson = browser.post("/lessons", data={"lesson": "impurity"}).headers["location"]
    assert "lesson’s first step" in text_of(browser.get(lesson + "/room", headers=HTMX))


def test_a_copy_of_a_forests_tree_does_not_name_the_student(api, new_browser):
    student = Room(api.open(sample="iris")).join("Hanako")
    browser = holding(new_browser(), student.key)
    path = browser.post(f"/s/{student.id}/forest/copies").headers["location"]
    assert "<title>Iris, tree 1 · Wakagi</title>" in browser.get(path).text


def test_a_samples_words_for_its_values_stay_in_their_own_column(new_browser):
    browser = new_browser()
    path = open_sample(browser, "titanic")
    pasted = 'survived\tswims\n"survived"\tyes\ndied\tno\ndied\tdied'
    assert (
        act(browser, path + "/table", "set_cells", row=-1, column="survived", text=pasted).status_code == 200
    )
    stored = browser.get("/api" + path.replace("/s/", "/sessions/") + "/export/csv").text.splitlines()[1:4]
    assert [line.split(",")[3:5] for line in stored] == [["yes", "yes"], ["no", "no"], ["no", "died"]]
    shown = browser.get(path + "/export/csv").text.splitlines()[1:4]
    assert [line.split(",")[3:5] for line in shown] == [["survived", "yes"], ["died", "no"], ["died", "died"]]


@pytest.mark.parametrize(
    "command",
    [
        {"type": "set_cell", "row": 0, "column": "club", "value": "a\ud800b"},
        {"type": "set_cell", "row": 0, "column": "a\ud800b", "value": "p"},
        {"type": "set_cells", "row": 0, "column": "club", "text": "a\ud800b"},
        {"type": "set_column", "column": "club", "name": "a\ud800b"},
        {"type": "set_column", "column": "club", "also": ["a\ud800b"]},
        {"type": "add_column", "name": "a\ud800b"},
        {"type": "delete_column", "column": "a\ud800b"},
    ],
)
def test_half_a_surrogate_pair_is_refused(api, command):
    session = api.open(text=MARKS)
    headers = session.headers | {"Content-Type": "application/json"}
    reply = api.client.post(session.path + "/commands", content=json.dumps(command), headers=headers)
    assert reply.status_code == 422


def test_names_pasted_into_the_grid_stay_private_when_the_edits_are_replayed(api):
    session = api.open(text="a,b\n1,p\n2,q\n")
    session.do("set_cells", row=-1, column="a", text="Student number\tb\n7\tp\n7\tq")
    cache.tables.clear()
    assert [column["use"] for column in session.get()["table"]["columns"]] == [False, True]


def test_a_target_that_is_renamed_to_name_gives_way(api):
    session = api.open(text=MARKS).do("set_column", column="result", name="Name")
    assert session.document["table"]["target"] == "club"
