"""How code that needs long work asks for it, without knowing who will run it."""

from typing import Any, TypeVar

from wakagi.cache import derived
from wakagi.jobs.job import Task

T = TypeVar("T")


class Pending(Exception):
    """The task must be run as a job. The caller then tries again, and finds the result cached."""

    def __init__(self, task: Task[Any]) -> None:
        self.task = task


def require(task: Task[T]) -> T:
    """The task's result if it is quick or cached; otherwise raises `Pending`."""
    found: T | None = task.result() if task.quick else derived.find(task.key)
    if found is None:
        raise Pending(task)
    return found
