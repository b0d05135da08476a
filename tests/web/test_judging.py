import numpy as np
import pytest

from tests.pages import HTMX, text_of
from wakagi.charts.regions import Axis, areas, typical_row
from wakagi.session.apply import apply, start
from wakagi.session.commands import Grow
from wakagi.session.samples import sample_source
from wakagi.table.limits import Limits
from wakagi.web.views.evaluate import EVALUATE
from wakagi.web.views.forest import FOREST


def held_out(session):
    return [row for row, flag in enumerate(session.get("/rows", limit=1000)["test"]) if flag]


def test_the_evaluation_of_iris(api):
    found = api.open(sample="iris").do("grow", max_leaves=3).get("/evaluation")
    assert found["train"] == {
        "rows": 150,
        "score": 0.96,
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


def test_a_forest_depends_on_its_seed_and_not_on_where_it_grows(api, monkeypatch):
    cars = api.open(sample="cars").configure(test_share=0.25)
    in_a_job = cars.get("/forest", trees=80, seed=3)
    monkeypatch.setattr("wakagi.session.forests._QUICK_FOREST", 10**9)
    monkeypatch.setattr("wakagi.web.jobs.derived.get", lambda key, make, size: make())
    assert cars.get("/forest", trees=80, seed=3) == in_a_job != cars.get("/forest", trees=80, seed=4)
    assert in_a_job["train"] < in_a_job["oob"] < 4


def test_work_that_cannot_be_done_says_why(api, monkeypatch):
    monkeypatch.setattr("wakagi.session.forests.FOREST_BUDGET", 1000)
    xor = api.open(sample="xor")
    for response, status, words in (
        (xor.request("GET", "/depth-curve"), 422, "5 folds need"),
        (xor.attempt("configure", settings={"test_share": 0.1}), 422, "too few rows"),
        (xor.request("GET", "/forest?columns=3"), 422, "more variables"),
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
    assert "色 is 紫, which this node has never seen" in story
    assert "predicts 甘い" in story
    iris = api.open(sample="iris").do("split", node="r", split={"column": "petal_length_cm", "threshold": 2})
    assert "They are the same" in new_browser().get(f"/s/{iris.id}/evaluate?view=versus").text
    iris.do("split", node="r-1", split={"column": "sepal_width_cm", "threshold": 3})
    assert "first differ here: petal length ≥ 2 " in text_of(
        new_browser().get(f"/s/{iris.id}/evaluate?view=versus")
    )
