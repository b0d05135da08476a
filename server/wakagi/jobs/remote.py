"""Work that another interpreter does: how it is done there, and how its outcome comes back."""

import gc
import importlib
import logging
import pickle
import pkgutil
import time
import traceback
from dataclasses import dataclass
from typing import Any, BinaryIO

from wakagi.errors import TooLarge, UserError
from wakagi.jobs.runner import Progress
from wakagi.messages import Message

LONGEST_SECONDS = 120
MEMORY_MB = 700
_PROGRESS_SECONDS = 0.05
_TOO_BIG = Message("That needs more than the %(limit)s MB of memory that one job may use.", limit=MEMORY_MB)

logger = logging.getLogger("wakagi")


@dataclass(frozen=True)
class Reply:
    result: Any = None
    error: UserError | MemoryError | None = None
    trace: str | None = None  # of a fault, without the exception's own text, which can quote a table

    def unwrap(self) -> Any:
        """The work's result. Raises its refusal or its fault, if it had one."""
        if self.trace:
            logger.error("A job failed:\n%s", self.trace)
            raise RuntimeError("A job failed.")
        if self.error:
            raise TooLarge(_TOO_BIG) if isinstance(self.error, MemoryError) else self.error
        return self.result


class Stopped(BaseException):
    """Unwinds work that nobody waits for any more."""


def too_long(seconds: int) -> TooLarge:
    return TooLarge(Message("That took longer than the limit of %(limit)s seconds.", limit=seconds))


def import_ahead() -> None:
    """Imports the packages that work comes from, so that no job waits for them."""
    for name in "wakagi.session", "wakagi.export":
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
            importlib.import_module(module.name)
    gc.freeze()


def perform(pickled_work: BinaryIO, progress: Progress) -> bytes:
    """Does the work, and returns its pickled `Reply`. Closes the stream first, to free its memory."""
    reported = 0.0

    def now_and_then(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _PROGRESS_SECONDS:
            progress(share)
            reported = time.monotonic()

    try:
        with pickled_work:
            work = pickle.load(pickled_work)
        now_and_then(0.0)
        return pickle.dumps(Reply(work(now_and_then)), pickle.HIGHEST_PROTOCOL)
    except Stopped:
        return pickle.dumps(Reply())
    except UserError as refusal:
        return pickle.dumps(Reply(error=refusal))
    except MemoryError:
        return pickle.dumps(Reply(error=MemoryError()))
    except BaseException as error:
        # A panic in a Rust library is not an Exception.
        trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        return pickle.dumps(Reply(trace=trace))
