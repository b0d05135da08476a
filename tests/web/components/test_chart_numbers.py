"""Every chart's numbers, as the page lists them, against answers found another way."""

import csv
import io
import re
import statistics
from collections import Counter

import numpy as np
import pytest

from tests.api import Room
from tests.pages import HTMX, holding, tables_of
from wakagi.session.apply import start
from wakagi.session.sources.samples import sample_source
from wakagi.session.studies.forests import ForestRequest, member, plan_of
from wakagi.table.limits import Limits
from wakagi.web.components.drawing.listings import MOST_LINES
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE


@pytest.fixture
def look(new_browser):
    def get(owner, address):
        path = f"/r/{owner.id}" if isinstance(owner, Room) else f"/s/{owner.id}"
        response = holding(new_browser(), owner.key).get(path + address + "&work=1", headers=HTMX)
        assert response.status_code == 200, response.text
        return response

    return get


def number(text):
    return float(text.replace(",", "").replace("−", "-").removesuffix("%"))


def forest_of(sample, count):
    bench = start(sample_source(sample), Limits()).bench
    plan = plan_of(bench, ForestRequest(trees=count))
    return bench, [member(bench, plan, index)[0].tree for index in range(count)]


def answers(trees, row):
    values = np.array(row, float)[:, None]
    return [tree.predictions(tree.leaves_for(values, np.arange(1))).item() for tree in trees]


def test_the_textbook_regions_of_iris_on_evaluate_and_beside_the_tree(api, look):
    iris = api.open(sample="iris").do("grow", max_leaves=3)
    iris.do("show_regions", columns=["petal_length_cm", "petal_width_cm"])
    expected = [
        ["petal length", "petal width", "prediction"],
        ["< 2.45", "any", "setosa"],
        ["≥ 2.45", "< 1.75", "versicolor"],
        ["≥ 2.45", "≥ 1.75", "virginica"],
    ]
    for address in ("/evaluate?view=regions", "?node=r"):
        assert tables_of(look(iris, address)) == [expected]


def test_each_row_lies_in_one_listed_region_which_has_its_prediction(api, look):
    draw = np.random.default_rng(0)
    rows = [{"size": int(draw.integers(40)), "kind": "pqrs"[draw.integers(4)]} for _ in range(60)]
    text = "size,kind,label\n" + "".join(f"{r['size']},{r['kind']},{'abc'[draw.integers(3)]}\n" for r in rows)
    session = api.open(text.encode(), target="label").configure(max_depth=6).do("grow")
    ((_, *lines),) = tables_of(look(session, "/evaluate?view=regions&x=size&y=kind"))

    def holds(row, sizes, kinds):
        limits = re.findall(r"([≥<]) ([\d.]+)", sizes)
        inside = all((row["size"] < float(value)) == (sign == "<") for sign, value in limits)
        return inside and (kinds == "any" or row["kind"] in kinds.split(", "))

    assert len(lines) > 10
    assert [[label for *where, label in lines if holds(row, *where)] for row in rows] == [
        [label] for label in session.predict(*rows)["predictions"]
    ]


def test_a_map_of_many_regions_lists_the_largest_and_says_so(api, look):
    text = "x,y\n" + "".join(f"{x * x},{x}\n" for x in range(100))
    session = api.open(text.encode(), target="y", task="regression").configure(max_depth=64).do("grow")
    page = look(session, "/evaluate?view=regions")
    ((headings, *lines),) = tables_of(page)
    assert (headings, len(lines)) == (["x", "prediction"], MOST_LINES)
    # The lowest region reaches to the picture's edge.
    assert [int(line[1]) for line in lines] == [0, *range(41, 100)]
    assert "The largest 60 of 100 are listed." in page.text


def test_a_forests_grid_has_the_votes_of_its_trees(api, look):
    bench, trees = forest_of("moons_noise030", 9)
    _, (headings, *lines) = tables_of(
        look(api.open(sample="moons_noise030"), "/forest?view=regions&trees=9&x=x1&y=x2")
    )
    assert (headings, 9 <= len(lines) <= 64) == (["x1", "x2", "prediction", "share of the votes"], True)
    for across, up, label, share in lines:
        ((winner, votes),) = Counter(answers(trees, [number(across), number(up)])).most_common(1)
        assert (label, number(share)) == (bench.problem.classes[winner], round(100 * votes / 9, 1))
    assert len({line[3] for line in lines}) > 2


def test_a_regression_forests_vote_and_gallery(api, look):
    (bench, trees), cars = forest_of("cars", 7), api.open(sample="cars")
    ((_, *lines),) = tables_of(look(cars, "/forest?view=vote&trees=7&row=3"))
    assert [number(value) for value, count in lines for _ in range(int(count))] == pytest.approx(
        sorted(answers(trees, bench.tree.data.values[:, 2])), abs=0.01
    )
    ((_, *lines),) = tables_of(look(cars, "/forest?view=gallery&trees=7"))
    paths = [[node.path for node in tree.nodes if not node.split] for tree in trees]
    assert [(int(leaves), int(depth)) for _, leaves, depth, _ in lines] == [
        (len(leaves), max(path.count("-") for path in leaves)) for leaves in paths
    ]


@pytest.mark.parametrize("depth", [2, 64])
def test_predicted_against_actual_accounts_for_every_row(api, look, depth):
    cars = api.open(sample="cars").configure(max_depth=depth).do("grow")
    exported = csv.DictReader(io.StringIO(cars.request("GET", "/export/csv").content.decode("utf-8-sig")))
    rows = sorted((float(row["prediction"]), float(row["mpg"])) for row in exported)
    ((_, *lines),) = tables_of(look(cars, "/evaluate?view=score"))
    assert 4 <= len(lines) <= MOST_LINES
    for _, count, ends, mean in lines:
        actual, rows = [value for _, value in rows[: int(count)]], rows[int(count) :]
        assert set(map(number, ends.split(" – "))) == {min(actual), max(actual)}
        assert number(mean) == pytest.approx(statistics.mean(actual), abs=0.006)
    assert rows == []


def test_the_branches_that_fall_are_listed(api, look):
    iris = api.open(sample="iris").do("grow", max_leaves=3)
    falling = tables_of(look(iris, "/evaluate?view=size&step=1"))[-1]
    assert falling[1:] == [["petal width < 1.75?", "1", "100", "2 → 1"]]


def test_the_board_lists_each_cut_with_its_gain_and_keeps_names_and_gains_hidden(api, look):
    room = Room(api.open(sample="iris"), hide_gains=True)
    for name, threshold in (("Ada", 3.05), ("Bo", 3.05), ("Cy", 2.51)):
        student = room.join(name).do(
            "split", node="r", split={"column": "sepal_width_cm", "threshold": threshold}
        )
    assert tables_of(look(room, "?view=class")) == []
    room.do("show_gains")
    page = look(room, "?view=class")
    ((_, *lines),) = tables_of(page)
    assert [(cut, who) for cut, _, who in lines if who] == [
        ("sepal width < 2.51", "Fox"),
        ("sepal width < 3.05", "Otter, Heron"),
    ]
    assert ["petal length < 2.45 (the top of its curve)", "0.333", ""] in lines
    assert not re.search(r"\b(Ada|Bo|Cy)\b", page.text)
    for cut, gain, _ in lines:
        name, threshold = re.match(r"(.*) < ([\d.]+)", cut).groups()
        split = {"column": name.replace(" ", "_") + "_cm", "threshold": float(threshold)}
        assert number(gain) == pytest.approx(
            student.do("split", node="r", split=split).nodes["r"]["gain"], abs=6e-4
        )


def test_the_algorithms_sealed_scores_are_listed_only_once_the_set_is_opened(api, look):
    room = Room(api.open(sample="iris"), sealed_share=0.3)
    room.join("1").do("grow", max_leaves=3)
    assert tables_of(look(room, "?view=results")) == []
    (marks,) = room.do("open_sealed")
    ((_, *lines),) = tables_of(look(room, "?view=results"))
    assert dict(lines)["1"] == "33.3%"
    assert number(dict(lines)["3"]) == round(100 * marks["sealed"], 1)


def test_the_playground_lists_its_impurity_curves(new_browser):
    impurities, _ = tables_of(new_browser().get("/learn?view=playground"))
    assert (impurities[3], impurities[6]) == (
        ["20%", "0.722", "0.320", "0.200"],
        ["50%", "1.000", "0.500", "0.500"],
    )


@pytest.mark.parametrize("sample", ["penguins", "cars"])
def test_no_plot_is_without_its_numbers(api, look, sample):
    session = api.open(sample=sample).do("grow")
    for study in EVALUATE, FOREST:
        for view in study.views:
            page = look(session, f"/{study.name}?view={view}&trees=5")
            assert len(tables_of(page)) >= page.text.count('<svg class="plot'), (study.name, view)
