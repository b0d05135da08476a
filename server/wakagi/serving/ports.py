"""Finding a free port, and finding the Wakagi that already has one."""

import hashlib
import json
import socket
from contextlib import suppress
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from wakagi.settings import ServerSettings

_NEIGHBOURS = 10
_BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=_BACKLOG)


def listen_near(host: str, port: int) -> socket.socket:
    """Listens on this port or, if another program has it, on one of the next few, or else on any."""
    for candidate in range(port, min(port + _NEIGHBOURS, 1 << 16)):
        # Windows and macOS would let us take one address from a program that listens on them all.
        if not answers(host, candidate):
            with suppress(OSError):
                return listen(host, candidate)
    return listen(host, 0)


def answers(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port), timeout=0.1):
        return True
    return False


def running_port(settings: ServerSettings) -> int | None:
    """The port of a Wakagi that this user started with the same database and address, if it still runs."""
    with suppress(OSError, ValueError, psutil.Error):
        port, process_id, started = json.loads(_note(settings).read_bytes())
        process = psutil.Process(process_id)
        # Process ids are used again.
        if process.create_time() == started and process.status() != psutil.STATUS_ZOMBIE:
            return int(port)
    return None


def note_running(settings: ServerSettings, port: int) -> None:
    process, note = psutil.Process(), _note(settings)
    # Without the note, a second start only runs a second server on the same work.
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([port, process.pid, process.create_time()]))


def _note(settings: ServerSettings) -> Path:
    asked = repr((settings.database, settings.host, settings.port, settings.root))
    name = f"running-{hashlib.sha256(asked.encode()).hexdigest()[:16]}.json"
    return user_cache_path("wakagi", appauthor=False) / name
