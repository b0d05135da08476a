"""The queue of jobs. A job waits and runs only for as long as someone reads its reports."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Generic, TypeVar

import anyio.lowlevel
import anyio.to_thread

from wakagi.cache import job_results
from wakagi.errors import Busy
from wakagi.jobs.job import Job
from wakagi.jobs.runner import Progress, Runner, Work
from wakagi.messages import Message

T = TypeVar("T")

MOST_WAITING = 100
_REPORT_SECONDS = 0.15


@dataclass(frozen=True)
class Done(Generic[T]):
    result: T


class Jobs:
    """Hands jobs to the runner in order of arrival, `places` of them at a time."""

    def __init__(self, runner: Runner, places: int) -> None:
        self.runner = runner
        self._places = asyncio.Semaphore(places)
        self._most = places + MOST_WAITING
        self.count = 0  # running or waiting

    def stream(self, prepare: Callable[[], Awaitable[Work[T]]]) -> AsyncGenerator[float | Done[T], None]:
        """Yields the share done, then the result. `prepare` runs once there is a place, to spare memory."""

        async def run(progress: Progress) -> T:
            return await self.runner.run(await prepare(), progress)

        return self._reports(run)

    async def compute(self, job: Job[T]) -> AsyncGenerator[float | Done[T], None]:
        """Like `stream`, but cached. Callers who ask for the same job at once share one run."""

        async def run(progress: Progress) -> T:
            result: T | None = job_results.find(job.key)
            if result is None:
                result = await self.runner.run(job.work, progress)
                job.keep(result)
            return result

        if (ready := await anyio.to_thread.run_sync(job.result_if_ready)) is not None:
            yield Done(ready)
            return
        async with aclosing(self._reports(run)) as reports:
            async for report in reports:
                yield report

    async def _reports(
        self, run: Callable[[Progress], Awaitable[T]]
    ) -> AsyncGenerator[float | Done[T], None]:
        # The caller may have left already.
        await anyio.lowlevel.checkpoint()
        if self.count >= self._most:
            raise Busy(Message("Wakagi is busy with other long jobs. Try again in a moment."))
        share = 0.0

        def progress(latest: float) -> None:
            nonlocal share
            share = latest

        async def take_turn() -> T:
            async with self._places:
                return await run(progress)

        self.count += 1
        turn = asyncio.create_task(take_turn())
        try:
            while not turn.done():
                yield share
                await asyncio.wait([turn], timeout=_REPORT_SECONDS)
            yield Done(turn.result())
        finally:
            self.count -= 1
            turn.cancel()
