"""Starting a session from the home page's file or pasted text."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from wakagi.errors import UserError
from wakagi.session.apply import start
from wakagi.session.sources.uploads import Read
from wakagi.web.components.upload import NewSession
from wakagi.web.core.errors import explain, sentence
from wakagi.web.core.identity import identify, keep_cookie, redirect, wants_fragments
from wakagi.web.core.rendering import fragment, markup
from wakagi.web.core.routing import JobRoute, result_of
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext
from wakagi.web.core.streaming import stream_job

router = APIRouter(route_class=JobRoute)


@router.post("/tables")
async def read_table(request: Request, new: Annotated[NewSession, Form()]) -> Response:
    cookie, failed = identify(request), "home/upload_error.html"

    def create(read: Read) -> str:
        context = SessionContext.create(
            request, start(upload.source(read), services_of(request).limits), new.title_for(read), cookie
        )
        return context.path + ("" if read.state else "/table")

    def go(read: Read) -> str:
        return markup("core/go.html", path=create(read))

    if not wants_fragments(request):
        # The form was sent before the page's scripts had loaded.
        upload = await new.upload(request)
        path = await run_in_threadpool(create, await result_of(request, upload.reports()))
        return keep_cookie(request, redirect(request, path))
    try:
        upload = await new.upload(request)
        if not upload.quick:
            return keep_cookie(
                request, stream_job(request, upload.reports(), go, region="reading", failed=failed)
            )
        read = await result_of(request, upload.reports())
    except UserError as refusal:
        status, message = explain(request, refusal)
        return fragment(failed, status, region="reading", problem=sentence(request, message))
    return keep_cookie(request, HTMLResponse(await run_in_threadpool(go, read)))
