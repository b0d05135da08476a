"""The inside of a job process: it does one piece of work after another, until the server ends.

The server sends work. The process answers with any number of shares done, and then one `Reply`.
"""

import gc
import importlib
import multiprocessing
import os
import pickle
import pkgutil
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from wakagi.errors import UserError

# Asks the process to give up its work. It is ignored if the work has already ended.
STOP = b"stop"
_PROGRESS_SECONDS = 0.05


@dataclass(frozen=True)
class Reply:
    result: Any = None
    error: UserError | MemoryError | None = None
    trace: str | None = None  # of a fault, without the exception's own text, which can quote a table


class _Stopped(BaseException):
    """Unwinds work that nobody waits for any more."""


def serve(pipe: Connection) -> None:
    # Ctrl+C reaches every process of the terminal, and is for the server to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    if sys.platform != "win32":
        import resource

        # A core file would leave a table on the disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _import_ahead()
    with suppress(EOFError, OSError):
        while True:
            if outcome := _do_next(pipe):
                pipe.send_bytes(outcome)
            del outcome


def _end_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(0)


def _import_ahead() -> None:
    """Imports the packages that work comes from, so that no job waits for them."""
    for name in "wakagi.session", "wakagi.export":
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
            importlib.import_module(module.name)
    gc.freeze()


def _do_next(pipe: Connection) -> bytes | None:
    """Waits for a message and, if it is work, returns its pickled outcome."""
    message = pipe.recv_bytes()
    if message == STOP:
        return None
    reported = 0.0

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _PROGRESS_SECONDS:
            if pipe.poll():
                raise _Stopped
            pipe.send(share)
            reported = time.monotonic()

    try:
        work = pickle.loads(message)
        del message
        progress(0.0)
        return pickle.dumps(Reply(work(progress)), pickle.HIGHEST_PROTOCOL)
    except _Stopped:
        return pickle.dumps(Reply())
    except UserError as refusal:
        return pickle.dumps(Reply(error=refusal))
    except MemoryError:
        return pickle.dumps(Reply(error=MemoryError()))
    except BaseException as error:
        # A panic in a Rust library is not an Exception.
        trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        return pickle.dumps(Reply(trace=trace))
