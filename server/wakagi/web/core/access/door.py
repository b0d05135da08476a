"""On a teacher's laptop: whether the class can reach the server, on which network, and who has."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from contextvars import ContextVar

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.networks import is_loopback, lan_addresses

# Serves an application at an address for as long as it is entered, and gives the port.
Serving = Callable[[ASGIApp, str], AbstractAsyncContextManager[int]]

# Set only for a request from the laptop itself.
own_door: ContextVar["Door | None"] = ContextVar("own_door", default=None)

_UNUSABLE = Message("Wakagi cannot use that network. Check that this computer is still connected to it.")


class Door:
    """The application has two entrances: `inside`, for the laptop, and one that this opens for the class."""

    def __init__(self, app: ASGIApp, serving: Serving) -> None:
        self.address: str | None = None
        self.port = 0
        self.devices: set[str] = set()
        self._app = app
        self._serving = serving
        self._opened = AsyncExitStack()
        self._changing = asyncio.Lock()

    @property
    def base(self) -> str | None:
        """The address for the class. None if the door is shut, or the laptop has left the network."""
        is_reachable = self.address is not None and self.address in lan_addresses()
        return f"http://{self.address}:{self.port}" if is_reachable else None

    async def open(self, address: str) -> None:
        if address not in lan_addresses():
            raise UserError(_UNUSABLE)
        async with self._changing:
            if address == self.address:
                return
            opened = AsyncExitStack()
            try:
                port = await opened.enter_async_context(self._serving(self._outside, address))
            except OSError:
                raise UserError(_UNUSABLE) from None
            await self._opened.aclose()
            self._opened, self.address, self.port, self.devices = opened, address, port, set()

    async def close(self) -> None:
        async with self._changing:
            await self._opened.aclose()
            self.address = None

    async def inside(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._pass(self if scope["type"] == "http" and _is_local(scope) else None, scope, receive, send)

    async def _outside(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The laptop reaches its own address even when the firewall lets nobody else in.
        if (client := scope.get("client")) and client[0] != self.address:
            self.devices.add(client[0])
        await self._pass(None, scope, receive, send)

    async def _pass(self, door: "Door | None", scope: Scope, receive: Receive, send: Send) -> None:
        token = own_door.set(door)
        try:
            await self._app(scope, receive, send)
        finally:
            own_door.reset(token)


def _is_local(scope: Scope) -> bool:
    """The host's name counts too, as any site can point a name of its own at 127.0.0.1."""
    request = Request(scope)
    return bool(
        request.client and is_loopback(request.client.host) and is_loopback(request.url.hostname or "")
    )
