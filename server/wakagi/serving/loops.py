"""The event loop for Windows, where asyncio's own stops listening after one failed accept."""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")

_PAUSE_SECONDS = 0.01


async def accept_patiently(accept: Callable[[socket.socket], Awaitable[T]], listener: socket.socket) -> T:
    """The next connection that works. An accept fails whenever a device hangs up just before it."""
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
            await asyncio.sleep(_PAUSE_SECONDS)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(accept_patiently(super().accept, listener))

    def windows_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report)
        return loop

    def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        # asyncio also leaves each failed accept in a task of its own, which would fill the teacher's window.
        is_accept = "IocpProactor.accept" in repr(context.get("future"))
        if not (is_accept and isinstance(context.get("exception"), OSError)):
            loop.default_exception_handler(context)
