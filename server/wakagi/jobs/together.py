"""Several jobs, run as one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from wakagi.cache import job_results
from wakagi.jobs.job import Job, require
from wakagi.jobs.runner import Work


@dataclass(frozen=True, eq=False)
class _Results:
    each: list[Any]

    @property
    def nbytes(self) -> int:
        return sum(result.nbytes for result in self.each)


def _in_turn(works: list[Work[Any]], progress: Callable[[float], None]) -> _Results:
    def report(done: int, share: float) -> None:
        progress((done + share) / len(works))

    return _Results([work(partial(report, done)) for done, work in enumerate(works)])


def require_all(jobs: Sequence[Job[Any]]) -> list[Any]:
    """The jobs' results. May raise `Pending`.

    Those that are not cached run as one job, so there is one wait, and quick ones cannot hold up a request.
    """
    found = {job.key: job_results.find(job.key) for job in jobs}
    if missing := list({job.key: job for job in jobs if found[job.key] is None}.values()):
        work = partial(_in_turn, [job.work for job in missing])
        results = require(Job(tuple(job.key for job in missing), work, quick=False))
        for job, result in zip(missing, results.each, strict=True):
            job.keep(result)
            found[job.key] = result
    return [found[job.key] for job in jobs]
