"""Timing, made-up tables, a server and the report line that every benchmark shares."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.server import Server

SIZES = [(150, 4), (1_000, 10), (10_000, 20), (100_000, 20)]


@contextmanager
def serving(*options):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), *options).start()
        try:
            yield server
        finally:
            server.stop()


def once(job):
    start = time.perf_counter()
    job()
    return (time.perf_counter() - start) * 1000


def race(*jobs, seconds=3.0):
    """Each job's median in ms. They take turns, so that a busy moment slows all alike."""
    times, deadline = [[] for _ in jobs], time.perf_counter() + seconds
    while not times[0] or time.perf_counter() < deadline:
        for job, taken in zip(jobs, times, strict=True):
            taken.append(once(job))
            # A quick job gets several turns, as its first finds the processor's cache full of the other's.
            taken += [once(job) for _ in range(min(10, int(300 / taken[-1])))]
    return [statistics.median(taken) for taken in times]


def made_up(rows, columns, classes=3, seed=7):
    """Continuous variables and a noisy target that depends on half of them; `classes=None` for numbers."""
    draw = np.random.default_rng(seed)
    xs = draw.normal(size=(rows, columns))
    weights = draw.normal(size=columns) * (np.arange(columns) % 2 == 0)
    signal = xs @ weights + xs[:, 0] * xs[:, 1] + draw.normal(size=rows)
    if classes is None:
        return xs, signal
    return xs, np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))


def as_csv(xs, ys):
    lines = [",".join(f"x{i}" for i in range(xs.shape[1])) + ",y"]
    lines += [",".join(f"{x:.6f}" for x in row) + f",c{y}" for row, y in zip(xs.tolist(), ys, strict=True)]
    return "\n".join(lines).encode()


class Report:
    def __init__(self):
        self.missed = []

    def ratio(self, job, ours, peer, theirs, target=None):
        verdict = self._verdict(job, target and theirs / ours >= target, target and f"{target:.3g}×")
        print(
            f"{job:<52}{ours:>10.2f} ms  {peer:<17}{theirs:>10.2f} ms{theirs / ours:>8.1f}×  {verdict}",
            flush=True,
        )

    def figure(self, job, value, unit="ms", under=None):
        verdict = self._verdict(job, under and value < under, under and f"under {under:g}")
        print(f"{job:<52}{value:>10.2f} {unit:<4}{'':<39} {verdict}", flush=True)

    def _verdict(self, job, met, target):
        if not target:
            return ""
        if not met:
            self.missed.append(job)
        return f"{'met' if met else 'MISSED'} ({target})"
