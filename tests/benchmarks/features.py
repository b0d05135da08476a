"""Every feature, through the page and through the API, on tables of every kind."""

import itertools
import statistics

import httpx2
import numpy as np
import pandas

from tests.api import Api
from tests.benchmarks.clicks import Student
from tests.benchmarks.measure import made_up, once, serving
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE

ROUNDS = 3
EXPORTS = ("svg", "rules", "python", "sklearn", "csv", "json", "sql", "ipynb", "r", "formula")


def table(rows, columns, classes=3, change=lambda frame: frame):
    xs, ys = made_up(rows, columns, classes, seed=2027)
    frame = pandas.DataFrame(xs).add_prefix("x")
    frame = pandas.concat([frame[["x0"]], change(frame.drop(columns="x0"))], axis=1)
    frame["y"] = ys if classes is None else [f"c{y}" for y in ys]
    return frame.to_csv(index=False, float_format="%.6f").encode()


def categories(frame):
    return "k" + (frame * 3).clip(-6, 6).astype(int).astype(str)


def blanks(frame):
    return frame.mask(np.random.default_rng(1).random(frame.shape) < 0.1)


# A table, and the depth that its tree is grown to.
TABLES = {
    "150×4": (lambda: table(150, 4), 3),
    "10,000×20": (lambda: table(10_000, 20), 4),
    "categories": (lambda: table(10_000, 20, change=categories), 4),
    "blanks": (lambda: table(10_000, 20, change=blanks), 4),
    "rounded": (lambda: table(10_000, 20, change=lambda frame: frame.round(1)), 4),
    "regression": (lambda: table(10_000, 20, None), 4),
    "10 classes": (lambda: table(10_000, 20, 10), 4),
    "400×500": (lambda: table(400, 499), 4),
    "depth 30": (lambda: table(10_000, 20), 30),
}


class Timer:
    def __init__(self):
        self.times = {}

    def __call__(self, name, job, *arguments, **options):
        self.times.setdefault(name, []).append(once(lambda: job(*arguments, **options)))


def through_pages(student, depth, turn, timed):
    """Long work shows progress, so its time here is the time until it does."""
    timed("settings", student.act, "configure", settings={"max_depth": depth, "seed": turn})
    timed("split", student.act, "split", node="r", split={"column": "x0", "threshold": turn / 100})
    timed("grow", student.act, "grow")
    timed("node", student.look, "?node=r-1-0")
    timed("sort rows", student.look, "?node=r-1&sort=x2")
    timed("candidates", student.look, "?node=r-0&candidates=0")
    timed("undo", student.act, "undo")
    timed("redo", student.act, "redo")
    timed("table", student.look, "/table")
    for study in EVALUATE, FOREST:
        for view in study.views:
            timed(f"{study.name} {view}", student.look, f"/{study.name}?view={view}&seed={turn}")
    timed("boosting", student.look, f"/forest?method=boosting&learning_rate={0.1 + turn / 10_000}")
    timed("practice", student.look, "/practice")
    timed("set homework", student.look, "/set-homework")
    timed("prune", student.act, "prune", "/evaluate", alpha=0.002)
    timed("hold out", student.act, "configure", settings={"test_share": 0.25})
    student.act("undo")
    timed("worksheet", student.look, "/worksheet")
    timed("share", student.look, "/share")


def through_api(session, depth, turn, timed):
    def fetch(path, **options):
        session.request("POST" if options else "GET", path, **options).raise_for_status()

    def run(type, **fields):
        fetch("/commands", json={"type": type, **fields})

    timed("settings", run, "configure", settings={"max_depth": depth, "seed": turn})
    timed("split", run, "split", node="r", split={"column": "x0", "threshold": turn / 100})
    timed("grow", run, "grow")
    timed("candidates", fetch, "/nodes/r-1/candidates")
    timed("rows", fetch, "/rows")
    timed("predictions", fetch, "/predictions", json={"rows": [{"x0": 0.5}] * 100})
    # A spreadsheet refuses the formula of a large tree.
    exports = [name for name in EXPORTS if name != "formula" or depth <= 4]
    for path in "evaluation", "pruning-path", *(f"export/{name}" for name in exports):
        timed(path, fetch, "/" + path)


def features(report):
    """Each round has a root cut and a seed of its own, so that its tree has never been seen."""
    turns = itertools.count(1)
    with serving() as server, httpx2.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        for name, (make, depth) in TABLES.items():
            content = make()
            for interface, use, user in (
                ("page", through_pages, Student(server).upload(content)),
                ("API", through_api, Api(client).open(content)),
            ):
                timed = Timer()
                for turn in itertools.islice(turns, ROUNDS):
                    use(user, depth, turn, timed)
                medians = {action: statistics.median(times) for action, times in timed.times.items()}
                slowest = max(medians, key=medians.get)
                report.figure(f"{name}, {interface}, slowest: {slowest}", medians[slowest], under=2000)
                print("    " + ", ".join(f"{action} {ms:.0f}" for action, ms in medians.items()))
