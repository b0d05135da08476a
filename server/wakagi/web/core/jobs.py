"""A long job as one ordinary reply, for which the caller waits."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TypeVar

import anyio
from starlette.requests import ClientDisconnect, Request

from wakagi.jobs.queue import Done

T = TypeVar("T")


async def result_of(request: Request, reports: AsyncGenerator[float | Done[T], None]) -> T:
    """Waits for a job, and gives it up the moment that the caller goes away, even while it is queued."""
    with anyio.CancelScope() as waiting:
        listener = asyncio.create_task(_cancel_on_disconnect(request, waiting))
        try:
            async with aclosing(reports):
                async for report in reports:
                    if isinstance(report, Done):
                        return report.result
        finally:
            listener.cancel()
    raise ClientDisconnect


async def _cancel_on_disconnect(request: Request, scope: anyio.CancelScope) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()
