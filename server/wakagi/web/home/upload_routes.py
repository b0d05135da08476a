"""Starting a session from a file or pasted text, by the page or by the API."""

from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, field_validator
from starlette.concurrency import run_in_threadpool

from wakagi.errors import UserError
from wakagi.messages import Message, printable
from wakagi.session.apply import Source, start
from wakagi.session.sources.samples import sample_source
from wakagi.session.sources.uploads import Read
from wakagi.session.state import Task
from wakagi.store.rights import new_secret
from wakagi.table.reading import ReadOptions, is_workbook
from wakagi.web.api.replies import json_response, session_document
from wakagi.web.components.upload import QUICK_BYTES, Upload
from wakagi.web.core.errors import explain, sentence
from wakagi.web.core.identity import identify, keep_cookie, language_of
from wakagi.web.core.jobs import result_of
from wakagi.web.core.quotas import count_creation
from wakagi.web.core.rendering import fragment, markup
from wakagi.web.core.routing import JobRoute, with_jobs
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext
from wakagi.web.core.streaming import stream_job

router = APIRouter(route_class=JobRoute)


class NewSession(BaseModel):
    file: UploadFile | None = None
    text: str | None = None
    sample: str | None = None
    target: str | None = None
    task: Task | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    sheet: str | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _empty_is_absent(cls, value: object) -> object:
        """A browser sends every field of a form, filled or not."""
        untouched = getattr(value, "filename", None) == "" and not getattr(value, "size", 0)
        return None if untouched or value == "" else value

    def title_for(self, read: Read) -> str:
        if read.title is not None:
            return read.title
        name = PureWindowsPath(self.file.filename or "").stem if self.file else ""
        return printable(name)[:80]

    async def upload(self, request: Request) -> Upload:
        options = ReadOptions.model_validate(self.model_dump(include=set(ReadOptions.model_fields)))
        file, text = self.file, self.text or ""
        if file is None and not text:
            raise UserError(Message("There is no table here yet. Paste one, or choose a file."))

        await run_in_threadpool(count_creation, request)

        async def fetch() -> bytes | str:
            if file is None:
                return text
            await file.seek(0)
            return await file.read()

        quick = len(text) <= QUICK_BYTES
        if file:
            quick = (file.size or 0) <= QUICK_BYTES and not is_workbook(await file.read())
        return Upload(services_of(request), fetch, options, quick)


@router.post("/api/sessions", status_code=201, tags=["sessions"])
async def create_session(request: Request, new: Annotated[NewSession, Form()]) -> Response:
    if sum(part is not None for part in (new.file, new.text, new.sample)) > 1:
        raise UserError(Message("Send only one of a file, a text and a sample."))

    def create(source: Source, title: str = "") -> Response:
        key, outcome = new_secret(), start(source, services_of(request).limits, new.target, new.task)
        context = SessionContext.create(request, outcome, title, key, shared=source.sample is not None)
        return json_response(session_document(context) | {"key": key}, 201)

    if sample := new.sample:
        return await run_in_threadpool(lambda: create(sample_source(sample)))
    upload = await new.upload(request)
    read = await result_of(request, upload.reports())
    return await with_jobs(
        request, lambda: run_in_threadpool(lambda: create(upload.source(read), new.title_for(read)))
    )


@router.post("/tables", include_in_schema=False)
async def read_table(request: Request, new: Annotated[NewSession, Form()]) -> Response:
    cookie, failed = identify(request), "home/upload_error.html"

    def create(read: Read) -> str:
        context = SessionContext.create(
            request, start(upload.source(read), services_of(request).limits), new.title_for(read), cookie
        )
        return markup(
            language_of(request), "core/go.html", path=context.path + ("" if read.state else "/table")
        )

    try:
        upload = await new.upload(request)
        if not upload.quick:
            return keep_cookie(
                request, stream_job(request, upload.reports(), create, region="reading", failed=failed)
            )
        read = await result_of(request, upload.reports())
    except UserError as refusal:
        status, message = explain(request, refusal)
        return fragment(request, failed, status, region="reading", problem=sentence(request, message))
    return keep_cookie(request, HTMLResponse(await run_in_threadpool(create, read)))
