"""The `wakagi` command."""

import argparse
import locale
import multiprocessing
import os
import signal
import sys
import threading
import time
import webbrowser
from contextlib import closing
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

# One thread is the fastest for our arrays, and each idle BLAS thread reserves memory. It must precede numpy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import segno
import uvicorn
from alembic.util import CommandError
from pydantic import ValidationError
from pydantic_settings import CliSettingsSource
from sqlalchemy.exc import SQLAlchemyError
from starlette.types import ASGIApp

from wakagi import maintenance
from wakagi.i18n import language, preferred, speaking
from wakagi.messages import Message
from wakagi.serving import ports
from wakagi.serving.options import UVICORN_OPTIONS
from wakagi.settings import EVERY_INTERFACE, ServerSettings, origin
from wakagi.store.database import Database

_KEEP_OPEN = Message(
    "Keep this window open while you use Wakagi. To stop it, close the window or press Ctrl+C."
)


def _parser(shared: argparse.ArgumentParser) -> argparse.ArgumentParser:
    description = "Serves Wakagi. Each option is also a WAKAGI_* environment variable."
    parser = argparse.ArgumentParser("wakagi", description=description, parents=[shared])
    commands = parser.add_subparsers(dest="command", title="instead of serving")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about, parents=[shared])

    command("recover", "list all work, or print a new private link to some").add_argument("ids", nargs="*")
    command("backup", "copy the database to a file, even while serving").add_argument("file", type=Path)
    command("restore", "copy a backup into an empty database").add_argument("file", type=Path)
    purge = command("purge", "list the work that has lain unchanged, then delete it")
    purge.add_argument(
        "--older-than", type=maintenance.days, required=True, help="such as 90d, 12w, 6m or 1y"
    )
    purge.add_argument("--yes", action="store_true", help="delete without asking")
    return parser


def main() -> None:
    # The settings' options may stand before a command or after it.
    shared = argparse.ArgumentParser(add_help=False)
    options = CliSettingsSource[Any](
        ServerSettings,
        root_parser=shared,
        cli_kebab_case=True,
        cli_implicit_flags="toggle",
        cli_hide_none_type=True,
    )
    parser = _parser(shared)
    given = parser.parse_args()
    # Worker processes build their own settings, from the environment.
    os.environ |= {
        f"WAKAGI_{name.upper()}": str(value) for name, value in options(parsed_args=given)().items()
    }
    try:
        settings = ServerSettings()
        with closing(Database(settings.database)) as database:
            match given.command:
                case None:
                    database.migrate()
                case "recover":
                    maintenance.recover(database, settings, given.ids)
                case "backup":
                    maintenance.backup(database, given.file)
                case "restore":
                    maintenance.restore(database, given.file)
                case "purge":
                    maintenance.purge(database, given.older_than, yes=given.yes)
    except ValidationError as error:
        parser.error("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors()))
    except CommandError:
        sys.exit("wakagi: this database was made by a newer Wakagi")
    except ModuleNotFoundError as error:
        sys.exit(f"wakagi: {error}. For PostgreSQL, install Wakagi with its `postgres` extra.")
    except (SQLAlchemyError, OSError) as error:
        sys.exit(f"wakagi: {getattr(error, 'orig', error)}")
    if given.command is None:
        _serve(settings)


def start_worker() -> ASGIApp:
    """The application for one of uvicorn's processes, which stops when the command that started it does."""
    # Only a worker needs the web layer, which is slow to import.
    from wakagi.web.app import create_worker

    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=[parent], daemon=True).start()
    return create_worker()


def _stop_after(parent: BaseProcess) -> None:
    parent.join()
    signal.raise_signal(signal.SIGTERM)


def _serve(settings: ServerSettings) -> None:
    if sys.platform != "win32":
        import resource

        # Each student holds two connections, and the usual allowance is only 256 or 1,024 files.
        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(usual, 10_240 if most < 0 else min(most, 10_240)), most)
        )
    elif settings.workers > 1:
        # Processes can share a socket there only through select(), which fails past 512 connections.
        print("On Windows, Wakagi runs one worker.")
        settings.workers = 1
    if settings.on_laptop:
        _serve_on_laptop(settings)
    else:
        _serve_with_workers(settings)


def _serve_with_workers(settings: ServerSettings) -> None:
    first, *others = settings.addresses()
    print(f"Wakagi is at {first}", *(f"       and {url}" for url in others), sep="\n", flush=True)
    if settings.classroom:
        _print_qr_code(first)
    if settings.open:
        host = "127.0.0.1" if settings.listening_host in EVERY_INTERFACE else settings.host

        def browse_when_up() -> None:
            while not ports.answers(host, settings.port):
                time.sleep(0.1)
            webbrowser.open(f"{origin(host, settings.port)}{settings.root}/")

        threading.Thread(target=browse_when_up, daemon=True).start()
    uvicorn.run(
        "wakagi.cli:start_worker",
        factory=True,
        host=settings.listening_host,
        port=settings.port,
        workers=settings.workers,
        **UVICORN_OPTIONS,
    )


def _serve_on_laptop(settings: ServerSettings) -> None:
    def first_page(port: int) -> str:
        return origin(settings.host, port) + settings.root + ("/class" if settings.classroom else "/")

    if settings.open and (running := ports.running_port(settings)):
        print(f"Wakagi is already at {first_page(running)}", flush=True)
        webbrowser.open(first_page(running))
        return
    try:
        listener = (ports.listen_near if settings.open else ports.listen)(settings.host, settings.port)
    except OSError as error:
        sys.exit(f"wakagi: {error}")
    port = listener.getsockname()[1]
    ports.note_running(settings, port)

    # Slow to import, so only now that a second start would find this one.
    from wakagi.serving.laptop import serve_laptop

    def announce(class_base: str | None) -> None:
        print(f"Wakagi is at {first_page(port)}")
        if class_base:
            address = (settings.public_url or class_base).rstrip("/") + settings.root
            print(f"Students can reach it at {address}")
            _print_qr_code(address)
        print(_in_users_language(_KEEP_OPEN), flush=True)
        if settings.open:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[first_page(port)], daemon=True).start()

    serve_laptop(start_worker(), listener, announce, for_class=settings.classroom)


def _print_qr_code(url: str) -> None:
    # Half-height blocks need a Unicode terminal.
    segno.make_qr(url).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    sys.stdout.flush()


def _in_users_language(message: Message) -> str:
    # Windows says Japanese_Japan where the others say ja_JP.
    with speaking(preferred(locale.setlocale(locale.LC_CTYPE)[:2])):
        return language().say(message)
