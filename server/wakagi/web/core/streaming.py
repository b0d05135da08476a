"""A long job as one streaming reply to htmx: progress, then the result or the reason for none."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import TypeVar

from fastapi.sse import EventSourceResponse, format_sse_event
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from wakagi.jobs.queue import Done
from wakagi.web.core.errors import explain, sentence
from wakagi.web.core.rendering import markup

T = TypeVar("T")


class _JobResponse(EventSourceResponse):
    def __init__(self, events: AsyncGenerator[bytes, None]) -> None:
        super().__init__(events, headers={"X-Accel-Buffering": "no"})
        self.events = events

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Closing the generator is what ends the job when the page goes away.
        async with aclosing(self.events):
            await super().__call__(scope, receive, send)


def stream_job(
    request: Request,
    reports: AsyncGenerator[float | Done[T], None],
    finish: Callable[[T], str],
    *,
    region: str,
    failed: str = "core/job_error.html",
) -> Response:
    """Progress and failure are shown in the element with the id `region`; `finish` gives the last markup."""

    async def pieces() -> AsyncIterator[str]:
        try:
            async for report in reports:
                if isinstance(report, Done):
                    yield await run_in_threadpool(finish, report.result)
                else:
                    yield markup("core/progress.html", region=region, share=report)
        except Exception as error:
            yield markup(failed, region=region, problem=sentence(request, explain(request, error)[1]))

    async def events() -> AsyncGenerator[bytes, None]:
        async with aclosing(reports):
            async for piece in pieces():
                yield format_sse_event(data_str=str(piece))

    return _JobResponse(events())
