"""The class of every route, which lets an ordinary handler ask for long work."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response

from wakagi.jobs.job import Pending
from wakagi.web.core.jobs import result_of
from wakagi.web.core.services import services_of

T = TypeVar("T")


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
