"""Stands where the server and the network would: it calls the application, and keeps its cookies."""

import contextvars
import json
from collections.abc import Awaitable, Callable
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import anyio.to_thread
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import event
from starlette.types import Message

from wakagi.jobs.runner import Runner
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app
from wakagi.web.core.rendering import jinja

# static/browser/storage.js keeps these two in the browser's storage. The build makes them empty.
DATABASE = Path("/kept/wakagi.sqlite")
COOKIES = Path("/kept/cookies.json")
COMPILED_TEMPLATES = Path("/compiled-templates")


async def _run_inline(function: Callable[..., Any], *arguments: Any, **_options: Any) -> Any:
    return contextvars.copy_context().run(function, *arguments)


class Bridge:
    """The application behind the shell at `address`."""

    def __init__(self, address: str, runner: Runner) -> None:
        # Pyodide has no threads.
        anyio.to_thread.run_sync = _run_inline  # type: ignore[assignment]
        jinja.bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))
        self._address = urlsplit(address)
        self._root = self._address.path + "app"
        settings = ServerSettings(
            in_browser=True, public_url=address, database=f"sqlite:///{DATABASE}", jobs=1
        )
        # The browser has escaped the folder's name, which may hold more than an operator's setting may.
        self._app = create_app(settings.model_copy(update={"root_path": self._root}), runner)
        self.database = self._app.state.services.database
        self._has_written = False
        event.listen(self.database.engine, "commit", self._note_write)

    def _note_write(self, _connection: object) -> None:
        self._has_written = True

    async def serve(self, request: Any, reply: Any, save: Callable[[], Awaitable[None]]) -> None:
        """Answers one request. `save` stores what it has written, before the page hears of it.

        `request` has a method, url, headers and body. `reply` is made in static/browser/worker.js.
        """
        bodies = [request.body.to_bytes()]

        async def receive() -> Message:
            if bodies:
                return {"type": "http.request", "body": bodies.pop()}
            await reply.gone()
            return {"type": "http.disconnect"}

        async def send(message: Message) -> None:
            headers = [(name.decode(), value.decode("latin-1")) for name, value in message.get("headers", ())]
            self._keep_cookies([value for name, value in headers if name == "set-cookie"])
            await self._flush(save)
            if message["type"] == "http.response.start":
                reply.start(message["status"], [pair for pair in headers if pair[0] != "set-cookie"])
            else:
                reply.write(message.get("body", b""))

        await self._app(self._scope(request), receive, send)

    def _scope(self, request: Any) -> dict[str, Any]:
        url = urlsplit(request.url)
        cookies = "; ".join(f"{name}={value}" for name, value in _read_cookies().items())
        headers = [*request.headers, ("host", url.netloc), ("cookie", cookies)]
        return {
            "type": "http",
            "method": request.method,
            "scheme": url.scheme,
            "path": self._root + unquote(url.path.removeprefix(self._root)),
            "query_string": url.query.encode(),
            "headers": [(name.encode(), value.encode("latin-1")) for name, value in headers],
        }

    def _keep_cookies(self, headers: list[str]) -> None:
        """A service worker's replies cannot set the browser's own cookies."""
        for header in headers:
            before = _read_cookies()
            sent = SimpleCookie(header)
            after = before | {name: cookie.coded_value for name, cookie in sent.items()}
            for name, cookie in sent.items():
                if cookie["max-age"] == "0":
                    del after[name]
            if after != before:
                COOKIES.write_text(json.dumps(after))
                self._has_written = True

    async def _flush(self, save: Callable[[], Awaitable[None]]) -> None:
        if self._has_written:
            self._has_written = False
            # Moves SQLite's log into the database's own file.
            self.database.erase_traces()
            await save()


def _read_cookies() -> dict[str, str]:
    return dict(json.loads(COOKIES.read_text()))
