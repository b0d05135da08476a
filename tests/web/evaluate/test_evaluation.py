import numpy as np
import pytest

from tests.api import Room
from tests.pages import HTMX, holding, tables_of, text_of
from wakagi.charts.regions import Axis, areas, typical_row
from wakagi.session.apply import apply, start
from wakagi.session.commands import Grow
from wakagi.session.sources.samples import sample_source
from wakagi.table.limits import Limits
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE


def held_out(session):
    return [row for row, flag in enumerate(session.get("/rows", limit=1000)["test"]) if flag]


def test_the_evaluation_of_iris(api):
    found = api.open(sample="iris").do("grow", max_leaves=3).get("/evaluation")
    assert {name: found["train"][name] for name in ("rows", "score", "baseline", "r2", "confusion")} == {
        "rows": 150,
        "score": 0.96,
        "baseline": 1 / 3,
        "r2": None,
        "confusion": [[50, 0, 0], [0, 49, 1], [0, 5, 45]],
    }
    assert found["test"] is None
    assert found["importance"]["petal_length_cm"] == pytest.approx(50 / (50 + 38.97), abs=1e-4)


def test_regression_is_scored_by_rmse(api):
    found = (
        api.trap("missing_regression", task="regression").do("split", node="r").get("/evaluation")["train"]
    )
    assert (found["score"], found["r2"]) == pytest.approx((0.8**0.5, 1 - 0.8 / 78.56))


def test_the_hold_out_is_stratified_and_drawn_once(api):
    iris = api.open(sample="iris").configure(test_share=0.2)
    rows = held_out(iris)
    assert (iris.nodes["r"]["counts"], len(rows)) == ([40, 40, 40], 30)
    iris.do("set_cell", row=rows[0], column="species", value="virginica").configure(
        max_depth=5, test_share=0.2
    )
    assert held_out(iris) == rows
    assert held_out(iris.do("add_rows", at=0)) == [row + 1 for row in rows]
    assert held_out(iris.do("undo").configure(seed=1)) != rows
    assert held_out(iris.configure(test_share=0)) == []


def test_changing_a_test_row_changes_nothing_in_the_tree(api):
    penguins = api.open(sample="penguins").configure(test_share=0.3, cuts="grid").do("grow")
    before = (
        penguins.nodes,
        penguins.candidates(curves=True),
        penguins.get("/depth-curve"),
        penguins.get("/pruning-path", folds=5),
        penguins.get("/forest", trees=5)["oob"],
    )
    for row, (column, value) in zip(
        held_out(penguins),
        [("body_mass_g", 1e6), ("island", "Atlantis"), ("species", "Gentoo")],
        strict=False,
    ):
        penguins.do("set_cell", row=row, column=column, value=value)
    penguins.do("grow", afresh=True)
    assert (
        penguins.nodes,
        penguins.candidates(curves=True),
        penguins.get("/depth-curve"),
        penguins.get("/pruning-path", folds=5),
        penguins.get("/forest", trees=5)["oob"],
    ) == before


def test_pruning_at_each_steps_alpha_gives_that_steps_tree(api):
    moons = api.open(sample="moons_noise030").configure(max_depth=64).do("grow")
    steps = moons.get("/pruning-path")["steps"]
    assert (steps[0]["alpha"], steps[0]["error"], steps[-1]["leaves"]) == (0, 0, 1)
    for step in steps:
        moons.do("prune", alpha=step["alpha"])
        assert (len(moons.leaves), 1 - moons.correct / 300) == (step["leaves"], pytest.approx(step["error"]))
        moons.do("undo")


def pruning_page(browser, session, query=""):
    return holding(browser, session.key).get(f"/s/{session.id}/evaluate?view=size{query}", headers=HTMX)


def test_the_page_marks_the_best_step_and_pruning_to_it_changes_no_cross_validated_error(api, new_browser):
    moons = api.open(sample="moons_noise030").configure(max_depth=64).do("grow")
    path = moons.get("/pruning-path", folds=5)
    errors, best = [step["cv_error"] for step in path["steps"]], path["best_step"]
    assert path["folds"] == moons.get("/depth-curve")["folds"]
    assert (0 < best < len(errors) - 1, errors[best], errors[-1]) == (True, min(errors), 0.5)
    page = pruning_page(new_browser(), moons)
    _, (_, *lines) = tables_of(page)
    assert [float(line[2][:-1]) for line in lines] == [round(100 * error, 1) for error in errors]
    assert [at for at, line in enumerate(lines) if "best" in line[0]] == [best]

    after = moons.do("prune", alpha=path["steps"][best]["alpha"]).get("/pruning-path", folds=5)
    assert ([step["cv_error"] for step in after["steps"]], after["best_step"]) == (errors[best:], 0)
    assert 'id="by-hand"' not in page.text + pruning_page(new_browser(), moons).text


def test_a_tree_made_by_hand_is_told_what_the_line_estimates(api, new_browser):
    iris = api.open(sample="iris").do("split", node="r", split={"column": "sepal_width_cm", "threshold": 3})
    assert "does not score your own splits" in text_of(pruning_page(new_browser(), iris))
    # Beside two leaves of the student's, the algorithm's trees are cut back to two as well.
    assert iris.get("/pruning-path", folds=5)["steps"][0]["cv_error"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("rule", [{"hide_gains": True}, {"may_grow": False}])
def test_a_room_that_hides_the_algorithm_leaves_pruning_without_its_trees(api, new_browser, rule):
    student = Room(api.open(sample="iris").do("grow"), keep_splits=True, **rule).join("1")
    assert student.request("GET", "/pruning-path?folds=5").status_code == 403
    assert set(student.get("/pruning-path")["steps"][0]) == {"alpha", "leaves", "error"}
    page = pruning_page(new_browser(), student, "&work=1")
    assert tables_of(page)[0][0] == ["leaves", "training", "α"]
    assert "no best size is suggested" in page.text


def test_pruning_works_while_a_job_cross_validates_it_or_when_none_can(api, new_browser, monkeypatch):
    titanic = api.open(sample="titanic").configure(max_depth=64, seed=4242).do("grow")
    waiting, done = (pruning_page(new_browser(), titanic, query).text for query in ("", "&work=1"))
    assert [mark in waiting for mark in ('id="alpha"', 'id="job"', 'id="best-size"')] == [True, True, False]
    assert ("<progress" in done, 'id="best-size"' in done) == (True, True)
    monkeypatch.setattr("wakagi.session.studies.evaluation.CURVE_BUDGET", 1000)
    refused = pruning_page(new_browser(), titanic).text
    assert ('id="alpha"' in refused, "too much to compute" in refused) == (True, True)


def test_a_forest_depends_on_its_seed_and_not_on_where_it_grows(api, monkeypatch):
    cars = api.open(sample="cars").configure(test_share=0.25)
    in_a_job = cars.get("/forest", trees=80, seed=3)
    monkeypatch.setattr("wakagi.session.studies.forests._QUICK_FOREST", 10**9)
    monkeypatch.setattr("wakagi.cache.derived.get", lambda key, make, size: make())
    assert cars.get("/forest", trees=80, seed=3) == in_a_job != cars.get("/forest", trees=80, seed=4)
    assert in_a_job["train"] < in_a_job["oob"] < 4


def test_work_that_cannot_be_done_says_why(api, monkeypatch):
    monkeypatch.setattr("wakagi.session.studies.forests.FOREST_BUDGET", 1000)
    xor = api.open(sample="xor")
    for response, status, words in (
        (xor.request("GET", "/depth-curve"), 422, "5 folds need"),
        (xor.request("GET", "/pruning-path?folds=5"), 422, "5 folds need"),
        (xor.attempt("configure", settings={"test_share": 0.1}), 422, "too few rows"),
        (xor.request("GET", "/forest?columns=3"), 422, "variables per node"),
        (xor.request("GET", "/forest?trees=501"), 422, "at most 500"),
        (xor.request("GET", "/forest?trees=500"), 413, "the limit is 1,000"),
    ):
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text


@pytest.mark.parametrize("sample", ["penguins", "cars", "titanic"])
def test_the_regions_tile_the_plane_with_the_trees_own_predictions(sample):
    tree = apply(start(sample_source(sample), Limits()).bench, Grow(depth=6)).bench.tree
    data, draw = tree.data, np.random.default_rng(0)
    axes, held = (Axis.of(data, 0, tree.rows), Axis.of(data, 1, tree.rows)), typical_row(data, tree.rows)
    leaves = {node: area for node, area in areas(tree, axes, held).items() if not node.children}
    for _ in range(200):
        point, row = [draw.uniform(*axis.range) for axis in axes], held[:, None].copy()
        row[:2, 0] = [axis.codes[int(at)] if axis.codes else at for axis, at in zip(axes, point, strict=True)]
        covering = [
            node.index
            for node, area in leaves.items()
            if all(
                any(low <= at < high for low, high in spans) for at, spans in zip(point, area, strict=True)
            )
        ]
        assert covering == tree.leaves_for(row, np.arange(1)).tolist()


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("missing_regression", "regression"),
        ("constant_target", "regression"),
        ("tiny_target", "regression"),
        ("absent_levels", "regression"),
        ("many_levels", "classification"),
        ("twelve_classes", "classification"),
        ("midpoint_adjacent", "classification"),
        ("angle_bracket_labels", "classification"),
    ],
)
def test_every_view_draws_awkward_tables_before_and_after_growth(api, new_browser, name, task):
    session, browser = api.trap(name, task=task), new_browser()
    for _ in range(2):
        for study in EVALUATE, FOREST:
            for key, view in study.views.items():
                response = browser.get(
                    f"/s/{session.id}/{study.name}?view={key}&trees=4&step=1&work=1", headers=HTMX
                )
                assert view.question.text in text_of(response), (key, response.text)
                assert not any(fault in response.text for fault in ("nan", "<low>", "-922337"))
        session.do("grow").do("show_regions", columns=["", ""])
    assert 'id="beside"' in browser.get(f"/s/{session.id}").text


def test_a_trace_says_when_a_category_was_never_seen_and_the_rival_where_it_differs(api, new_browser):
    fruit = api.trap("unseen_category").do("grow")
    story = text_of(new_browser().get(f"/s/{fruit.id}/evaluate?view=trace&v0=紫"))
    assert "色 is 紫. No training row in this node had that value" in story
    assert "Prediction: 甘い" in story
    iris = api.open(sample="iris").do("split", node="r", split={"column": "petal_length_cm", "threshold": 2})
    assert "They are the same" in new_browser().get(f"/s/{iris.id}/evaluate?view=versus").text
    iris.do("split", node="r-1", split={"column": "sepal_width_cm", "threshold": 3})
    assert "first differ here: petal length ≥ 2 " in text_of(
        new_browser().get(f"/s/{iris.id}/evaluate?view=versus")
    )


def id3_tennis(api):
    return api.open(sample="play_tennis").configure(criterion="entropy", categories="multiway")


def test_the_algorithm_makes_its_split_even_if_that_takes_an_extra_leaf(api):
    tree = id3_tennis(api).do(
        "split", node="r", split={"column": "humidity", "groups": [["high"], ["normal"]]}
    )
    page = text_of(api.client.get(f"/s/{tree.id}/evaluate?view=versus"))
    assert "The algorithm’s tree: outlook?" in page
    assert "has 1 leaf more than yours" in page


def test_one_tree_is_not_both_about_right_and_too_deep(api):
    page = text_of(api.client.get(f"/s/{id3_tennis(api).id}/evaluate?view=size"))
    assert "About right" in page
    assert "Too deep" not in page


def test_a_tied_vote_is_called_a_tie(api):
    page = text_of(api.client.get(f"/s/{api.open(sample='penguins').id}/forest?view=vote&trees=2"))
    assert "The vote is a tie" in page
    assert "majority" not in page
