"""The shortcuts that only some tables take must give what the plain ways give."""

import random
from fractions import Fraction

import numpy as np
import pytest

from tests.tree import reference
from tests.tree.problems import CRITERIA, dataset, grown, random_problem
from wakagi.tree import arrays, fitted
from wakagi.tree.data import BLANK_RANK, Variable
from wakagi.tree.ensembles.forest import Plan, grow_batch
from wakagi.tree.evaluated_split import evaluate_split
from wakagi.tree.fitted import Tree
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import steps_of
from wakagi.tree.node_search import NodeSearch, best_splits
from wakagi.tree.rules import Rules
from wakagi.tree.search import context, groupings, sorted_columns
from wakagi.tree.search.grid import grid_points
from wakagi.tree.splits import Cut


def expected_splits(columns, ys, rules, rows):
    part = {name: [xs[row] for row in rows] for name, xs in columns.items()}
    return {path: split for path, (split, _) in reference.grow(part, [ys[r] for r in rows], rules).items()}


def check_tree_and_forest(columns, ys, rules, seed):
    data, rows = dataset(columns, ys, rules.criterion), np.arange(len(ys))
    found = {path: step.split for path, step in grown(data, rules).items()}
    assert found == expected_splits(columns, ys, rules, rows), seed
    batch = grow_batch(data, rules, rows, Plan(1, len(columns), 1, rules.max_depth, seed), range(1))
    found = {step.path: step.split for step in steps_of(data, iter(batch.levels), ["r"])}
    assert found == expected_splits(columns, ys, rules, rows.repeat(batch.drawn[0])), seed


def figures(node):
    parts = (
        node.path,
        node.depth,
        node.rows,
        node.impurity,
        node.prediction,
        node.counts,
        node.loss,
        node.split,
    )
    return (*parts, node.gain, node.index, node.end, node.leaves, [figures(child) for child in node.children])


def test_values_that_differ_in_their_last_bits_are_sorted():
    close = 1 + np.arange(500) * 2.0**-52
    values = np.concatenate(
        [close, -close, close, [0.0, -0.0, 0.0, 5e-324, -1.7e308, 1.7e308, np.nan, np.nan]]
    )
    values = np.random.default_rng(0).permutation(values)
    variable = Variable.of_numbers(values)
    assert np.array_equal(values[variable.order], np.sort(values), equal_nan=True)
    ranks = np.unique(values[variable.order[:-2]], return_inverse=True)[1]
    assert variable.ordered_ranks.tolist() == [*ranks, BLANK_RANK, BLANK_RANK]


@pytest.mark.parametrize(("rows", "largest"), [(300, 40), (16_000, 16_000), (70_000, 70_000)])
def test_columns_are_sorted_whether_keys_have_bits_to_spare_or_overflow_or_are_long(rows, largest):
    draw = np.random.default_rng(rows)
    blanks = np.where(draw.random(rows) < 0.2, np.nan, draw.integers(9, size=rows))
    data = dataset({"x0": draw.normal(size=rows), "x1": blanks}, [0] * rows)
    sizes = [*draw.integers(1, 6, 400), largest, *draw.integers(1, 6, 400)]
    frontier = Frontier.of([draw.choice(rows, size, replace=False) for size in sizes])
    columns = draw.integers(2, size=(3, len(sizes)))
    found = sorted_columns.sort_columns(data, frontier, columns)
    for feature, by_node in enumerate(columns):
        values = data.values[by_node[frontier.nodes], frontier.rows]
        order = np.lexsort((values, frontier.nodes))
        assert found.positions[feature].tolist() == order.tolist()
        assert ((found.ranks[feature] == BLANK_RANK) == np.isnan(values[order])).all()


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_table_without_ties_needs_no_ranks(criterion):
    for seed in range(15):
        _, ys, rules = random_problem(seed, criterion)
        draw = random.Random(seed)
        columns = {f"x{i}": [x / 8 for x in draw.sample(range(-99, 99), len(ys))] for i in range(3)}
        assert dataset(columns, ys, criterion).all_distinct
        check_tree_and_forest(columns, ys, rules, seed)


@pytest.mark.parametrize("block", [arrays.BLOCK, 1])
def test_gini_from_mixed_pairs_equals_brute_force(block, monkeypatch):
    monkeypatch.setattr(context, "FEWEST_CLASSES", 2)
    monkeypatch.setattr(arrays, "BLOCK", block)
    for seed in range(60):
        check_tree_and_forest(*random_problem(seed, "gini"), seed)


@pytest.mark.parametrize("criterion", ["entropy", "gain_ratio", "error"])
def test_categories_summed_cell_by_cell_equal_brute_force(criterion, monkeypatch):
    monkeypatch.setattr(context, "FEWEST_CLASSES", 2)
    monkeypatch.setattr(arrays, "BLOCK", 1)
    for seed in range(20):
        check_tree_and_forest(*random_problem(seed, criterion), seed)


def test_curves_of_hundreds_of_classes_are_the_same_from_pairs_as_from_counts(monkeypatch):
    draw = np.random.default_rng(0)
    data = dataset({"x0": draw.normal(size=2000).round(2)}, draw.integers(300, size=2000).tolist())
    from_pairs = NodeSearch(data, Rules(), np.arange(2000)).curve("x0").gains
    monkeypatch.setattr(context, "FEWEST_CLASSES", 1000)
    assert from_pairs == pytest.approx(
        NodeSearch(data, Rules(), np.arange(2000)).curve("x0").gains, abs=1e-13
    )


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
def test_padding_a_nodes_categories_changes_none_of_its_groupings(criterion, monkeypatch):
    draw = np.random.default_rng(0)
    codes, ys = draw.integers(40, size=900), draw.integers(3, size=900)
    data = dataset({"c": [f"{code:02}" for code in codes]}, ys.tolist(), criterion)
    nodes = [np.sort(draw.choice(900, size, replace=False)) for size in range(4, 90)]
    for rules in Rules(criterion), Rules(criterion, min_rows_leaf=3):
        alone = [NodeSearch(data, rules, rows).best for rows in nodes]
        for block in arrays.BLOCK, 5:
            monkeypatch.setattr(groupings, "BLOCK", block)
            together = best_splits(data, rules, nodes)
            assert [best.split for best in together] == [offer and offer.split for offer in alone]


@pytest.mark.parametrize(
    ("offset", "unit"), [(0, 0.1), (-1.2, 0.05), (1e9, 0.1), (1e15, 1), (0, 1e-300), (0, 3e306), (0, 1 / 3)]
)
def test_the_grid_is_exact_where_its_points_touch_values(offset, unit):
    for seed in range(6):
        draw = random.Random(seed)
        steps = [-48, 48, *(draw.randint(-48, 48) for _ in range(25))]
        xs = [float(f"{offset + step * unit:.16g}") for step in steps]
        ys = [draw.randrange(2) for _ in xs]
        offers = NodeSearch(dataset({"x": xs}, ys), Rules(cuts="grid"), np.arange(len(xs)))
        exact = sorted(Fraction(repr(x)) for x in xs)
        points = [exact[0] + step * (exact[-1] - exact[0]) / 24 for step in range(1, 25)]
        expected = [sum(value < point for value in exact) for point in points]
        assert np.searchsorted(sorted(xs), grid_points(min(xs), max(xs))).tolist() == expected
        assert (offers._search.cuts.gains[0] >= 0).nonzero()[0].tolist() == sorted({n - 1 for n in expected})


@pytest.mark.parametrize("criterion", CRITERIA)
def test_an_evaluated_cut_equals_brute_force_even_with_repeats_or_an_empty_side(criterion):
    for seed in range(30):
        columns, ys, _ = random_problem(seed, criterion)
        data, draw = dataset(columns, ys, criterion), random.Random(seed)
        rows = np.array(sorted(draw.choices(range(len(ys)), k=len(ys))))
        for name in (name for name in columns if name.startswith("x")):
            cut = Cut(name, draw.choice([-9, 0, 2, 5, 20]), draw.randrange(2))
            found, xs = evaluate_split(data, criterion, rows, cut), [columns[name][row] for row in rows]
            own = [ys[row] for row in rows]
            gain = reference.gain_of(cut, xs, own, Rules(criterion)) or 0
            assert found.node.gain == pytest.approx(
                gain, abs=1e-9 * reference.impurity(own, criterion) + 1e-30
            )
            assert found.branches.tolist() == [reference.branch_of(cut, x) for x in xs]


@pytest.mark.parametrize("criterion", ["gini", "variance"])
def test_a_tree_is_the_same_described_level_by_level(criterion, monkeypatch):
    for seed in range(30):
        columns, ys, rules = random_problem(seed, criterion)
        data, rows = dataset(columns, ys, criterion), np.arange(0, len(ys), 3).repeat(2)
        splits = {path: step.split for path, step in grown(data, rules._replace(max_depth=64)).items()}
        at_once = Tree(data, rows, criterion, splits)
        with monkeypatch.context() as patch:
            patch.setattr(fitted, "_DESCRIBED_TOGETHER", 0)
            assert figures(Tree(data, rows, criterion, splits).root) == figures(at_once.root)
        assert at_once.leaves_for(data.values, rows).tolist() == at_once.leaf_of.tolist()


@pytest.mark.parametrize("criterion", CRITERIA)
def test_searching_each_kind_of_variable_apart_changes_nothing(criterion, monkeypatch):
    monkeypatch.setattr(sorted_columns, "_OWN_BLOCK", 1)
    for seed in range(25):
        check_tree_and_forest(*random_problem(seed, criterion), seed)
