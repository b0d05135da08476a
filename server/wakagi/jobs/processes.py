"""The server's runner: low-priority processes that are started ahead of time and used again.

A thread watches each running job, and kills its process if it takes too much time or memory. That works alike
on Linux, macOS and Windows.
"""

import asyncio
import math
import multiprocessing
import pickle
import sys
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from wakagi.jobs.remote import LONGEST_SECONDS, MEMORY_MB, Reply, too_long
from wakagi.jobs.runner import Progress, Work
from wakagi.jobs.worker import STOP, serve

T = TypeVar("T")

# A process that still holds more than this after a job is replaced, which gives the memory back.
IDLE_MEMORY_MB = 250
# Abandoned work stops at its next report of progress. Waiting longer would cost more than a new process.
STOP_SECONDS = 1.0
_WATCH_SECONDS = 0.02


class ProcessRunner:
    """Runs up to `size` jobs at once. The processes start now if `warm`, or else as jobs need them."""

    def __init__(self, size: int, *, warm: bool = False) -> None:
        self._watchers = ThreadPoolExecutor(size, "job")
        # Taken from the right. New processes, which may still be importing, join on the left.
        self._idle = deque(_JobProcess() for _ in range(size if warm else 0))
        self._closed = False

    async def run(self, work: Work[T], progress: Progress) -> T:
        abandoned = threading.Event()
        try:
            outcome = await asyncio.wrap_future(self._watchers.submit(self._run, work, progress, abandoned))
        finally:
            abandoned.set()
        result: T = outcome.unwrap()
        return result

    def close(self) -> None:
        self._closed = True
        while process := self._take_idle():
            process.kill()

    def _take_idle(self) -> "_JobProcess | None":
        with suppress(IndexError):
            while not (process := self._idle.pop()).is_alive():
                process.kill()
            return process
        return None

    def _run(self, work: Work[Any], progress: Progress, abandoned: threading.Event) -> Reply:
        process = self._take_idle() or _JobProcess()
        try:
            return process.run(work, progress, abandoned)
        finally:
            if not self._closed and not process.is_busy and process.memory_mb() <= IDLE_MEMORY_MB:
                self._idle.append(process)
            else:
                process.kill()
                if not self._closed:
                    self._idle.appendleft(_JobProcess())


class _JobProcess:
    """The server's end of one process."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs,), daemon=True)
        with theirs:
            self._process.start()
        self._usage = psutil.Process(self._process.pid)
        if sys.platform == "win32":
            self._usage.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            self._usage.nice(min(self._usage.nice() + 15, 19))
        self.is_busy = False  # it has been sent work, and has not given the outcome

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def memory_mb(self) -> float:
        try:
            resident: int = self._usage.memory_info().rss
        except psutil.Error:
            # It has just ended, which the pipe will show.
            return 0
        return resident / (1 << 20)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def run(self, work: Work[Any], progress: Progress, abandoned: threading.Event) -> Reply:
        try:
            self.is_busy = True
            self._pipe.send_bytes(pickle.dumps(work, pickle.HIGHEST_PROTOCOL))
            return self._watch(progress, abandoned)
        except (EOFError, OSError):
            self._process.join(5)
            code = self._process.exitcode or 0
            # A signal, or a crash code on Windows, usually means that native code was denied memory.
            if not 0 <= code <= 255:
                return Reply(error=MemoryError())
            return Reply(trace=f"Its process ended without a result (exit code {code}).")

    def _watch(self, progress: Progress, abandoned: threading.Event) -> Reply:
        deadline, stop_by = time.monotonic() + LONGEST_SECONDS, math.inf
        while time.monotonic() < min(deadline, stop_by):
            if self._pipe.poll(_WATCH_SECONDS):
                report = self._pipe.recv()
                if isinstance(report, Reply):
                    self.is_busy = False
                    return report
                progress(report)
            if self.memory_mb() > MEMORY_MB:
                return Reply(error=MemoryError())
            if abandoned.is_set() and stop_by == math.inf:
                self._pipe.send_bytes(STOP)
                stop_by = time.monotonic() + STOP_SECONDS
        return Reply(error=too_long(LONGEST_SECONDS))
