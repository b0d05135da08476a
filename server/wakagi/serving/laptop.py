"""One process that serves the teacher on loopback and, while the door is open, the class on a network."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from wakagi.networks import networks
from wakagi.serving.options import UVICORN_OPTIONS
from wakagi.serving.ports import listen_near
from wakagi.web.core.access.door import Door


def serve_laptop(
    app: ASGIApp, listener: socket.socket, announce: Callable[[str | None], None], *, for_class: bool
) -> None:
    """Serves until it is stopped. `announce` is told when it is ready, and where the class can reach it."""
    door = Door(app, partial(_serving_class, listener.getsockname()[1]))

    class TeacherServer(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if for_class and (real := [network for network in networks() if not network.is_virtual]):
                await door.open(real[0].address)
            announce(door.base)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            await door.close()
            await super().shutdown(sockets)

    with suppress(KeyboardInterrupt):
        TeacherServer(uvicorn.Config(door.inside, interface="asgi3", **UVICORN_OPTIONS)).run([listener])


class _ClassServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are for the teacher's server, which stops this one."""
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Live streams never end by themselves.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


@asynccontextmanager
async def _serving_class(port: int, app: ASGIApp, address: str) -> AsyncIterator[int]:
    listener = await asyncio.to_thread(listen_near, address, port)
    config = uvicorn.Config(app, interface="asgi3", lifespan="off", proxy_headers=False, **UVICORN_OPTIONS)
    server = _ClassServer(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield listener.getsockname()[1]
    finally:
        server.should_exit = True
        await serving
