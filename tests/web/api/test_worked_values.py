"""Values worked by hand or taken from textbooks, through the API."""

import pytest
from pytest import approx


def table(*rows):
    return "x,y\n" + "\n".join(f"{x},{y}" for x, y in rows)


def cut(column, threshold, blank_branch):
    return {"column": column, "threshold": threshold, "blank_branch": blank_branch}


def test_two_splits_with_two_errors_each_gain_differently(api):
    even = api.open(text=table(*zip("00001111", "AAABABBB", strict=True))).do("split", node="r")
    assert [node["impurity"] for node in even.nodes.values()] == [0.5, 0.375, 0.375]
    assert even.nodes["r"]["gain"] == 0.125
    uneven = api.open(text=table(*zip("00000011", "AAAABBBB", strict=True))).do("split", node="r")
    assert uneven.nodes["r"]["gain"] == approx(1 / 6)
    assert even.correct == uneven.correct == 6


@pytest.mark.parametrize(
    ("xs", "ys", "thresholds", "gains", "best"),
    [
        ((2, 4, 6, 8), "0011", [3, 5, 7], [1 / 6, 0.5, 1 / 6], 5),
        ((2, 3, 7, 10), "ABAB", [2.5, 5, 8.5], [1 / 6, 0, 1 / 6], 2.5),
    ],
)
def test_candidates_are_midpoints_and_the_lowest_wins_a_tie(api, xs, ys, thresholds, gains, best):
    offer = api.open(text=table(*zip(xs, ys, strict=True))).offers(curves=True)["x"]
    assert offer["curve"] == {"thresholds": thresholds, "gains": approx(gains)}
    assert offer["split"]["threshold"] == best


def test_iris(api):
    iris = api.open(sample="iris")
    root = iris.candidates()
    assert root["best"] == cut("petal_length_cm", 2.45, 1)
    assert root["tied"] == ["petal_length_cm", "petal_width_cm"]
    assert [offer["gain"] for offer in root["columns"]] == approx([0.2278, 0.1269, 1 / 3, 1 / 3], abs=5e-5)
    assert root["columns"][3]["split"]["threshold"] == 0.8
    iris.do("split", node="r").do("split", node="r-1")
    assert iris.nodes["r-1"]["split"] == cut("petal_width_cm", 1.75, 0)
    assert (iris.nodes["r-1"]["gain"], iris.correct) == (approx(0.3897, abs=5e-5), 144)
    assert iris.do("grow").correct == 146


def test_the_grid_is_worked_out_from_decimals(api):
    iris = api.open(sample="iris").configure(cuts="grid")
    thresholds = iris.offers(curves=True)["sepal_width_cm"]["curve"]["thresholds"]
    assert (len(thresholds), thresholds[7]) == (24, 2.8)
    iris.do("split", node="r", split={"column": "sepal_width_cm", "threshold": thresholds[7]})
    assert iris.nodes["r-0"]["rows"] == 33


def test_play_tennis_by_id3_and_c45(api):
    tennis = api.open(sample="play_tennis").configure(criterion="entropy", categories="multiway")
    assert tennis.nodes["r"]["impurity"] == approx(0.940, abs=5e-4)
    gains = {name: offer["gain"] for name, offer in tennis.offers().items()}
    assert gains == approx(
        {"outlook": 0.247, "humidity": 0.152, "windy": 0.048, "temperature": 0.029}, abs=5e-4
    )
    assert [leaf["impurity"] for leaf in tennis.do("grow").leaves] == [0] * 5
    offers = tennis.configure(criterion="gain_ratio").offers()
    assert (offers["outlook"]["ratio"], offers["humidity"]["ratio"]) == approx((0.156, 0.152), abs=5e-4)
    assert len(tennis.leaves) == 5


def test_titanic(api):
    titanic = api.open(sample="titanic")
    assert 2201 - titanic.correct == 711
    assert 2201 - titanic.do("split", node="r").correct == 493
    assert titanic.nodes["r"]["split"] == {"column": "sex", "groups": [["female"], ["male"]]}


def test_moons(api):
    moons = api.open(sample="moons_noise025")
    scores = [moons.configure(max_depth=depth).do("grow").correct / 300 for depth in (2, 5, 20)]
    assert scores == approx([0.9, 0.9467, 1.0], abs=5e-5)


def test_xor_needs_a_split_that_gains_nothing(api):
    xor = api.open(sample="xor")
    assert [offer["gain"] for offer in xor.candidates()["columns"]] == [0, 0]
    assert len(xor.do("grow").leaves) == 1
    assert [leaf["impurity"] for leaf in xor.do("split", node="r").do("grow").leaves] == [0] * 4


@pytest.mark.parametrize(
    ("name", "task", "threshold", "gain", "rows"),
    [
        ("midpoint_adjacent", "classification", 0.30000000000000004, 0.5, [2, 2]),
        ("float32_large_ints", "classification", 202404010002.5, 0.5, [2, 2]),
        ("rounded_threshold", "classification", 0.1232, 0.5, [2, 2]),
        ("variance_offset", "regression", 3.5, 1, [3, 3]),
        ("tiny_target", "regression", 2.5, 1e-18, [2, 2]),
        ("missing_regression", "regression", 5, 77.76, [3, 2]),
        ("tie_two_columns", "classification", 2.5, 0.5, [2, 2]),
        ("question_mark_numeric", "classification", 17.5, 0.48, [2, 3]),
        ("decimal_comma", "classification", 10, 0.5, [2, 2]),
    ],
)
def test_awkward_numbers_split_where_they_should(api, new_browser, name, task, threshold, gain, rows):
    session = api.trap(name, task=task).do("split", node="r")
    assert session.nodes["r"]["split"]["threshold"] == threshold
    assert session.nodes["r"]["gain"] == approx(gain, rel=1e-9, abs=0)
    assert [leaf["rows"] for leaf in session.leaves] == rows
    assert f'value="{threshold}"' in new_browser().get(f"/s/{session.id}?node=r").text


def test_regression_keeps_its_precision(api, new_browser):
    assert api.trap("variance_offset", task="regression").nodes["r"]["impurity"] == 1
    (leaf,) = api.trap("constant_target", task="regression").do("grow").leaves
    assert (leaf["prediction"], leaf["impurity"], leaf["counts"]) == (98.6, 0, None)
    missing = api.trap("missing_regression", task="regression").do("split", node="r")
    assert missing.nodes["r"]["impurity"] == approx(78.56)
    assert [leaf["prediction"] for leaf in missing.leaves] == [3, 21]
    assert "variance 1e-18" in new_browser().get(f"/s/{api.trap('tiny_target', task='regression').id}").text


def test_a_tie_is_named(api, new_browser):
    session = api.trap("tie_two_columns")
    assert session.candidates()["tied"] == ["a", "b"]
    assert "ties with b" in new_browser().get(f"/s/{session.id}").text
    twins = api.open(text=table((2, "A"), (3, "B"), (7, "A"), (10, "B")))
    assert "ties with the cut at 8.5" in new_browser().get(f"/s/{twins.id}").text


def test_an_unseen_category_takes_the_largest_branch(api):
    answer = api.trap("unseen_category").do("grow").predict({"色": "紫"}, {"色": "緑"})
    assert (answer["predictions"], answer["unseen"]) == (["甘い", "苦い"], [["r"], []])


@pytest.mark.parametrize(
    ("name", "column", "gain"),
    [("id_column", "study", 0.3), ("many_levels", "pref", 828 / 2209), ("na_none_labels", "region", 7 / 18)],
)
def test_category_gains(api, name, column, gain):
    assert {name: offer["gain"] for name, offer in api.trap(name).offers().items()} == {column: approx(gain)}


def test_a_node_speaks_only_of_the_categories_it_holds(api):
    nodes = api.trap("absent_levels", task="regression").do("grow").nodes
    assert (nodes["r"]["split"]["groups"], nodes["r"]["gain"]) == ([["L"], ["M", "S"]], approx(512))
    assert nodes["r-1"]["split"]["groups"] == [["M"], ["S"]]
