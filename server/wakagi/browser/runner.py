"""The browser edition's runner: a second worker with its own Python, which Cancel can end at once."""

import asyncio
import io
import pickle
from typing import Any, TypeVar

from wakagi.jobs.remote import LONGEST_SECONDS, perform, too_long
from wakagi.jobs.runner import Progress, Work

T = TypeVar("T")


class WorkerRunner:
    """Runs one job at a time. `worker` is the JobWorker of static/browser/jobs.js."""

    def __init__(self, worker: Any) -> None:
        self._worker = worker

    async def run(self, work: Work[T], progress: Progress) -> T:
        self._worker.send(pickle.dumps(work, pickle.HIGHEST_PROTOCOL))
        try:
            async with asyncio.timeout(LONGEST_SECONDS):
                while not hasattr(report := await self._worker.receive(), "reply"):
                    progress(report.share)
        except TimeoutError:
            raise too_long(LONGEST_SECONDS) from None
        finally:
            self.close()
        result: T = pickle.loads(report.reply.to_bytes()).unwrap()
        return result

    def close(self) -> None:
        self._worker.stopIfBusy()


def do_job(pickled_work: Any, progress: Progress) -> bytes:
    """What the second worker calls, with a JavaScript array."""
    return perform(io.BytesIO(pickled_work.to_bytes()), progress)
