"""The split search and automatic growth, beside scikit-learn and rpart."""

import math
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.benchmarks.measure import SIZES, as_csv, made_up, race
from wakagi.tree.data import Dataset, Variable
from wakagi.tree.ensembles.forest import Plan, grow_forest
from wakagi.tree.ensembles.voting import evaluate_forest
from wakagi.tree.evaluation.cross_validation import depth_curve
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import grow_levels
from wakagi.tree.node_search import NodeSearch
from wakagi.tree.rules import Rules

RPART = """
library(rpart); arguments <- commandArgs(TRUE); table <- read.csv(arguments[1], stringsAsFactors = TRUE)
control <- rpart.control(cp = 0, xval = 0, minsplit = 2, minbucket = 1, maxcompete = 0, maxsurrogate = 0,
                         maxdepth = as.integer(arguments[2]))
cat(1000 * median(replicate(3, system.time(rpart(y ~ ., table, control = control))[["elapsed"]])))
"""


def prepare(xs, ys, categories=0):
    variables = {
        f"x{i}": Variable.of_categories(
            column.astype(int), [f"{code:02}" for code in range(int(column.max()) + 1)]
        )
        if i < categories
        else Variable.of_numbers(column)
        for i, column in enumerate(xs.T.copy())
    }
    return Dataset(variables, ys, None if ys.dtype.kind == "f" else int(ys.max()) + 1)


def grow(xs, ys, rules, categories=0):
    return list(grow_levels(prepare(xs, ys, categories), rules, Frontier.of([np.arange(len(ys))])))


def rpart_ms(xs, ys, depth):
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "grow.R")
        table.write_bytes(as_csv(xs, ys))
        script.write_text(RPART)
        return float(subprocess.check_output(["Rscript", script, table, str(min(depth, 30))]))


def curves(report):
    for rows, columns in SIZES:
        xs, ys = made_up(rows, columns)
        ours, theirs = race(
            partial(NodeSearch, prepare(xs, ys), Rules(), np.arange(rows)),
            partial(DecisionTreeClassifier(max_depth=1).fit, xs, ys),
        )
        report.ratio(
            f"All gain curves, {rows:,}×{columns}", ours, "scikit-learn", theirs, 10 if rows >= 1000 else None
        )


def growth(report):
    for rows, columns in SIZES:
        xs, ys = made_up(rows, columns)
        for depth in (8, 64):
            job = f"{'Depth-8' if depth == 8 else 'Unlimited'} tree, {rows:,}×{columns}"
            ours, theirs = race(
                partial(grow, xs, ys, Rules(max_depth=depth)),
                partial(DecisionTreeClassifier(max_depth=depth).fit, xs, ys),
            )
            has_target = rows >= 10_000 and depth == 8
            report.ratio(job, ours, "scikit-learn", theirs, 5 if has_target else None)
            if rows >= 10_000 and shutil.which("Rscript"):
                report.ratio(job, ours, "rpart", rpart_ms(xs, ys, depth), 2 if has_target else None)


def kinds(report):
    """Depth-8 trees on other kinds of table. scikit-learn takes the categories as numbers."""
    xs, ys = made_up(10_000, 20)
    grouped = xs.copy()
    grouped[:, :10] = np.floor(
        (xs[:, :10].clip(-2, 1.999) + 2) / 4 * np.array([2, 3, 4, 5, 6, 8, 12, 20, 30, 47])
    )
    blanks = np.where(np.random.default_rng(0).random(xs.shape) < 0.1, np.nan, xs)
    cases = [
        ("entropy", xs, ys, {"criterion": "entropy"}, 0),
        ("regression", *made_up(10_000, 20, None), {"criterion": "variance"}, 0),
        ("10 classes", *made_up(10_000, 20, 10), {}, 0),
        ("50 classes", *made_up(10_000, 20, 50), {}, 0),
        ("10% blanks", blanks, ys, {}, 0),
        ("rounded values", xs.round(1), ys, {}, 0),
        ("the grid", xs, ys, {"cuts": "grid"}, 0),
        ("2 to 47 categories", grouped, ys, {}, 10),
        ("500 columns", *made_up(2_000, 500), {}, 0),
    ]
    for name, xs, ys, settings, categories in cases:
        rules = Rules(max_depth=8, **settings)
        peer = (
            DecisionTreeRegressor()
            if ys.dtype.kind == "f"
            else DecisionTreeClassifier(criterion=rules.criterion)
        )
        ours, theirs = race(
            partial(grow, xs, ys, rules, categories), partial(peer.set_params(max_depth=8).fit, xs, ys)
        )
        report.ratio(f"Depth-8 tree, {len(ys):,}×{xs.shape[1]}, {name}", ours, "scikit-learn", theirs, 2)


def depth_curve_peer(xs, ys):
    tree = DecisionTreeClassifier()
    return partial(validation_curve, tree, xs, ys, param_name="max_depth", param_range=range(1, 13))


def depth_curves(report):
    for rows, columns in SIZES:
        xs, ys = made_up(rows, columns)

        def curve(xs=xs, ys=ys):
            depth_curve(prepare(xs, ys), Rules(), np.arange(len(ys)), 5, 12, 0, lambda _: None)

        ours, theirs = race(curve, depth_curve_peer(xs, ys))
        report.ratio(f"5-fold curve to depth 12, {rows:,}×{columns}", ours, "validation_curve", theirs, 30)


def forests(report):
    for rows, columns in SIZES[:3]:
        xs, ys = made_up(rows, columns)
        plan, every = Plan(100, math.isqrt(columns), 1, 64, 0), np.arange(rows)
        ours, theirs = race(
            lambda xs=xs, ys=ys, plan=plan, every=every: list(
                grow_forest(prepare(xs, ys), Rules(), every, plan)
            ),
            partial(RandomForestClassifier(100).fit, xs, ys),
        )
        report.ratio(f"100-tree forest, {rows:,}×{columns}", ours, "scikit-learn", theirs)
        ours, theirs = race(
            partial(evaluate_forest, prepare(xs, ys), Rules(), every, every[:0], plan, None, lambda _: None),
            lambda xs=xs, ys=ys: RandomForestClassifier(100, oob_score=True).fit(xs, ys).score(xs, ys),
        )
        report.ratio("  with its training and out-of-bag scores", ours, "scikit-learn", theirs)
