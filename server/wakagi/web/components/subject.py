"""The input of an export or a printed page, and the process in which it is made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from wakagi.export.names import are_distinct
from wakagi.i18n import speaking
from wakagi.jobs.runner import Progress, Work
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.table.limits import Limits
from wakagi.table.model import Column, Table
from wakagi.web.core.identity import is_api
from wakagi.web.core.labels import Labels
from wakagi.web.core.routing import result_of
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

T = TypeVar("T")

# Past any of these, a file is written in another process.
_QUICK_CELLS, _QUICK_BYTES, _QUICK_LEAVES = 100_000, 10 << 20, 200


@dataclass(frozen=True, slots=True)
class Subject:
    """What a caller's exports are made from, in a form that can go to another process."""

    state: State
    table: Table
    limits: Limits
    hides_gains: bool
    columns: list[Column]  # those that the caller may see
    language: str
    sample: str | None  # whose names to go by; None for the table's own
    title: str
    given_title: str
    cell_cost: int = 1  # how many times as long as in a CSV each cell takes to write

    @classmethod
    def of(cls, context: SessionContext) -> "Subject":
        bench, labels, columns = context.bench, context.labels, context.columns
        # Scripts get the names that the API uses.
        as_page = bench.state.sample and not is_api(context.request) and are_distinct(labels.sample, columns)
        return cls(
            bench.state,
            bench.table,
            bench.limits,
            bench.hides_gains,
            columns,
            labels.language.code,
            bench.state.sample if as_page else None,
            context.title,
            context.session.title,
        )

    @property
    def bench(self) -> Workbench:
        return Workbench(self.state, self.table, self.limits, hides_gains=self.hides_gains)

    @property
    def labels(self) -> Labels:
        return Labels(self.sample)

    @property
    def is_small(self) -> bool:
        return (
            self.table.rows * len(self.table.columns) * self.cell_cost <= _QUICK_CELLS
            and self.table.nbytes <= _QUICK_BYTES
            and self.state.leaves <= _QUICK_LEAVES
        )


async def produce(request: Request, make: Callable[[Subject], T], subject: Subject) -> T:
    """The result of `make`, which runs in this process for a small subject, and as a job for a large one."""
    if subject.is_small:
        return await run_in_threadpool(make, subject)

    async def prepare() -> Work[T]:
        return partial(_as_job, make, subject)

    return await result_of(request, services_of(request).jobs.stream(prepare))


def _as_job(make: Callable[[Subject], T], subject: Subject, _: Progress) -> T:
    with speaking(subject.language):
        return make(subject)
