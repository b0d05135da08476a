"""Long work, each piece in a low-priority process of its own that lives no longer than its request."""

import asyncio
import logging
import multiprocessing
import os
import sys
import time
import traceback
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeAlias, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request

from wakagi.cache import derived
from wakagi.messages import Busy, Message, Refusal, TooLarge
from wakagi.session.tasks import Task

T = TypeVar("T")
Progress: TypeAlias = Callable[[float], None]
# A picklable function that reports the share done as it goes.
Work: TypeAlias = Callable[[Progress], T]

MOST_WAITING = 100
LONGEST_SECONDS = 120
MEMORY_MB = 700
_TICK_SECONDS = 0.15
_TOO_BIG = Message("That needs more than the %(limit)s MB of memory that one job may use.", limit=MEMORY_MB)

logger = logging.getLogger("wakagi")

if sys.platform == "win32":
    _context = multiprocessing.get_context("spawn")
else:
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload(
        ["wakagi.web.jobs", "wakagi.session.judging", "wakagi.session.forests", "wakagi.session.uploads"]
    )


@dataclass(frozen=True)
class Done(Generic[T]):
    result: T


@dataclass(frozen=True)
class _Failed:
    trace: str  # without the exception's own text, which can quote a table


class Jobs:
    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self._most = places + MOST_WAITING
        self.count = 0  # running or waiting

    async def stream(
        self, prepare: Callable[[], Awaitable[Work[T] | Done[T]]]
    ) -> AsyncGenerator[float | Done[T], None]:
        """Yields the share done, then the result. `prepare` runs once there is a place, to spare memory."""
        if self.count >= self._most:
            raise Busy(Message("The server is busy with other long jobs. Try again in a moment."))
        self.count += 1
        try:
            yield 0.0
            async with self._places:
                if isinstance(work := await prepare(), Done):
                    yield work
                    return
                async with aclosing(_run(work)) as reports:
                    async for report in reports:
                        yield report
        finally:
            self.count -= 1

    async def compute(self, task: Task[T]) -> AsyncGenerator[float | Done[T], None]:
        """As `stream`, through the cache. A class that asks the same thing at once waits for one answer."""

        async def prepare() -> Work[T] | Done[T]:
            found = derived.find(task.key)
            return task.work if found is None else Done(found)

        if (ready := await run_in_threadpool(at_hand, task)) is not None:
            yield Done(ready)
            return
        async with aclosing(self.stream(prepare)) as reports:
            async for report in reports:
                if isinstance(report, Done):
                    task.keep(report.result)
                yield report


def at_hand(task: Task[T]) -> T | None:
    """The result, if it is cached or quick to get."""
    if task.quick:
        return task.result()
    found: T | None = derived.find(task.key)
    return found


async def result_of(request: Request, reports: AsyncGenerator[float | Done[T], None]) -> T:
    """Waits for a job, and gives it up if the caller goes away."""
    async with aclosing(reports):
        async for report in reports:
            if isinstance(report, Done):
                return report.result
            if await request.is_disconnected():
                break
    raise ClientDisconnect


async def _run(work: Work[T]) -> AsyncGenerator[float | Done[T], None]:
    ours, theirs = _context.Pipe(duplex=False)
    process = _context.Process(target=_work, args=(work, theirs), daemon=True)
    del work
    deadline, share = time.monotonic() + LONGEST_SECONDS, 0.0
    try:
        await run_in_threadpool(process.start)
        theirs.close()
        while time.monotonic() < deadline:
            report = await run_in_threadpool(lambda: ours.recv() if ours.poll(_TICK_SECONDS) else None)
            if isinstance(report, Refusal):
                raise report
            if isinstance(report, _Failed):
                logger.error("A job failed:\n%s", report.trace)
                raise RuntimeError("A job failed.")
            if isinstance(report, Done):
                yield report
                return
            share = share if report is None else report
            yield share
        raise TooLarge(
            Message("That took longer than the limit of %(limit)s seconds.", limit=LONGEST_SECONDS)
        )
    except (EOFError, ConnectionError):
        if process.pid is not None:
            await run_in_threadpool(process.join, 5)
        # Native code that is denied memory dies by a signal, without a word.
        if (process.exitcode or 0) < 0:
            raise TooLarge(_TOO_BIG) from None
        logger.error("A job ended without a result (exit code %s).", process.exitcode)
        raise RuntimeError("A job ended without a result.") from None
    finally:
        if process.is_alive():
            process.kill()
        ours.close()


def _work(work: Work[Any], pipe: Connection) -> None:
    if sys.platform != "win32":
        os.nice(15)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        limit = MEMORY_MB << 20 if ceiling == resource.RLIM_INFINITY else min(MEMORY_MB << 20, ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    told = time.monotonic()

    def progress(share: float) -> None:
        nonlocal told
        if time.monotonic() - told > _TICK_SECONDS / 2:
            pipe.send(share)
            told = time.monotonic()

    try:
        pipe.send(Done(work(progress)))
    except Refusal as refusal:
        pipe.send(refusal)
    except MemoryError:
        pipe.send(TooLarge(_TOO_BIG))
    except BaseException as error:
        # A panic in a Rust library is not an Exception.
        pipe.send(_Failed("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__))
