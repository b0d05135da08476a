import random

import pytest

from tests.api import on_both_databases
from tests.cases import usually
from wakagi import cache
from wakagi.store.rights import Secrets

SURVEY = (
    "hours,club,result\n1,art,fail\n2,art,fail\n3,judo,fail\n6,judo,pass\n7,band,pass\n9,band,pass\n,art,\n"
)


def without_revision(document):
    return {name: value for name, value in document.items() if name not in ("revision", "key")}


def test_a_session_has_the_documented_shape(api):
    iris = api.open(sample="iris").do("split", node="r").document
    assert iris["url"] == f"http://testserver/s/{iris['id']}"
    assert iris["table"] | {"columns": iris["table"]["columns"][2]} == {
        "rows": 150,
        "target": "species",
        "task": "classification",
        "classes": ["setosa", "versicolor", "virginica"],
        "columns": {
            "name": "petal_length_cm",
            "kind": "number",
            "role": "variable",
            "use": True,
            "blanks": 0,
            "blank_values": [],
        },
        "notices": [],
    }
    assert iris["nodes"][1] == {
        "id": "r-0",
        "rows": 50,
        "counts": [50, 0, 0],
        "impurity": 0,
        "prediction": "setosa",
        "split": None,
        "gain": None,
    }


def test_rows_come_as_read_and_a_blank_target_is_left_out_with_a_notice(api):
    survey = api.open(text=SURVEY)
    assert survey.get("/rows", offset=5) == {
        "rows": [[9, "band", "pass"], [None, "art", None]],
        "test": [False] * 2,
    }
    assert survey.nodes["r"]["rows"] == 6
    assert survey.document["table"]["notices"] == ["Rows with a blank target are left out of the tree: 1."]


def test_a_typed_threshold_is_kept_and_changing_a_split_drops_what_lay_below(api):
    iris = api.open(sample="iris").do("grow")
    iris.do("split", node="r-1", split={"column": "sepal_length_cm", "threshold": 6.123456789})
    assert list(iris.nodes) == ["r", "r-0", "r-1", "r-1-0", "r-1-1"]
    assert iris.nodes["r-1"]["split"]["threshold"] == 6.123456789
    assert list(iris.do("unsplit", node="r").nodes) == ["r"]


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        (
            {"type": "split", "node": "r", "split": {"column": "hours", "threshold": 1}},
            422,
            "above 1 and at most 9",
        ),
        (
            {"type": "split", "node": "r", "split": {"column": "hours", "threshold": 9.5}},
            422,
            "one side empty",
        ),
        ({"type": "split", "node": "r", "split": {"column": "result", "groups": []}}, 422, "not one of"),
        (
            {"type": "split", "node": "r", "split": {"column": "club", "threshold": 2}},
            422,
            "holds categories",
        ),
        (
            {"type": "split", "node": "r", "split": {"column": "club", "groups": [["art"], ["band"]]}},
            422,
            "exactly one",
        ),
        (
            {"type": "split", "node": "r", "split": {"column": "club", "groups": [["x"], ["art"]]}},
            422,
            "no category x",
        ),
        ({"type": "split", "node": "r-0"}, 404, "no such node"),
        ({"type": "split", "node": "r", "revision": 7}, 409, "another tab"),
        ({"type": "split"}, 422, "“node” is missing"),
        ({"type": "unsplit", "node": "r"}, 422, "no split"),
        ({"type": "undo"}, 422, "nothing to undo"),
        ({"type": "fly"}, 422, "not a known type"),
        ({"type": "configure", "settings": {"max_depth": 65}}, 422, "at most 64"),
        ({"type": "configure", "settings": {"depth": 2}}, 422, "“depth” cannot be given here"),
        ({"type": "configure", "settings": {"criterion": "variance"}}, 422, "This target is a class"),
        ({"type": "set_target", "column": "club", "task": "regression"}, 422, "holds categories"),
        ({"type": "set_column", "column": "result", "use": False}, 422, "is the target"),
        ({"type": "set_cell", "row": 0, "column": "hours", "value": "many"}, 422, "not a number"),
        ({"type": "set_cell", "row": 7, "column": "hours", "value": 1}, 422, "no such row"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(api, command, status, words):
    survey = api.open(text=SURVEY)
    response = survey.attempt(**command)
    assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    assert survey.get() == survey.document


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("x,y\n1,A\n2,A\n3,A", 422, "same class"),
        ("x,y\n1,A\n1,B\n1,A", 422, "no variable to split on"),
        ("x,y\n" + "\n".join(f"{i},k{i % 60}" for i in range(180)), 413, "the limit is 50"),
    ],
)
def test_a_table_that_cannot_grow_opens_and_says_why(api, new_browser, text, status, words):
    session = api.open(text=text)
    assert words in session.document["table"]["notices"][0]
    response = session.attempt("split", node="r")
    assert (response.status_code, words in response.json()["detail"]) == (status, True)
    assert words in new_browser().get(f"/s/{session.id}").text


def test_applying_the_split_that_is_there_keeps_what_lies_below(api):
    session = api.open(sample="iris").do("grow")
    grown = session.nodes
    cache.derived.clear()
    assert len(session.do("split", node="r").nodes) == len(grown) > 3


def test_errors_speak_the_callers_language(new_browser):
    response = new_browser(**{"Accept-Language": "ja"}).get("/api/sessions/unknown")
    assert (response.status_code, "見つかりません" in response.json()["detail"]) == (404, True)


@pytest.mark.parametrize(
    ("settings", "stop", "leaves"),
    [
        ({"max_depth": 1}, "depth", 2),
        ({"min_rows_split": 101}, "rows", 2),
        ({"min_rows_leaf": 51}, "leaf_rows", 2),
        ({"min_gain": 0.1}, "min_gain", 3),
    ],
)
def test_each_stopping_rule_stops_growth_and_is_named(api, settings, stop, leaves):
    iris = api.open(sample="iris").configure(**settings).do("grow")
    assert (len(iris.leaves), iris.candidates(iris.leaves[-1]["id"])["stop"]) == (leaves, stop)
    assert iris.attempt("split", node=iris.leaves[-1]["id"]).status_code == (
        200 if stop == "min_gain" else 422
    )


def test_growth_by_step_branch_or_leaves_keeps_existing_splits_and_undoes_at_once(api):
    iris = api.open(sample="iris").do(
        "split", node="r", split={"column": "sepal_length_cm", "threshold": 5.5}
    )
    start = iris.nodes
    assert len(iris.do("grow", one_step=True).leaves) == 3
    assert len(iris.do("undo").do("grow", max_leaves=4).leaves) == 4
    assert iris.do("undo").do("grow", node="r-0").nodes["r-1"]["split"] is None
    assert iris.nodes["r"] == start["r"]
    iris.do("undo").do("grow", one_step=True).do("grow", one_step=True, continues=True)
    assert iris.do("undo").nodes == start
    assert len(iris.do("redo").leaves) == 4


def test_an_edit_keeps_the_questions_and_marks_a_best_split_that_has_moved(api, new_browser):
    iris = api.open(sample="iris").do("grow")
    splits = [node["split"] for node in iris.nodes.values()]

    def marked():
        return new_browser().get(f"/s/{iris.id}").text.count('class="node split outdated')

    iris.do("set_cell", row=0, column="sepal_length_cm", value=5.2)
    assert marked() == 0
    iris.do("set_cell", row=70, column="species", value="virginica")
    assert [node["split"] for node in iris.nodes.values()] == splits
    assert (iris.nodes["r"]["counts"], iris.nodes["r-1-1"]["impurity"], marked()) == ([50, 49, 51], 0, 1)
    assert iris.do("grow", node="r-1-1", afresh=True).nodes["r-1-1"]["split"] is None
    assert marked() == 0


def test_a_students_own_cut_is_not_marked_while_the_best_stays_the_same(api, new_browser):
    iris = api.open(sample="iris").do("split", node="r", split={"column": "sepal_width_cm", "threshold": 3})
    iris.do("set_cell", row=0, column="sepal_length_cm", value=5.2)
    assert "outdated" not in new_browser().get(f"/s/{iris.id}").text


def test_an_emptied_node_stays_and_predicts_as_its_parent(api):
    survey = api.open(text=SURVEY).do("split", node="r", split={"column": "hours", "threshold": 8})
    survey.do("set_cell", row=5, column="hours", value=7.5)
    assert (survey.nodes["r-1"]["rows"], survey.nodes["r-1"]["prediction"]) == (0, "fail")


def test_a_new_category_joins_the_largest_branch_and_a_gone_one_leaves_its_label(api):
    survey = api.open(text=SURVEY)
    survey.do("split", node="r", split={"column": "club", "groups": [["judo", "band"], ["art"]]})
    assert survey.nodes["r"]["split"]["groups"] == [["art"], ["band", "judo"]]
    survey.do("set_cells", row=2, column="club", text="chess\nband")
    assert survey.nodes["r"]["split"]["groups"] == [["art"], ["band", "chess"]]
    assert [leaf["rows"] for leaf in survey.leaves] == [2, 4]


@pytest.mark.parametrize(
    "command",
    [
        {"type": "set_column", "column": "hours", "use": False},
        {"type": "set_column", "column": "hours", "kind": "category"},
        {"type": "delete_column", "column": "hours"},
        {"type": "set_target", "column": "hours"},
    ],
)
def test_a_split_that_loses_its_column_goes_with_a_notice_and_comes_back_on_undo(api, command):
    survey = api.open(text=SURVEY).do("grow")
    grown = survey.nodes
    assert list(survey.do(**command).nodes) == ["r"]
    assert "The splits on hours" in survey.document["table"]["notices"][0]
    assert survey.do("undo").nodes == grown


def test_a_renamed_column_keeps_its_splits_and_its_place_as_target(api):
    survey = api.open(text=SURVEY).do("grow")
    survey.do("set_column", column="hours", name="時間").do("set_column", column="result", name="合否")
    assert (survey.nodes["r"]["split"]["column"], survey.document["table"]["target"]) == ("時間", "合否")


def test_the_task_follows_the_target_and_the_criterion_follows_the_task(api):
    cars = api.open(sample="cars")
    assert (cars.document["table"]["task"], cars.document["settings"]["criterion"]) == (
        "regression",
        "variance",
    )
    assert cars.attempt("configure", settings={"criterion": "gini"}).status_code == 422
    table = cars.do("set_target", column="cylinders").document["table"]
    assert (table["classes"], cars.document["settings"]["criterion"]) == (["3", "4", "5", "6", "8"], "gini")
    assert cars.attempt("set_target", column="mpg", task="classification").status_code == 413


def test_new_rows_are_read_like_cells_and_a_misspelt_name_is_refused(api):
    survey = api.open(text=SURVEY).do("grow")
    answer = survey.predict({"hours": 4.5}, {"hours": "４"}, {"hours": None, "note": "absent"})
    assert (answer["predictions"], answer["paths"][0]) == (["pass", "fail", "fail"], ["r", "r-1"])
    assert survey.request("POST", "/predictions", json={"rows": [{"huors": 9}]}).status_code == 422


@on_both_databases
@pytest.mark.parametrize("seed", usually(1, range(4)))
def test_undoing_random_commands_passes_back_through_every_state(api, seed):
    draw, session = random.Random(seed), api.open(sample="penguins")

    def snapshot():
        return without_revision(session.document), session.get("/rows", limit=400)

    states = [snapshot()]
    for _ in range(45):
        node = draw.choice(list(session.nodes) or ["r"])
        column = draw.choice(session.document["table"]["columns"])["name"]
        row = draw.randrange(session.document["table"]["rows"])
        command = draw.choice(
            [
                {"type": "split", "node": node},
                {"type": "unsplit", "node": node},
                {"type": "grow", "node": node, "max_leaves": draw.choice([None, 6])},
                {
                    "type": "configure",
                    "settings": {"criterion": draw.choice(["entropy", "gain_ratio", "error"])},
                },
                {"type": "configure", "settings": {"categories": "multiway", "max_depth": draw.randrange(6)}},
                {"type": "configure", "settings": {"test_share": 0.3, "seed": draw.randrange(3)}},
                {"type": "set_cell", "row": row, "column": column, "value": draw.choice([None, "7", "new"])},
                {"type": "set_column", "column": column, "kind": draw.choice(["number", "category"])},
                {"type": "set_column", "column": column, "use": draw.random() < 0.7, "name": column + "!"},
                {"type": "set_target", "column": column},
                {"type": "add_rows", "at": row},
                {"type": "delete_rows", "rows": [row]},
                {"type": "undo"},
            ]
        )
        response = session.attempt(**command)
        assert response.status_code in (200, 413, 422), (command, response.text)
        if response.status_code == 200:
            session.document = response.json()
            states = states[:-1] if command["type"] == "undo" else [*states, snapshot()]
            assert session.client.get(f"/s/{session.id}").status_code == 200
    assert len(states) > 15
    # What follows must come from the database alone.
    cache.tables.clear()
    cache.derived.clear()
    for state in reversed(states[:-1]):
        session.do("undo")
        assert snapshot() == state
    assert session.attempt("undo").status_code == 422
    for _ in states[1:]:
        session.do("redo")
    assert snapshot() == states[-1]


def test_curves_past_the_limit_are_refused_and_the_candidates_are_not(api, monkeypatch):
    session = api.open(sample="iris")
    monkeypatch.setattr("wakagi.web.api.sessions.MOST_CURVE_POINTS", 150 * 4 - 1)
    assert session.request("GET", "/nodes/r/candidates?curves=true").status_code == 413
    assert len(session.request("GET", "/nodes/r/candidates").json()["columns"]) == 4


def test_undo_puts_a_removed_split_back_in_its_place_in_the_order(api, app):
    session = api.open(sample="titanic").do("split", node="r").do("split", node="r-1").do("split", node="r-0")
    session.do("unsplit", node="r-1").do("undo").do("redo").do("undo")
    assert list(app.state.services.sessions.find(session.id, Secrets()).state.splits) == ["r", "r-1", "r-0"]
