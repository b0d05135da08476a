"""`GET /boosting`, and what it refuses."""

import pytest

from tests.api import Room
from wakagi.cache import job_results

STUMPS = {"trees": 2, "max_depth": 1, "learning_rate": 0.5}


def test_each_step_has_its_worked_loss(api):
    session = api.open(b"x,z,y\n1,5,2\n2,5,4\n3,5,10\n4,5,16\n", target="y", task="regression")
    reply = session.get("/boosting", **STUMPS)
    # The residuals are −3.5 −1.5 −0.5 5.5 after one tree, and (−31 −7 5 33) ÷ 12 after two.
    losses = [45 / 4, 2124 / 144 / 4]
    assert reply == {
        "train": pytest.approx(losses[1] ** 0.5),
        "test": None,
        "importance": {"x": 1, "z": 0},
        "steps": [
            {"train": pytest.approx(loss**0.5), "test": None, "train_loss": pytest.approx(loss)}
            for loss in losses
        ],
    }


def test_a_high_learning_rate_fits_the_training_rows_better_and_the_test_rows_worse(api):
    cars = api.open(sample="cars").configure(test_share=0.3)
    usual, high = cars.get("/boosting"), cars.get("/boosting", learning_rate=1)
    assert len(usual["steps"]) == 100
    assert high["train"] < usual["train"]
    assert high["test"] > usual["test"]


@pytest.mark.parametrize("call", ["/boosting", "/forest"])
def test_costs_and_labels_change_nothing(api, new_browser, call):
    titanic = api.open(sample="titanic").configure(test_share=0.3)
    page = f"/s/{titanic.id}/forest"
    before = titanic.get(call, trees=3)
    assert "ignore the costs" not in new_browser().get(page).text
    titanic.configure(costs={"yes": 50}).do("label", node="r", **{"class": "yes"})
    job_results.clear()
    assert titanic.get(call, trees=3) == before
    assert "ignore the costs and leaf labels" in new_browser().get(page).text


@pytest.mark.parametrize(
    "query",
    ["trees=0", "trees=501", "max_depth=11", "learning_rate=0", "learning_rate=3", "learning_rate=nan"],
)
def test_a_setting_out_of_range_is_refused(api, query):
    assert api.open(sample="xor").request("GET", f"/boosting?{query}").status_code == 422


@pytest.mark.parametrize(
    ("limit", "words"),
    [("BOOSTING_BUDGET", "300 trees × rows × variables × depth is 540,000"), ("MOST_LEAVES", "2,400 leaves")],
)
def test_too_much_work_is_refused_with_the_limit(api, monkeypatch, limit, words):
    monkeypatch.setattr(f"wakagi.session.studies.boosting.{limit}", 1000)
    refusal = api.open(sample="iris").request("GET", "/boosting")
    assert refusal.status_code == 413
    assert words in refusal.text
    assert "the limit is 1,000" in refusal.text


def test_a_room_that_hides_gains_hides_boosting(api):
    student = Room(api.open(sample="iris"), hide_gains=True).join("1")
    assert student.request("GET", "/boosting?trees=1").status_code == 403
