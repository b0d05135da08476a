"""A piece of long work, which can run here or in another process, and how code asks for its result."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wakagi.cache import job_results
from wakagi.jobs.runner import Work

T = TypeVar("T")


def _size_of(result: Any) -> int:
    return int(result.nbytes)


@dataclass(frozen=True)
class Job(Generic[T]):
    """Work whose result is cached under `key`. The result must have an `nbytes`."""

    key: Hashable
    work: Work[T]
    quick: bool  # cheaper to do than to hand to another process

    def result(self) -> T:
        """The result, from the cache or else worked out in this process."""
        made: T = job_results.get(self.key, lambda: self.work(lambda _: None), _size_of)
        return made

    def result_if_ready(self) -> T | None:
        """The result, if it is cached or quick to get."""
        return self.result() if self.quick else job_results.find(self.key)

    def keep(self, result: T) -> None:
        job_results.keep(self.key, result, _size_of(result))


class Pending(Exception):
    """The job must run in another process. The caller then tries again, and finds the result cached."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job


def require(job: Job[T]) -> T:
    """The job's result if it is ready; otherwise raises `Pending`."""
    found = job.result_if_ready()
    if found is None:
        raise Pending(job)
    return found
