"""Puts the application together."""

import asyncio
import ctypes
import gc
import mimetypes
import platform
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio.to_thread
from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles

from wakagi.jobs.runner import Runner
from wakagi.settings import ServerSettings
from wakagi.web.api import ensembles as ensembles_api
from wakagi.web.api import evaluation, rooms, sessions, surveys, uploads
from wakagi.web.api import homework as homework_api
from wakagi.web.cards import routes as cards
from wakagi.web.classroom import join_routes
from wakagi.web.classroom import routes as classroom
from wakagi.web.core import errors
from wakagi.web.core.access.guard import FRAMING_BYTES, ORDINARY_BODY_BYTES, Guard
from wakagi.web.core.services import Services
from wakagi.web.core.urls import ASSETS, static_route
from wakagi.web.ensembles import routes as ensembles
from wakagi.web.evaluate import routes as evaluate
from wakagi.web.export import routes as export
from wakagi.web.grow import routes as grow
from wakagi.web.home import routes as home
from wakagi.web.home import upload_routes
from wakagi.web.homework import practice_routes
from wakagi.web.homework import routes as homework
from wakagi.web.laptop import routes as laptop
from wakagi.web.learn import routes as learn
from wakagi.web.present import routes as present
from wakagi.web.sharing import browser_routes, server_routes
from wakagi.web.sharing import routes as sharing
from wakagi.web.sheet import routes as sheet
from wakagi.web.story import routes as story
from wakagi.web.survey import routes as survey

# Handlers mostly hold the interpreter lock, so more threads would only cost memory.
THREADS = 8
_M_ARENA_MAX = -8  # from malloc.h
# Routes are tried in order, so the busiest come first.
PAGES = (
    grow,
    sheet,
    evaluate,
    ensembles,
    present,
    sharing,
    export,
    cards,
    practice_routes,
    learn,
    story,
    home,
    upload_routes,
)
SERVER_API = (rooms, surveys, homework_api)
API = (sessions, evaluation, ensembles_api, uploads, *SERVER_API)
SERVER_PAGES = (server_routes, classroom, join_routes, survey, homework, laptop)
BROWSER_PAGES = (browser_routes,)
# Python would ask Windows' registry, where other programs leave types under which browsers run no script.
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


def create_app(settings: ServerSettings | None = None, runner: Runner | None = None) -> FastAPI:
    """The application. Without a `runner`, jobs run in processes that start when they are first needed."""
    settings = settings or ServerSettings()
    app = FastAPI(
        title="Wakagi",
        version=version("wakagi"),
        lifespan=_lifespan,
        # The interactive pages would load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": errors.ErrorReply}},
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.services = Services(settings, runner or _process_runner(settings, warm=False))
    if settings.in_browser:
        modules = [*PAGES, *BROWSER_PAGES, *(module for module in API if module not in SERVER_API)]
    else:
        modules = [*PAGES, *SERVER_PAGES, *API]
    # A limit on the whole application would stand outside the guard, and replace its message.
    for module in modules:
        takes_tables = any(
            getattr(route, "path", "") in errors.UPLOAD_PATHS for route in module.router.routes
        )
        most = settings.limits.upload_bytes + FRAMING_BYTES if takes_tables else ORDINARY_BODY_BYTES
        form_limits: Any = {"max_part_size": most, "max_fields": 50}
        app.include_router(
            module.router, include_in_schema=module in API, max_body_size=most, form_limits=form_limits
        )
    for suffix, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount(static_route(), StaticFiles(directory=ASSETS / "static"))
    errors.install(app)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(Guard, root=settings.root, framed=settings.in_browser)
    return app


def create_worker() -> FastAPI:
    """The application, as the only thing that its process runs."""
    settings = ServerSettings()
    app = create_app(settings, _process_runner(settings, warm=True))
    # The libraries' own objects last for good, and the collector would stall requests to walk them.
    gc.freeze()
    gc.set_threshold(10_000)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread keeps the memory that it has freed, which adds 150 MB on the largest tables.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # A write waits for the interpreter lock after each statement, and holds up every other write meanwhile.
    sys.setswitchinterval(0.0005)
    return app


def _process_runner(settings: ServerSettings, *, warm: bool) -> Runner:
    # Imported late, so that the application loads on a platform that has no processes.
    from wakagi.jobs.processes import ProcessRunner

    return ProcessRunner(settings.jobs, warm=warm)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    services: Services = app.state.services
    services.database.migrate()
    anyio.to_thread.current_default_thread_limiter().total_tokens = THREADS
    _before_shutdown(partial(asyncio.get_running_loop().call_soon_threadsafe, services.live.close))
    polling = asyncio.create_task(services.live.run())
    yield
    polling.cancel()
    services.jobs.runner.close()
    services.database.close()


def _before_shutdown(action: Callable[[], object]) -> None:
    """uvicorn waits for open streams before it tells the application, so we listen to its signals."""
    if threading.current_thread() is not threading.main_thread():
        return
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(theirs := signal.getsignal(number)):

            def both(*arguments: Any, theirs: Callable[..., Any] = theirs) -> None:
                action()
                theirs(*arguments)

            signal.signal(number, both)
