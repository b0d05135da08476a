"""Boosting, against scikit-learn, a worked example, and trees grown one at a time."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.metrics import accuracy_score, log_loss, mean_squared_error, root_mean_squared_error

from tests.tree.problems import dataset, grown, random_problem
from wakagi.tree.ensembles.boosting import BoostingPlan, boost
from wakagi.tree.fitted import Tree
from wakagi.tree.rules import Rules

ROWS, TRAINING_ROWS = 300, 240


def boosted(data, plan, rules=None, training_rows=None):
    rows, test = np.split(np.arange(data.rows), [training_rows or data.rows])
    return boost(data, rules or Rules(), rows, test, plan, lambda _: None)


def problem(classes):
    draw = np.random.default_rng(classes or 0)
    xs = 5 * draw.random((ROWS, 4), np.float32).astype(float)
    ys = np.sin(xs[:, 0]) + xs[:, 1] * xs[:, 2] / 8 + draw.normal(size=ROWS) / 2
    if classes:
        ys = np.digitize(ys, np.quantile(ys, [0.3, 0.55][: classes - 1]))
    columns = {f"x{at}": column for at, column in enumerate(xs.T)}
    return xs, ys, dataset(columns, ys, "gini" if classes else "variance")


@pytest.mark.parametrize("classes", [None, 2, 3])
@pytest.mark.parametrize("plan", [BoostingPlan(100, 3, 0.1), BoostingPlan(20, 1, 1.0)])
def test_the_loss_equals_scikit_learns_at_every_step(classes, plan):
    xs, ys, data = problem(classes)
    xs, ys = xs[:TRAINING_ROWS], ys[:TRAINING_ROWS]
    kind = GradientBoostingClassifier if classes else GradientBoostingRegressor
    theirs = kind(
        n_estimators=plan.trees, max_depth=plan.max_depth, learning_rate=plan.learning_rate, random_state=0
    ).fit(xs, ys)
    if classes:
        losses = [log_loss(ys, shares) for shares in theirs.staged_predict_proba(xs)]
    else:
        losses = [mean_squared_error(ys, predicted) for predicted in theirs.staged_predict(xs)]
    assert boosted(data, plan, training_rows=TRAINING_ROWS).train_loss == pytest.approx(losses, rel=1e-9)


@pytest.mark.parametrize("classes", [None, 2, 3])
def test_scores_and_importance_equal_scikit_learns(classes):
    """The leaves are large, as two variables can part a few rows alike, and then differ on new rows."""
    xs, ys, data = problem(classes)
    kind = GradientBoostingClassifier if classes else GradientBoostingRegressor
    theirs = kind(n_estimators=15, max_depth=2, min_samples_leaf=20, random_state=0)
    theirs.fit(xs[:TRAINING_ROWS], ys[:TRAINING_ROWS])
    ours = boosted(data, BoostingPlan(15, 2, 0.1), Rules(min_rows_leaf=20), TRAINING_ROWS)
    measure = accuracy_score if classes else root_mean_squared_error
    for found, part in (ours.train, slice(TRAINING_ROWS)), (ours.test, slice(TRAINING_ROWS, None)):
        assert found == pytest.approx([measure(ys[part], each) for each in theirs.staged_predict(xs[part])])
    assert ours.importance == pytest.approx(theirs.feature_importances_)


def test_two_stumps_worked_by_hand():
    data = dataset({"x": [1, 2, 3, 4]}, [2, 4, 10, 16], "variance")
    model = boosted(data, BoostingPlan(2, 1, 0.5))
    # From 8, the residuals are −6 −4 | 2 8. Half of each mean leaves −3.5 −1.5 −0.5 | 5.5.
    said = model.values_of(slice(None), data.values)[:, 0]
    assert said == pytest.approx(np.array([[-5, -5, 5, 5], [-11 / 6, -11 / 6, -11 / 6, 5.5]]))


@pytest.mark.parametrize("criterion", ["variance", "gini"])
def test_with_blanks_and_categories_each_tree_is_the_greedy_tree_of_its_residuals(criterion):
    for seed in range(15):
        columns, ys, rules = random_problem(seed, criterion)
        data = dataset(columns, ys, criterion)
        rows = np.arange(data.rows - data.rows // 4)
        model = boosted(data, BoostingPlan(2, 2, 0.5), rules, len(rows))
        scores = model.start[:, None] + model.added_by(slice(1), data.values)
        rules = rules._replace(criterion="variance", categories="subsets", max_depth=2)
        said = model.values_of(slice(1, 2), data.values)[0]
        for output, residuals in enumerate(model.loss.residuals(data.target, scores)):
            alone = dataset(columns, residuals, "variance")
            splits = {path: step.split for path, step in grown(alone, rules, rows).items()}
            leaves = Tree(alone, rows, "variance", splits).leaves_for(data.values, np.arange(data.rows))
            own = [rows[leaves[rows] == leaf] for leaf in leaves]
            expected = [residuals[each].sum() / model.loss.curvatures(residuals[each]).sum() for each in own]
            assert said[output] == pytest.approx(expected, rel=1e-6, abs=1e-5), seed


def test_classes_grown_one_at_a_time_equal_those_grown_together(monkeypatch):
    data, plan = problem(3)[2], BoostingPlan(5, 3, 0.3)
    together = boosted(data, plan).added_by(slice(None), data.values)
    monkeypatch.setattr("wakagi.tree.ensembles.boosting.BLOCK", 1)
    assert boosted(data, plan).added_by(slice(None), data.values) == pytest.approx(together)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_highest_learning_rate_keeps_every_loss_finite(classes):
    assert np.isfinite(boosted(problem(classes)[2], BoostingPlan(60, 2, 2.0)).train_loss).all()
