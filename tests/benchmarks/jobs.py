"""Long work through HTTP, with the job's start included. A new seed each time keeps it out of the cache."""

import itertools
from contextlib import contextmanager
from functools import partial

import numpy as np
import pandas
from sklearn import ensemble

from tests.api import Api
from tests.benchmarks.measure import as_csv, made_up, race, serving
from tests.benchmarks.trees import depth_curve_peer

ROWS = (500, 4_000, 10_000)
COLUMNS = 15
# Rows, variables, classes, what the variables hold, and the target ratio.
BOOSTED = (
    (150, 4, 3, "numbers", None),
    (500, 8, None, "numbers", None),
    (2_000, 10, 2, "numbers", None),
    (10_000, 20, None, "numbers", 5),
    (10_000, 20, 2, "numbers", 5),
    (10_000, 20, 3, "numbers", 5),
    (10_000, 20, 2, "categories", None),
    (10_000, 20, 2, "blanks", None),
)
_seeds = itertools.count(1)


@contextmanager
def _api():
    with serving() as server, server.client() as client:
        api = Api(client)
        # The job processes start with the server, and this waits until they have.
        _forest(api.open(as_csv(*made_up(ROWS[0], COLUMNS))))
        yield api


def _forest(session, **settings):
    session.request("GET", "/forest", params={"seed": next(_seeds), **settings}).raise_for_status()


def _depth_curve(session):
    """The time includes the command that changes the seed."""
    command = {"type": "configure", "settings": {"seed": next(_seeds)}}
    session.request("POST", "/commands", json=command).raise_for_status()
    session.request("GET", "/depth-curve").raise_for_status()


def job_start(report):
    """A forest of bare roots is sent to a job process, which then has next to nothing to do."""
    with _api() as api:
        session = api.open(as_csv(*made_up(ROWS[0], COLUMNS)))
        report.figure("An empty job through HTTP", race(partial(_forest, session, max_depth=0))[0], under=100)


def served_depth_curves(report):
    with _api() as api:
        for rows in ROWS:
            xs, ys = made_up(rows, COLUMNS)
            ours, theirs = race(partial(_depth_curve, api.open(as_csv(xs, ys))), depth_curve_peer(xs, ys))
            job = f"Depth curve through HTTP, {rows:,}×{COLUMNS}"
            report.ratio(job, ours, "validation_curve", theirs, 20 if rows >= 4_000 else None)


def served_forests(report):
    with _api() as api:
        for rows in ROWS:
            xs, ys = made_up(rows, COLUMNS)
            session = api.open(as_csv(xs, ys))
            for name, settings, features in ("forest", {}, "sqrt"), ("bagging", {"columns": COLUMNS}, None):
                ours, theirs = race(
                    partial(_forest, session, **settings),
                    partial(ensemble.RandomForestClassifier(100, max_features=features).fit, xs, ys),
                    seconds=8,
                )
                job = f"100-tree {name} through HTTP, {rows:,}×{COLUMNS}"
                report.ratio(job, ours, "scikit-learn", theirs, 2.5)


def _boosting(session):
    """Boosting has no seed, so the learning rate moves a little instead."""
    session.request(
        "GET", "/boosting", params={"learning_rate": 0.1 + next(_seeds) * 1e-9}
    ).raise_for_status()


def _boosted_table(rows, columns, classes, kind):
    """With categories, half of the variables have eight; with blanks, a tenth of the cells are empty."""
    xs, ys = made_up(rows, columns, classes)
    if kind == "blanks":
        xs[np.random.default_rng(0).random(xs.shape) < 0.1] = np.nan
    table = pandas.DataFrame(xs.round(6)).add_prefix("x")
    for name in table.columns[: columns // 2] if kind == "categories" else ():
        table[name] = pandas.qcut(table[name], 8, labels=list("gcahebfd"))
    return table, ys


def served_boosting(report):
    """GradientBoosting takes neither categories nor blanks, so it is given codes, and 0 for a blank."""
    with _api() as api:
        for rows, columns, classes, kind, target in BOOSTED:
            table, ys = _boosted_table(rows, columns, classes, kind)
            content = table.assign(y=[f"c{y}" for y in ys] if classes else ys).to_csv(index=False).encode()
            session = api.open(content, target="y", task="classification" if classes else "regression")
            coded = table.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
            exact = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
            binned = (
                ensemble.HistGradientBoostingClassifier if classes else ensemble.HistGradientBoostingRegressor
            )
            ours, theirs, with_bins = race(
                partial(_boosting, session),
                partial(exact().fit, coded.fillna(0), ys),
                partial(binned(max_depth=3, min_samples_leaf=1, early_stopping=False).fit, table, ys),
                seconds=rows / 1000 + 2,
            )
            job = f"Boosting, {rows:,}×{columns} {kind}, " + (
                f"{classes} classes" if classes else "regression"
            )
            report.ratio(job, ours, "GradientBoosting", theirs, target)
            report.ratio("  the same", ours, "with bins (Hist)", with_bins)
