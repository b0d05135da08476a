"""The baseline, ROC, costs and groups, against scikit-learn and counting."""

import re

import numpy as np
import pytest
from sklearn import metrics

from tests.api import Room
from tests.pages import HTMX, holding, tables_of, text_of


def marked(session, *, test):
    """The test or training rows, each with its leaf and prediction."""
    names = [column["name"] for column in session.document["table"]["columns"]]
    found = session.get("/rows", limit=1000)
    rows = [
        dict(zip(names, row, strict=True))
        for row, is_test in zip(found["rows"], found["test"], strict=True)
        if is_test == test
    ]
    return rows, session.predict(*rows)


def page(session, browser, query=""):
    response = browser.get(f"/s/{session.id}/evaluate?{query}", headers=HTMX)
    assert response.status_code == 200, response.text
    return response


@pytest.fixture
def titanic(api):
    return api.open(sample="titanic").do("split", node="r")


@pytest.mark.parametrize(("part", "positive"), [("train", None), ("test", "Adelie"), ("test", "Gentoo")])
def test_the_curve_its_area_and_the_matrices_are_scikit_learns(api, part, positive):
    penguins = api.open(sample="penguins").configure(test_share=0.4, max_depth=2, costs={"Chinstrap": 5})
    penguins.do("split", node="r", split={"column": "body_mass_g", "threshold": 4000}).do("grow")
    reply = penguins.get("/evaluation", by="sex", **({"positive": positive} if positive else {}))
    classes, positive, found = ["Adelie", "Chinstrap", "Gentoo"], positive or "Chinstrap", reply[part]
    rows, said = marked(penguins, test=part == "test")
    actual, predicted = np.array([row["species"] for row in rows]), np.array(said["predictions"])
    leaves = [penguins.nodes[path[-1]] for path in said["paths"]]
    shares = [leaf["counts"][classes.index(positive)] / leaf["rows"] for leaf in leaves]
    alarms, hits, thresholds = metrics.roc_curve(actual == positive, shares, drop_intermediate=False)
    assert reply["positive"] == positive
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(actual == positive, shares))
    assert [list(point.values()) for point in found["roc"]] == pytest.approx(
        np.column_stack([thresholds, alarms, hits])[1:]
    )
    assert found["confusion"] == metrics.confusion_matrix(actual, predicted).tolist()
    # Its cost makes the rarest class the root's.
    assert found["baseline"] == pytest.approx(np.mean(actual == "Chinstrap"))
    assert [group["value"] for group in found["groups"]] == ["female", "male", None]
    for group in found["groups"]:
        own = np.array([row["sex"] == group["value"] for row in rows])
        expected = metrics.confusion_matrix(actual[own], predicted[own], labels=classes)
        assert group["confusion"] == expected.tolist()


def test_a_regression_baseline_predicts_the_training_mean_and_groups_have_their_rmse(api, new_browser):
    cars = api.open(sample="cars").configure(test_share=0.25).do("grow")
    found, (rows, said) = cars.get("/evaluation", by="origin")["test"], marked(cars, test=True)
    actual, predicted = np.array([row["mpg"] for row in rows]), np.array(said["predictions"])
    mean = np.mean([row["mpg"] for row in marked(cars, test=False)[0]])
    assert found["baseline"] == pytest.approx(metrics.root_mean_squared_error(actual, [mean] * len(rows)))
    assert (found["auc"], found["roc"]) == (None, None)
    text = text_of(page(cars, new_browser()))
    for group in found["groups"]:
        own = np.array([row["origin"] == group["value"] for row in rows])
        error = metrics.root_mean_squared_error(actual[own], predicted[own])
        assert f"{own.sum()} rows {'small group ' * int(own.sum() < 30)}RMSE {error:.4g}" in text


def test_rows_of_one_kind_have_no_curve(api, new_browser):
    rare = api.open(b"x,y\n" + b"1,a\n2,a\n" * 10 + b"3,b\n").configure(test_share=0.25)
    assert rare.get("/evaluation")["test"]["auc"] is None
    assert "needs some rows that are “b” and some that are not" in text_of(page(rare, new_browser()))


def test_the_positive_class_must_be_a_class(titanic):
    refusal = titanic.request("GET", "/evaluation?positive=maybe")
    assert (refusal.status_code, "no class" in refusal.json()["detail"]) == (422, True)


def test_a_beginner_sees_that_equal_accuracy_hides_the_men_who_were_missed(titanic, new_browser):
    response = page(titanic.do("set_detail", detail="beginner"), new_browser(), "threshold=1")
    text = text_of(response)
    assert "always predict “died” 67.7% 1,490 of 2,201 training rows correct" in text
    assert "female 470 rows · 73.2% correct “survived” missed 0 of 344 false alarms 126 of 126" in text
    assert "misses 367 of 367 “survived” rows in the group “male”" in text
    assert "right about as often in both groups" in text
    assert "ROC" not in response.text


def test_a_viewer_tries_a_threshold_without_changing_the_tree(titanic, new_browser):
    response = page(titanic, new_browser(), "threshold=20")
    assert "1,490 false alarms" in text_of(response)
    assert "as bad as 1,490 false alarms" in text_of(response)
    assert 'id="keep-threshold"' not in response.text
    assert titanic.get("/evaluation")["train"]["confusion"] == [[1364, 126], [367, 344]]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("threshold=29", 1),
        ("threshold=30", 0),
        ("positive=0&threshold=70", 1),
        ("positive=0&threshold=71", 0),
    ],
)
def test_a_leaf_exactly_at_the_threshold_goes_to_the_first_class(api, new_browser, query, count):
    session = api.open(b"x,y\n" + b"1,a\n" * 7 + b"2,b\n" * 3)
    assert f"”: {count} of 1." in text_of(page(session, new_browser(), query))


def test_a_group_column_comes_first_and_a_private_one_never(api, new_browser):
    penguins = api.open(sample="penguins").do("set_column", column="island", role="group").do("grow")
    owner = holding(new_browser(), penguins.key)
    assert "The tree cannot ask about “island”" in text_of(page(penguins, owner))
    penguins.do("set_column", column="island", role="private")
    assert "Biscoe" not in page(penguins, owner, "by=island").text


def test_a_room_hides_importance_and_its_test_score_until_it_shows_them(titanic, new_browser):
    room = Room(titanic, hide_gains=True, sealed_share=0.3)
    student = room.join("1").do("split", node="r", split={"column": "sex", "groups": [["female"], ["male"]]})
    browser = holding(new_browser(), student.key)
    text = text_of(page(student, browser))
    assert "The test set is hidden until the teacher reveals it." in text
    assert "rely on" not in text
    room.do("show_gains")
    room.do("open_sealed")
    text = text_of(page(student, browser))
    assert re.search(r"the teacher’s test set 7\d(\.\d)?%", text)
    assert "rely on? sex 100%" in text


def test_right_size_works_the_sum_and_names_what_falls(api, new_browser):
    iris = api.open(sample="iris").do("grow", max_leaves=3)
    text = text_of(page(iris, new_browser(), "view=size&step=1"))
    # 6 rows of 150 are wrong now, and 50 after pruning: α is 44 ÷ 150.
    assert "now 0.040 + 0.293 × 3 ≈ 0.920 pruned 0.333 + 0.293 × 2 ≈ 0.920" in text
    assert "with everything below them: petal length ≥ 2.45 → petal width < 1.75?" in text


def test_right_size_counts_each_mistake_at_its_cost(titanic, new_browser):
    plain = page(titanic, new_browser(), "view=size&work=1")
    costly = page(titanic.configure(costs={"yes": 2}), new_browser(), "view=size&work=1")
    # 126 false alarms and 367 misses, among 2,201 rows.
    assert "now 0.391 + 0 × 2" in text_of(costly)
    assert [table[1][1:3] for table in tables_of(plain)[-2:]] == [["22.4%", "22.4%"]] * 2
    assert [table[1][1:3] for table in tables_of(costly)[-2:]] == [["0.391", "0.391"]] * 2


def test_a_trace_says_when_costs_or_a_label_decide(titanic, new_browser):
    def man():
        return text_of(page(titanic, new_browser(), "view=trace&row=2"))

    assert "most common class" not in man()
    titanic.configure(costs={"yes": 9})
    assert "is “died”, but the leaf predicts “survived”, because missing that class costs more" in man()
    leaf = titanic.predict({"sex": "male"})["paths"][0][-1]
    titanic.do("label", node=leaf, **{"class": "no"})
    assert "This leaf was labelled “died” by hand." in man()


def test_a_trace_prints_no_long_tail_of_digits(api, new_browser):
    values = np.random.default_rng(0).random(20)
    table = "x,y\n" + "".join(f"{x!r},{'ab'[x > 0.5]}\n" for x in values.tolist())
    response = page(api.open(table.encode()).do("grow"), new_browser(), "view=trace")
    assert (
        re.findall(r"\.\d{10,}", text_of(response) + "".join(re.findall(r'value="0[^"]*', response.text)))
        == []
    )


def test_a_typed_row_is_read_with_the_readers_decimal_mark_not_the_files(api, new_browser):
    session = api.open(text="x;y\n0,5;low\n1,234;low\n7,25;high\n9,5;high\n").do("grow")
    browser, page = holding(new_browser(), session.key), f"/s/{session.id}/evaluate?view=trace"
    assert 'value="1.234"' in browser.get(page + "&row=2").text
    lit = re.findall(
        r'class="node leaf[^"]* lit.*?class="title".*?>(\w+)<', browser.get(page + "&v0=1.234").text, re.S
    )
    assert lit == ["low"]


def test_taking_a_variable_away_keeps_it_as_a_group_if_it_has_few_values(api, new_browser):
    clinic = api.open(sample="health_check").configure(max_depth=2).do("grow")
    offered = re.findall(r'id="take-away-\d+"[^>]*', page(clinic, holding(new_browser(), clinic.key)).text)
    roles = dict(
        re.search(r"column\W+34;: ?&#34;(\w+).*role\W+34;: ?&#34;(\w+)", each).groups() for each in offered
    )
    assert roles == {"sex": "group", "blood_test": "private"}
    assert "take-away" not in page(clinic, new_browser()).text


def test_a_group_with_no_row_of_a_class_has_no_bar_for_it(api, new_browser):
    text = text_of(page(api.open(sample="animals").do("grow"), new_browser()))
    assert "other" in text
    assert "0 of 0" not in text
