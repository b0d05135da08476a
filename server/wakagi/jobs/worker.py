"""The inside of a job process: it does one piece of work after another, until the server ends.

The server sends work. The process answers with any number of shares done, and then one `Reply`.
"""

import io
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from wakagi.jobs.remote import Stopped, import_ahead, perform

# Asks the process to give up its work. It is ignored if the work has already ended.
STOP = b"stop"


def serve(pipe: Connection) -> None:
    # Ctrl+C reaches every process of the terminal, and is for the server to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    if sys.platform != "win32":
        import resource

        # A core file would leave a table on the disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    import_ahead()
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


def _do_next(pipe: Connection) -> bytes | None:
    """Waits for a message and, if it is work, returns its pickled outcome."""
    message = pipe.recv_bytes()
    if message == STOP:
        return None

    def progress(share: float) -> None:
        if pipe.poll():
            raise Stopped
        pipe.send(share)

    stream = io.BytesIO(message)
    del message
    return perform(stream, progress)
