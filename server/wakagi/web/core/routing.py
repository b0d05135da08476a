"""How a request waits for jobs, and the class of route that lets an ordinary handler ask for one."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from contextlib import aclosing
from functools import partial
from typing import Any, TypeVar

import anyio
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from wakagi.jobs.job import Pending
from wakagi.jobs.queue import Done
from wakagi.web.core.services import services_of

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


async def with_jobs(request: Request, attempt: Callable[[], Awaitable[T]]) -> T:
    """Calls `attempt`, and again after each job that it turns out to need."""
    while True:
        try:
            return await attempt()
        except Pending as pending:
            job = pending.job
        await result_of(request, services_of(request).jobs.compute(job))


class JobRoute(APIRoute):
    """A handler that raises `Pending` runs again once the job is done, so it must not have written yet."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_with_jobs(request: Request) -> Response:
            return await with_jobs(request, partial(handle, request))

        return handle_with_jobs
