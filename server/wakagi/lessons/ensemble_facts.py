"""What a lesson can ask of the Many trees screen, with the settings in the student's address."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from pydantic import Field

from wakagi.jobs.job import Pending
from wakagi.session.studies.comparison import Comparison, compare
from wakagi.session.studies.forests import member
from wakagi.session.studies.runs import Run
from wakagi.session.workbench import Workbench

T = TypeVar("T")


class _Address(Run, frozen=True):
    tree: int = Field(1, ge=1)


def _at_once(work: Callable[[], T]) -> T:
    """Lessons use the small samples, so their jobs can be done here."""
    while True:
        try:
            return work()
        except Pending as pending:
            pending.job.result()


class EnsembleFacts:
    def __init__(self, bench: Workbench, seen: dict[str, str]) -> None:
        self._bench = bench
        self.run = _Address.model_validate(seen)

    @property
    def left_out(self) -> int:
        """How many rows are not in the bootstrap sample on the screen."""
        plan, index = self.run.forest_plan(self._bench), min(self.run.tree, self.run.trees) - 1
        _, drawn = _at_once(lambda: member(self._bench, plan, index, depth=0))
        return int((drawn == 0).sum())

    @cached_property
    def chart(self) -> Comparison:
        return _at_once(lambda: compare(self._bench, self.run))
