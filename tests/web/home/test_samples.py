"""Each of the youngest students' samples shows what it was made to show."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.api import SAMPLES
from tests.pages import text_of


def test_the_health_check_is_what_its_script_writes(capsys):
    runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "make-health-check"))
    assert capsys.readouterr().out.split() == (SAMPLES / "health_check.csv").read_text().split()


@pytest.mark.parametrize("depth", [2, 3])
@pytest.mark.parametrize(("dropped", "least", "most"), [(0, 0.4, 1), (1, 0.4, 1), (2, -0.1, 0.1)])
def test_ill_women_are_missed_more_until_both_sex_and_height_are_dropped(depth, dropped, least, most):
    cells = np.loadtxt(SAMPLES / "health_check.csv", str, delimiter=",", skiprows=1)
    is_woman, is_ill = cells[:, 0] == "female", cells[:, -1] == "yes"
    values = np.column_stack([is_woman, cells[:, 1:-1].astype(int)])[:, dropped:]
    missed = ~DecisionTreeClassifier(max_depth=depth, random_state=0).fit(values, is_ill).predict(values)
    assert least < missed[is_ill & is_woman].mean() - missed[is_ill & ~is_woman].mean() < most


def test_animals_have_names_and_a_group(api):
    columns = api.open(sample="animals").document["table"]["columns"]
    assert [column["role"] for column in columns] == ["row_name", "group", *["variable"] * 5]


def test_a_small_tree_gets_most_animals_right(api, new_browser):
    session = api.open(sample="animals").do("grow")
    assert "44 of 48 correct" in text_of(new_browser().get(f"/s/{session.id}"))


def test_animals_are_named_in_the_readers_language(api, new_browser):
    page = new_browser(**{"Accept-Language": "ja"}).get(f"/s/{api.open(sample='animals').id}")
    assert "コウモリ" in text_of(page)
