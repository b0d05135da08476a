"""Taking the work away."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.messages import Message, one_line
from wakagi.session.sources.linked import shared_columns
from wakagi.session.sources.packed import is_packed
from wakagi.session.sources.saved import LONGEST_ASSIGNMENT
from wakagi.web.components.downloads import download
from wakagi.web.components.subject import Subject, produce
from wakagi.web.core.rendering import fragment
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Viewed
from wakagi.web.export.formats import FILES, FORMATS, Format, format_for

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/export")
def export_dialog(context: Viewed) -> Response:
    offered = {name: each for name, each in FORMATS.items() if each.label and each.is_offered(context)}
    subject = Subject.of(context)
    sections: dict[Message, list[tuple[str, Format, Message | None]]] = {FILES: []}
    for name, each in offered.items():
        sections.setdefault(each.section, []).append((name, each, each.obstacle(subject)))
    return fragment("export/dialog.html", context=context, sections=sections)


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
    if chosen.check:
        await run_in_threadpool(chosen.check, subject)
    content = await produce(request, chosen.write, replace(subject, cell_cost=chosen.cell_cost))
    if isinstance(content, bytes) and is_packed(content):
        return download(content, "application/gzip", subject.title, chosen.ending + ".gz")
    return download(content, chosen.media_type, chosen.file_name(subject.title), chosen.ending)
