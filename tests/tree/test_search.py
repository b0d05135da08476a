import random

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.tree import reference
from tests.tree.problems import CRITERIA, dataset, grown, random_problem
from wakagi.tree import arrays
from wakagi.tree.evaluated_split import evaluate_split, place_blanks
from wakagi.tree.fitted import Tree
from wakagi.tree.growth import best_first
from wakagi.tree.node_search import NodeSearch, best_splits
from wakagi.tree.rules import Rules
from wakagi.tree.search.thresholds import midpoints
from wakagi.tree.splits import Cut, Grouping, branch_count, preorder_key


@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_best_split_and_curve_equals_brute_force(criterion):
    for seed in range(120):
        columns, ys, rules = random_problem(seed, criterion)
        data, rows = dataset(columns, ys, criterion), np.arange(len(ys))
        if len(set(ys)) == 1:
            continue
        slack = 1e-9 * reference.impurity(ys, criterion)
        offers, best = reference.search(columns, ys, rules)
        found = NodeSearch(data, rules, rows)
        assert {name: offer.split for name, offer in found.by_column.items()} == {
            name: split for name, (split, _) in offers.items()
        }, seed
        assert (found.best and found.best.split) == (best and best[0]), seed
        for name, (split, gain) in offers.items():
            assert found.by_column[name].gain == pytest.approx(gain, abs=slack)
            assert evaluate_split(data, criterion, rows, split).node.gain == pytest.approx(gain, abs=slack)
            expected = reference.candidates(name, columns[name], ys, rules)
            if isinstance(split, Cut):
                curve = found.candidates(name)
                assert [place_blanks(data, rules, rows, name, t) for t in curve.thresholds.tolist()] == [
                    cut for cut, _ in expected
                ]
                assert curve.gains == pytest.approx([gain for _, gain in expected], abs=slack)
            else:
                assert dict(found.groupings(name, 99)) == pytest.approx(dict(expected), abs=slack)


@pytest.mark.parametrize("block", [arrays.BLOCK, 40])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_grown_tree_equals_brute_force_in_any_row_order(criterion, block, monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK", block)
    for seed in range(block, block + 50):
        columns, ys, rules = random_problem(seed, criterion)
        expected = {path: split for path, (split, _) in reference.grow(columns, ys, rules).items()}
        order = random.Random(seed).sample(range(len(ys)), len(ys))
        shuffled = {name: [xs[row] for row in order] for name, xs in columns.items()}
        for data in dataset(columns, ys, criterion), dataset(shuffled, [ys[row] for row in order], criterion):
            assert {path: step.split for path, step in grown(data, rules).items()} == expected, seed


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_part_of_a_table_is_searched_as_if_it_were_the_whole(criterion):
    for seed in range(40):
        columns, ys, rules = random_problem(seed, criterion)
        data = dataset(columns, ys, criterion)
        parts = [np.arange(0, len(ys), step) for step in (2, 5)]
        parts = [rows for rows in parts if len({ys[row] for row in rows}) > 1]
        for rows, together in zip(parts, best_splits(data, rules, parts), strict=True):
            part = {name: [xs[row] for row in rows] for name, xs in columns.items()}
            _, best = reference.search(part, [ys[row] for row in rows], rules)
            alone = NodeSearch(data, rules, rows).best
            assert (alone and alone.split) == together.split == (best and best[0])


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
def test_each_nodes_gain_equals_scikit_learns(criterion):
    draw = np.random.default_rng(1)
    xs = draw.normal(size=(600, 5)).round(2)
    signal = xs[:, 0] + xs[:, 1] * xs[:, 2] + draw.normal(size=600) / 2
    ys = signal if criterion == "variance" else np.digitize(signal, [-1, 0, 1])
    data = dataset({f"x{i}": xs[:, i] for i in range(5)}, ys.tolist(), criterion)
    splits = {path: step.split for path, step in grown(data, Rules(criterion, max_depth=6)).items()}
    tree = Tree(data, np.arange(600), criterion, splits)
    assert len(splits) > 30
    for path in splits:
        rows = tree.rows_of(tree.by_path[path])
        peer = (
            DecisionTreeRegressor()
            if criterion == "variance"
            else DecisionTreeClassifier(criterion=criterion)
        )
        stump = peer.set_params(max_depth=1).fit(xs[rows], ys[rows]).tree_
        gain = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / len(rows)
        assert tree.by_path[path].gain == pytest.approx(gain, rel=1e-7)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
def test_ordering_thirteen_categories_finds_the_best_grouping_of_two_classes_or_numbers(criterion):
    draw = random.Random(criterion)
    xs = list("abcdefghijklm") * 2
    ys = [draw.randrange(2) for _ in xs]
    offers = NodeSearch(dataset({"c": xs}, ys, criterion), Rules(criterion), np.arange(len(xs)))
    split, gain = reference.search({"c": xs}, ys, Rules(criterion))[1]
    assert (offers.best.split, offers.best.gain) == (split, pytest.approx(gain))
    assert not offers.is_approximate("c")


def test_many_categories_with_many_classes_are_called_approximate_and_tie_by_first_branch():
    xs = list("abcdefghijklmno")
    offers = NodeSearch(dataset({"c": xs}, [0, 1, 2] * 5), Rules(), np.arange(15))
    assert offers.best.split == Grouping("c", (tuple("abdeghjkmn"), tuple("cfilo")))
    assert offers.is_approximate("c")


@pytest.mark.parametrize("criterion", CRITERIA)
def test_growth_to_a_number_of_leaves_takes_the_most_worthwhile_leaf_next(criterion):
    for seed in range(30):
        columns, ys, rules = random_problem(seed, criterion)
        rules = rules._replace(max_depth=64)
        whole, room = reference.grow(columns, ys, rules), 4
        taken, leaves = [], ["r"]
        while fitting := [p for p in leaves if p in whole and branch_count(whole[p][0]) - 1 <= room]:
            scored = [(path, whole[path][1]) for path in sorted(fitting, key=preorder_key)]
            path, _ = reference.first_best(scored, 1e-9 * max(worth for _, worth in scored))
            width = branch_count(whole[path][0])
            taken.append(path)
            leaves = [leaf for leaf in leaves if leaf != path] + [f"{path}-{i}" for i in range(width)]
            room -= width - 1
        steps = grown(dataset(columns, ys, criterion), rules)
        assert [step.path for step in best_first(steps, ["r"], 4)] == taken, seed


@pytest.mark.parametrize(
    ("below", "above", "threshold"),
    [
        (1.6, 1.8, 1.7),
        (-1.0, 1.0, 0.0),
        (0.3, 0.30000000000000004, 0.30000000000000004),
        (202404010002.0, 202404010003.0, 202404010002.5),
        (0.1231, 0.1233, 0.1232),
        (12.3456, 12.3457, 12.34565),
        (12.3455, 12.3458, 12.3457),
        (1e-30, 2e-30, 1.5e-30),
        (1.5e308, 1.7e308, 1.6e308),
        (0.0, 5e-324, 5e-324),
    ],
)
def test_a_midpoint_is_the_shortest_number_that_separates_its_neighbours(below, above, threshold):
    assert midpoints(np.array([below]), np.array([above])).tolist() == [threshold]


def test_a_leafs_rows_stay_there_whatever_its_numbers_beside_a_category_split():
    # The left child has no split. Its one value of x, read as a category code, would name one of the right's.
    columns = {"x": [2**21] * 4 + [2**22] * 6, "c": list("aaaaaabbcc")}
    ys, rules = [0, 0, 0, 1, 2, 2, 3, 3, 2, 4], Rules(max_depth=64)
    found = {
        path: (step.split, step.weighted_gain) for path, step in grown(dataset(columns, ys), rules).items()
    }
    assert found == {
        path: (split, pytest.approx(worth))
        for path, (split, worth) in reference.grow(columns, ys, rules).items()
    }
