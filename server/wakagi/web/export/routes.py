"""Taking the work away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.rooms import one_line
from wakagi.i18n import speaking
from wakagi.jobs.runner import Progress, Work
from wakagi.session.sources.linked import shared_columns
from wakagi.session.sources.packed import is_packed
from wakagi.session.sources.saved import LONGEST_ASSIGNMENT
from wakagi.web.core.downloads import download
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.routing import JobRoute, result_of
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import Viewed
from wakagi.web.export.formats import FORMATS, Format, Subject, format_for
from wakagi.web.export.worksheet import dealt, worksheet

T = TypeVar("T")

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/export")
def export_dialog(context: Viewed) -> Response:
    offered = {name: each for name, each in FORMATS.items() if each.label and each.is_offered(context)}
    return fragment("export/dialog.html", context=context, formats=offered)


@router.get("/s/{session_id}/export/{format}")
async def get_export(request: Request, context: Viewed, format: str) -> Response:
    return await _file(request, format_for(context, format), await run_in_threadpool(Subject.of, context))


@router.get("/s/{session_id}/handout")
async def get_handout(
    request: Request, context: Viewed, task: Annotated[str, Query(max_length=LONGEST_ASSIGNMENT)] = ""
) -> Response:
    """The saved file for others: with a task, and without the private columns."""
    chosen, subject = format_for(context, "json"), await run_in_threadpool(Subject.of, context)
    state = subject.state.but(assignment=one_line(task))
    return await _file(request, chosen, replace(subject, state=state, columns=shared_columns(subject.table)))


async def _file(request: Request, chosen: Format, subject: Subject) -> Response:
    content = await _made(request, chosen.write, subject)
    if isinstance(content, bytes) and is_packed(content):
        return download(content, "application/gzip", subject.title, chosen.ending + ".gz")
    return download(content, chosen.media_type, chosen.file_name(subject.title), chosen.ending)


@router.get("/s/{session_id}/worksheet")
async def show_worksheet(request: Request, context: Viewed) -> Response:
    context.permissions.require_growth()
    cards = await _made(request, dealt, await run_in_threadpool(Subject.of, context))
    return await run_in_threadpool(
        lambda: page(request, "export/worksheet.html", **worksheet(context, *cards))
    )


async def _made(request: Request, make: Callable[[Subject], T], subject: Subject) -> T:
    """Here if that is quick, or else as a job."""
    if subject.is_small:
        return await run_in_threadpool(make, subject)

    async def prepare() -> Work[T]:
        return partial(_as_job, make, subject)

    return await result_of(request, services_of(request).jobs.stream(prepare))


def _as_job(make: Callable[[Subject], T], subject: Subject, _: Progress) -> T:
    with speaking(subject.language):
        return make(subject)
