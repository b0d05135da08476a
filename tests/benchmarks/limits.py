"""How long one request holds a worker, and the worker's memory, on the worst tables within the limits."""

import json
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from tests.api import Api
from tests.pages import HTMX, holding
from tests.server import Server
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE


def table(rows, columns, classes, categories=None, blanks=0.0):
    """A noisy sum of variables, on which trees grow wide. `classes=None` gives a number to predict."""
    draw = np.random.default_rng(3)
    numbers = draw.integers(categories or 10**6, size=(rows, columns))
    signal = (numbers[:, :8].mean(axis=1) + draw.normal(0, numbers.std() / 10, rows)).argsort().argsort()
    cells, target = numbers.astype(str), (signal * (classes or rows) // rows).astype(str)
    cells = np.char.add("k", cells) if categories else cells
    cells[draw.random(cells.shape) < blanks] = ""
    lines = np.column_stack([cells, np.char.add("c", target) if classes else target]).tolist()
    return "\n".join(map(",".join, [[*(f"x{at}" for at in range(columns)), "y"], *lines])).encode()


# A table, and the settings that are slowest on it.
TABLES = {
    "50,000×3, 50 classes": (lambda: table(50_000, 3, 50), {}),
    "200,000×24, regression": (lambda: table(200_000, 24, None), {"cuts": "grid"}),
    "200,000×24, 50 classes, blanks": (
        lambda: table(200_000, 24, 50, blanks=0.1),
        {"criterion": "gain_ratio"},
    ),
    "200,000×24, 1,000 categories": (lambda: table(200_000, 24, 50, 1000), {"criterion": "entropy"}),
    "10,000×499, 12 categories": (lambda: table(10_000, 499, 50, 12), {"criterion": "entropy"}),
}


class Meter:
    """The worker's own processor time for each request. Its jobs' processes are not counted."""

    def __init__(self, server):
        self.worker = psutil.Process(server.process.pid)
        self.seconds, self.megabytes = {}, 0

    def __call__(self, name, send, *arguments, **options):
        before = sum(self.worker.cpu_times()[:2])
        response = send(*arguments, **options)
        self.seconds[name] = max(self.seconds.get(name, 0), sum(self.worker.cpu_times()[:2]) - before)
        assert getattr(response, "status_code", 200) < 500, name
        return response

    @contextmanager
    def watching_memory(self):
        done = threading.Event()

        def watch():
            while not done.is_set():
                self.megabytes = max(self.megabytes, self.worker.memory_info().rss >> 20)
                time.sleep(0.01)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


def use(client, content, settings, meter):
    session = meter("upload", Api(client).open_private, content)
    page, browser = f"/s/{session.id}", holding(client, session.key)

    def look(address):
        meter(address or "grow screen", browser.get, page + address, headers=HTMX)

    def act(name, type, **fields):
        meter(name, browser.post, page, data={"command": json.dumps({"type": type, **fields})}, headers=HTMX)

    def call(path, **options):
        meter("API " + path, session.request, "POST" if options else "GET", path, **options)

    look("")
    act("settings", "configure", settings=settings | {"max_depth": 64})
    call("/nodes/r/candidates?curves=true")
    for address in "?candidates=0", "?play=0", "/table":
        look(address)
    act("split", "split", node="r")
    act("undo", "undo")
    act("grow", "grow", max_leaves=9_000, depth=13)
    call("")
    call("/rows?limit=10000")
    call("/predictions", json={"rows": [dict.fromkeys(f"x{at}" for at in range(3))] * 10_000})
    call("/evaluation")
    call("/pruning-path")
    for study in EVALUATE, FOREST:
        for view in study.views:
            look(f"/{study.name}?view={view}&trees=2&max_depth=8&work=1")
    act("edit", "delete_rows", rows=[0])
    act("hold out", "configure", settings={"test_share": 0.25})
    act("prune", "prune", alpha=1e-5)
    call("/copies", json={})


def limits(report, names=TABLES):
    for name in names:
        make, settings = TABLES[name]
        with tempfile.TemporaryDirectory() as folder:
            server = Server(Path(folder)).start()
            meter = Meter(server)
            try:
                with meter.watching_memory(), server.client() as client:
                    client.timeout = 300
                    use(client, make(), settings, meter)
            finally:
                server.stop()
                slowest = sorted(meter.seconds, key=meter.seconds.get, reverse=True)
                print("    " + ", ".join(f"{action} {meter.seconds[action]:.1f}" for action in slowest[:40]))
        report.figure(f"{name}: {slowest[0]}", meter.seconds[slowest[0]], "s", under=2)
        report.figure(f"{name}: memory", meter.megabytes, "MB", under=1024)
