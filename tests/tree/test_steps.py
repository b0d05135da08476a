"""Variables whose thresholds are multiples of a step: ordered levels, dates and times."""

import random

import numpy as np
import pytest

from tests.tree import reference
from tests.tree.problems import CRITERIA, dataset, random_problem
from tests.tree.test_fast_paths import check_tree_and_forest
from wakagi.tree.node_search import NodeSearch
from wakagi.tree.rules import Rules


def stepped_problem(seed, criterion, cuts):
    columns, ys, rules = random_problem(seed, criterion)
    draw, stepped = random.Random(seed), {}
    for name, step in reference.STEPS.items():
        origin = draw.choice([0, -3, -2_000_000_000 // step, 1_800_000_000 // step])
        span, blanks = draw.choice([2, 5, 24, 1000]), draw.choice([0, 0.2])
        stepped[name] = [
            None if draw.random() < blanks else float((origin + draw.randint(0, span)) * step) for _ in ys
        ]
    return stepped | columns, ys, rules._replace(cuts=cuts)


@pytest.mark.parametrize("cuts", ["midpoints", "grid"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_trees_and_forests_equal_brute_force(criterion, cuts):
    for seed in range(5):
        check_tree_and_forest(*stepped_problem(seed, criterion, cuts), seed)


@pytest.mark.parametrize("cuts", ["midpoints", "grid"])
def test_candidates_equal_brute_force(cuts):
    for seed in range(30):
        columns, ys, rules = stepped_problem(seed, "gini", cuts)
        search = NodeSearch(dataset(columns, ys), rules, np.arange(len(ys)))
        for name in reference.STEPS:
            found, expected = search.candidates(name), reference.candidates(name, columns[name], ys, rules)
            assert found.thresholds.tolist() == [cut.threshold for cut, _ in expected], seed
            assert found.gains == pytest.approx([gain for _, gain in expected], abs=1e-9), seed


@pytest.mark.parametrize(("days", "expected"), [((10, 15), "13.0"), ((-5, -2), "-3.0"), ((-1, 0), "0.0")])
def test_a_midpoint_is_rounded_up_to_a_whole_day(days, expected):
    search = NodeSearch(dataset({"d": [day * 86400 for day in days]}, [0, 1]), Rules(), np.arange(2))
    assert repr(search.best.split.threshold / 86400) == expected
