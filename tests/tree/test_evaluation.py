import itertools

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from tests.tree import reference
from tests.tree.problems import CRITERIA, dataset, grown, random_problem
from wakagi.session.apply import start
from wakagi.session.sources.samples import sample_source
from wakagi.table.limits import Limits
from wakagi.tree.ensembles.draws import bootstrap, derive, draw_columns
from wakagi.tree.ensembles.forest import Plan, grow_batch, usual_columns
from wakagi.tree.ensembles.voting import evaluate_forest
from wakagi.tree.evaluation.cross_validation import depth_curve
from wakagi.tree.evaluation.pruning import pruning_of
from wakagi.tree.evaluation.scores import node_losses, score
from wakagi.tree.evaluation.validated_pruning import fold_paths
from wakagi.tree.fitted import Tree
from wakagi.tree.growth import steps_of
from wakagi.tree.rules import Rules


def quietly(share):
    assert 0 < share <= 1


def fitted(data, rules, rows):
    return Tree(
        data, rows, rules.criterion, {path: step.split for path, step in grown(data, rules, rows).items()}
    )


def subtrees(node):
    """Every pruning of the node, as its leaves."""
    yield [node]
    if node.children:
        for parts in itertools.product(*map(subtrees, node.children)):
            yield [leaf for part in parts for leaf in part]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_pruning_equals_a_search_over_every_subtree(criterion):
    for seed in range(40):
        columns, ys, rules = random_problem(seed, criterion)
        tree = fitted(
            dataset(columns, ys, criterion), rules._replace(max_depth=3, min_gain=0), np.arange(len(ys))
        )
        options = [
            (sum(leaf.loss for leaf in leaves) / len(ys), len(leaves)) for leaves in subtrees(tree.root)
        ]
        pruning = pruning_of(tree)
        alphas = pruning.alphas()
        tried = np.concatenate([alphas, (alphas[1:] + alphas[:-1]) / 2, alphas[1:] * 0.999, alphas[-1:] * 2])
        for alpha, leaves, error in zip(tried, pruning.leaves(tried), pruning.errors(tried), strict=True):
            least = min(cost + alpha * size for cost, size in options)
            best = min(
                (size, cost) for cost, size in options if cost + alpha * size <= least + pruning.tolerance
            )
            assert (leaves, error) == (best[0], pytest.approx(best[1], abs=pruning.tolerance)), seed
        sizes = pruning.leaves(alphas).tolist()
        assert (sizes[-1], sizes) == (1, sorted(set(sizes), reverse=True))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_depth_curve_equals_growing_each_depth_separately(criterion):
    for seed in range(14):
        columns, ys, rules = random_problem(seed, criterion)
        data, rows = dataset(columns, ys, criterion), np.arange(1, len(ys))
        if len(rows) < 3:
            continue
        curve = depth_curve(data, rules, rows, 3, 4, seed, quietly)
        assert np.ptp(np.bincount(curve.folds)) <= 1
        for depth in range(1, 5):
            deep, predictions = rules._replace(max_depth=depth), np.empty(len(rows))
            for fold in range(3):
                tree = fitted(data, deep, rows[curve.folds != fold])
                predictions[curve.folds == fold] = tree.predictions(
                    tree.leaves_for(data.values, rows[curve.folds == fold])
                )
            tree = fitted(data, deep, rows)
            expected = [
                score(data, rows, found).value for found in (tree.predictions(tree.leaf_of), predictions)
            ]
            assert [curve.train[depth - 1], curve.validated[depth - 1]] == pytest.approx(
                expected, rel=1e-5, abs=1e-20
            )


def test_cross_validated_pruning_equals_scikit_learns_on_the_same_folds():
    """Only for regression do the two prune by the same error."""
    draw = np.random.default_rng(1)
    xs, rows = draw.normal(size=(3, 240)), np.arange(240)
    ys = np.sin(2 * xs[0]) + xs[1] + draw.normal(size=240) / 2
    data = dataset({f"x{i}": x for i, x in enumerate(xs)}, ys, "variance")
    # In smaller leaves, two variables often tie, and scikit-learn then picks at random.
    rules, peer = (
        Rules("variance", max_depth=64, min_rows_leaf=8),
        DecisionTreeRegressor(min_samples_leaf=8, random_state=0),
    )
    paths = fold_paths(data, rules, rows, 5, 0, quietly)
    found = paths.validate(pruning_of(fitted(data, rules, rows)))
    alphas, expected = peer.cost_complexity_pruning_path(xs.T, ys).ccp_alphas, []
    for alpha in [*np.sqrt(alphas[:-1] * alphas[1:]), 1e9]:
        said = cross_val_predict(peer.set_params(ccp_alpha=alpha), xs.T, ys, cv=PredefinedSplit(paths.folds))
        expected.append(np.mean((said - ys) ** 2))
    assert found.errors == pytest.approx(expected, rel=1e-9)
    assert expected[found.best] == pytest.approx(min(expected), rel=1e-9)
    assert len(expected) > 15 and found.is_algorithms


def loss_when_pruned(tree, alpha, others):
    """The loss on other rows of the smallest cheapest subtree, found by trying every one."""
    options = [
        (sum(leaf.loss for leaf in leaves) / tree.root.rows + alpha * len(leaves), leaves)
        for leaves in subtrees(tree.root)
    ]
    limit = min(cost for cost, _ in options) + 1e-9 * tree.root.loss / tree.root.rows
    leaves = min((leaves for cost, leaves in options if cost <= limit), key=len)
    ends = tree.leaves_for(tree.data.values, others)
    said = [next(leaf.prediction for leaf in leaves if leaf.index <= end < leaf.end) for end in ends]
    return tree.data.objective.row_losses(others, np.array(said)).sum()


@pytest.mark.parametrize("criterion", CRITERIA)
def test_cross_validated_pruning_equals_a_search_over_every_folds_subtrees(criterion):
    for seed in range(25):
        columns, ys, rules = random_problem(seed, criterion)
        data, rows, rules = (
            dataset(columns, ys, criterion),
            np.arange(1, len(ys)),
            rules._replace(max_depth=3),
        )
        if len(rows) < 3:
            continue
        paths, pruning = (
            fold_paths(data, rules, rows, 3, seed, quietly),
            pruning_of(fitted(data, rules, rows)),
        )
        alphas = pruning.alphas()
        trees = [fitted(data, rules, rows[paths.folds != fold]) for fold in range(3)]
        expected = [
            sum(loss_when_pruned(tree, alpha, rows[paths.folds == at]) for at, tree in enumerate(trees))
            for alpha in [*np.sqrt(alphas[:-1] * alphas[1:]), 1e6]
        ]
        found = paths.validate(pruning)
        assert found.errors * len(rows) == pytest.approx(expected, rel=1e-5, abs=1e-24), seed
        assert found.is_algorithms, seed


@pytest.mark.parametrize("criterion", ["gini", "variance"])
def test_each_node_knows_its_loss_on_other_rows(criterion):
    for seed in range(20):
        columns, ys, rules = random_problem(seed, criterion)
        data, others = dataset(columns, ys, criterion), np.arange(1, len(ys), 2)
        tree = fitted(data, rules, np.arange(0, len(ys), 2))
        leaves = tree.leaves_for(data.values, others)
        for node, count, loss in zip(tree.nodes, *node_losses(tree, others), strict=True):
            rows = others[(leaves >= node.index) & (leaves < node.end)]
            assert (count, loss) == (
                len(rows),
                pytest.approx(data.objective.row_losses(rows, node.prediction).sum(), abs=1e-9),
            )


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_forests_tree_with_every_variable_is_the_greedy_tree_of_its_draw(criterion):
    for seed in range(25):
        columns, ys, rules = random_problem(seed, criterion)
        data, plan = dataset(columns, ys, criterion), Plan(3, len(columns), 1, rules.max_depth, seed)
        batch = grow_batch(data, rules, np.arange(len(ys)), plan, range(2, 3))
        rows = np.arange(len(ys)).repeat(batch.drawn[0]).tolist()
        expected = reference.grow(
            {name: [xs[r] for r in rows] for name, xs in columns.items()}, [ys[r] for r in rows], rules
        )
        found = {step.path: step.split for step in steps_of(data, iter(batch.levels), ["r"])}
        assert found == {path: split for path, (split, _) in expected.items()}, seed


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_tree_is_the_same_alone_or_among_others(criterion):
    for seed in range(25):
        columns, ys, rules = random_problem(seed, criterion)
        data, rows, plan = dataset(columns, ys, criterion), np.arange(len(ys)), Plan(6, 1, 0.8, 64, seed)
        together = grow_batch(data, rules, rows, plan, range(6)).predict(data.values, rows)
        alone = grow_batch(data, rules, rows, plan, range(4, 5)).predict(data.values, rows)
        assert together[4].tolist() == alone[0].tolist(), seed


def test_a_node_draws_on_when_its_variables_cannot_split_it():
    data = dataset({"x0": [1] * 8, "x1": [1] * 8, "x2": list(range(8)), "x3": [1] * 8}, [0] * 4 + [1] * 4)
    batch = grow_batch(data, Rules(), np.arange(8), Plan(30, 1, 1, 64, 0), range(30))
    root = batch.levels[0]
    assert set(root.splits.column[root.summary.impurity > 0].tolist()) == {2}


def test_the_draws_are_even_and_columns_do_not_repeat():
    seeds = derive(np.zeros(1, np.uint64), np.arange(6000))
    drawn = draw_columns(seeds, 6, 6)
    assert (np.sort(drawn, axis=0) == np.arange(6)[:, None]).all()
    assert (draw_columns(seeds, 6, 2) == drawn[:2]).all()
    assert np.abs(np.array([np.bincount(step) for step in drawn]) - 1000).max() < 120
    assert (bootstrap(seeds[:200], 500, 500) == 0).mean() == pytest.approx(np.exp(-1), abs=0.005)


@pytest.mark.parametrize(("sample", "noise"), [("wine", 0.02), ("moons_noise030", 0.02), ("cars", 0.1)])
def test_the_out_of_bag_score_is_within_noise_of_scikit_learns(sample, noise):
    whole = start(sample_source(sample), Limits()).bench.tree.data
    kept = ~np.isnan(whole.values).any(axis=0)
    xs, ys = whole.values[~whole.is_category][:, kept], whole.target[kept]
    rules = Rules("gini" if whole.class_count else "variance")
    data, rows = (
        dataset({f"x{i}": x for i, x in enumerate(xs)}, ys.tolist(), rules.criterion),
        np.arange(len(ys)),
    )
    plan = Plan(200, usual_columns(data), 1, 64, 0)
    ours = evaluate_forest(data, rules, rows, rows[:0], plan, None, quietly)
    kind = RandomForestClassifier if data.class_count else RandomForestRegressor
    peer = kind(200, max_features=plan.columns, oob_score=True, random_state=0).fit(xs.T, ys)
    expected = peer.oob_score_ if data.class_count else np.sqrt(np.mean((peer.oob_prediction_ - ys) ** 2))
    assert ours.out_of_bag.value == pytest.approx(expected, abs=noise)
    assert ours.importance == pytest.approx(peer.feature_importances_, abs=0.06)
