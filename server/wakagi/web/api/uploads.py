"""The JSON call that starts a session."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.concurrency import run_in_threadpool

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.apply import Source, start
from wakagi.session.sources.samples import sample_source
from wakagi.store.rights import new_secret
from wakagi.web.api.replies import NewSessionReply, SessionReply
from wakagi.web.components.upload import NewSession
from wakagi.web.core.routing import JobRoute, result_of, with_jobs
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

router = APIRouter(prefix="/api/sessions", tags=["sessions"], route_class=JobRoute)


@router.post("", status_code=201)
async def create_session(request: Request, new: Annotated[NewSession, Form()]) -> NewSessionReply:
    if sum(part is not None for part in (new.file, new.text, new.sample)) > 1:
        raise UserError(Message("Send only one of a file, a text and a sample."))

    def create(source: Source, title: str = "") -> NewSessionReply:
        key, outcome = new_secret(), start(source, services_of(request).limits, new.target, new.task)
        context = SessionContext.create(request, outcome, title, key, shared=source.sample is not None)
        return SessionReply.of(context).with_key(key)

    if sample := new.sample:
        return await run_in_threadpool(lambda: create(sample_source(sample)))
    upload = await new.upload(request)
    read = await result_of(request, upload.reports())
    return await with_jobs(
        request, lambda: run_in_threadpool(lambda: create(upload.source(read), new.title_for(read)))
    )
