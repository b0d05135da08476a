"""Long work through HTTP, with the job's start included. A new seed each time keeps it out of the cache."""

import itertools
from contextlib import contextmanager
from functools import partial

from sklearn.ensemble import RandomForestClassifier

from tests.api import Api
from tests.benchmarks.measure import as_csv, made_up, race, serving
from tests.benchmarks.trees import depth_curve_peer

ROWS = (500, 4_000, 10_000)
COLUMNS = 15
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
                    partial(RandomForestClassifier(100, max_features=features).fit, xs, ys),
                    seconds=8,
                )
                job = f"100-tree {name} through HTTP, {rows:,}×{COLUMNS}"
                report.ratio(job, ours, "scikit-learn", theirs, 2.5)
