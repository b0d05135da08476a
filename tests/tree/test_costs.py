"""Costs and labels, against counting in exact fractions."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

from tests.tree.problems import dataset, random_problem
from tests.tree.test_evaluation import fitted, quietly, subtrees
from wakagi.tree.evaluation.cross_validation import depth_curve
from wakagi.tree.evaluation.pruning import pruning_of
from wakagi.tree.evaluation.validated_pruning import fold_paths
from wakagi.tree.fitted import Tree, reaches
from wakagi.tree.objective import class_to_predict
from wakagi.tree.splits import Cut


def costly_problem(seed):
    columns, ys, rules = random_problem(seed, "gini")
    data, draw = dataset(columns, ys), random.Random(seed)
    costs = [Fraction(draw.randint(1, 9), draw.choice([1, 3, 7])) for _ in range(data.class_count)]
    return data, rules._replace(max_depth=3, min_gain=0), costs


def floats(costs):
    return tuple(map(float, costs))


def guess(node, costs, labels=None):
    at_stake = [count * cost for count, cost in zip(node.counts, costs, strict=True)]
    return (labels or {}).get(node.path, at_stake.index(max(at_stake)))


def cost_on(tree, leaves, rows, costs, labels=None):
    ends = tree.leaves_for(tree.data.values, rows)
    return sum(
        costs[actual]
        for leaf in leaves
        for actual in tree.data.target[rows[reaches(ends, leaf)]]
        if actual != guess(leaf, costs, labels)
    )


def best_subtrees(tree, costs, alphas, labels=None):
    options = [
        (cost_on(tree, leaves, tree.rows, costs, labels) / len(tree.rows), leaves)
        for leaves in subtrees(tree.root)
    ]
    for alpha in alphas:
        least = min(cost + alpha * len(leaves) for cost, leaves in options)
        yield min(
            (leaves for cost, leaves in options if cost + alpha * len(leaves) <= least + 1e-10), key=len
        )


def test_a_threshold_guesses_the_second_class_only_above_it():
    counts = np.array(list(itertools.product(range(41), repeat=2))[1:])
    for percent in range(1, 100):
        threshold = percent / 100
        said = class_to_predict(counts, (1, (1 - threshold) / threshold))
        assert said.tolist() == (100 * counts[:, 1] > percent * counts.sum(1)).tolist(), percent


def test_an_empty_leaf_has_its_parents_prediction_and_shares():
    data = dataset({"x": [1, 2, 3, 4]}, [0, 0, 0, 1])
    tree = Tree(data, np.arange(4), "gini", {"r": Cut("x", 9, 0)}).deciding((1, 4), {})
    assert tree.by_path["r-1"].prediction == 1
    assert tree.shares()[2].tolist() == [0.75, 0.25]


@pytest.mark.parametrize("labelled_share", [0, 0.5])
def test_pruning_finds_the_cheapest_of_every_subtree(labelled_share):
    for seed in range(60):
        (data, rules, costs), draw = costly_problem(seed), random.Random(seed)
        tree = fitted(data, rules, np.arange(data.rows))
        labels = {
            node.path: draw.randrange(len(costs))
            for node in tree.nodes
            if not node.children and draw.random() < labelled_share
        }
        pruning = pruning_of(tree.deciding(floats(costs), labels))
        alphas = pruning.alphas()
        tried = np.concatenate([alphas, alphas[1:] * 0.999, alphas[-1:] * 2])
        best = list(best_subtrees(tree, costs, tried, labels))
        assert pruning.leaves(tried).tolist() == list(map(len, best)), seed
        expected = [float(cost_on(tree, leaves, tree.rows, costs, labels)) for leaves in best]
        assert pruning.errors(tried) * data.rows == pytest.approx(expected, abs=1e-9), seed


def test_the_best_depth_has_the_least_cost_on_the_rows_left_out():
    for seed in range(20):
        data, rules, costs = costly_problem(seed)
        if len(rows := np.arange(data.rows)) < 3:
            continue
        curve, expected = depth_curve(data, rules, rows, 3, 3, seed, quietly, floats(costs)), [0, 0, 0]
        for depth, fold in itertools.product((1, 2, 3), range(3)):
            tree = fitted(data, rules._replace(max_depth=depth), rows[curve.folds != fold])
            leaves = [node for node in tree.nodes if not node.children]
            expected[depth - 1] += cost_on(tree, leaves, rows[curve.folds == fold], costs)
        assert curve.validated_cost == pytest.approx([float(cost / len(rows)) for cost in expected]), seed
        assert curve.best_depth == expected.index(min(expected)) + 1, seed


def test_cross_validated_pruning_sums_the_costs_of_each_folds_cheapest_subtree():
    for seed in range(20):
        data, rules, costs = costly_problem(seed)
        if len(rows := np.arange(data.rows)) < 3:
            continue
        paths = fold_paths(data, rules, rows, 3, seed, quietly, floats(costs))
        pruning = pruning_of(fitted(data, rules, rows).deciding(floats(costs), {}))
        alphas = pruning.alphas()
        between, expected = [*np.sqrt(alphas[:-1] * alphas[1:]), 1e3], np.zeros(len(alphas))
        for fold in range(3):
            tree = fitted(data, rules, rows[paths.folds != fold])
            for at, leaves in enumerate(best_subtrees(tree, costs, between)):
                expected[at] += float(cost_on(tree, leaves, rows[paths.folds == fold], costs))
        assert paths.validate(pruning).errors * len(rows) == pytest.approx(expected, abs=1e-9), seed
