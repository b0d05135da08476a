"""Sharing on a server: view links, live updates, resume links, and leaving a shared computer."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from wakagi.errors import NotFound
from wakagi.messages import Message
from wakagi.store.rights import Secrets
from wakagi.web.components.links import OPENED_COOKIE, link_to, note_opened, opened_keys, resume_link
from wakagi.web.core import urls
from wakagi.web.core.identity import (
    COOKIE,
    PASSING_COOKIE,
    identify,
    keep_cookie,
    public_base,
    reaches_only_this_computer,
    redirect,
    secrets_of,
)
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import Owned, OwnedOutright, SessionContext, Viewed

router = APIRouter(route_class=JobRoute)


def _dialog(context: SessionContext, *, private: bool = False, replaced: bool = False) -> Response:
    request = context.request
    return fragment(
        "sharing/share.html",
        context=context,
        link=link_to(public_base(request) + context.path),
        resume=resume_link(request, context.session) if private else None,
        replaced=replaced,
        only_here=reaches_only_this_computer(request),
    )


@router.get("/s/{session_id}/share")
def share(context: Viewed) -> Response:
    return _dialog(context)


@router.post("/s/{session_id}/share")
def set_sharing(context: OwnedOutright, shared: Annotated[bool, Form()]) -> Response:
    context.services.sessions.set_shared(context.session.id, shared)
    return _dialog(context.reloaded())


@router.post("/s/{session_id}/resume-link")
def show_resume_link(request: Request, context: Owned, replace: Annotated[bool, Form()] = False) -> Response:
    if replace:
        context.services.rights.revoke(context.session.id, but=secrets_of(request))
    return _dialog(context.reloaded(), private=True, replaced=replace)


@router.get("/s/{session_id}/live", response_class=EventSourceResponse)
async def live(context: Viewed) -> AsyncIterator[ServerSentEvent]:
    async with aclosing(context.services.live.listen(context.session.id, context.version)) as versions:
        async for latest in versions:
            yield ServerSentEvent(event="version", raw_data=latest)


@router.get("/resume")
def resume_page(request: Request) -> Response:
    """The page that posts a resume key. The key follows a #, so it reaches no log or Referer."""
    return page(request, "sharing/resume.html")


@router.post("/resume")
def resume(request: Request, key: Annotated[str, Form()] = "") -> Response:
    services = services_of(request)
    session = services.sessions.find(services.rights.opened_by(key.strip()) or "", Secrets())
    if session is None:
        raise NotFound(
            Message(
                "This private resume link no longer works. It was replaced or cut short, or its tree was "
                "deleted."
            )
        )
    services.rights.give(session.id, identify(request, session), is_key=False)
    if session.room and not session.is_room:
        services.rooms.forget_seats(session.room.id, secrets_of(request), but=session.id)
    response = fragment("core/go.html", path=urls.session(session))
    note_opened(request, key.strip(), response)
    return keep_cookie(request, response)


@router.get("/leave")
def leave_page(request: Request) -> Response:
    owned = [
        (Labels(session.state.sample).name_of(session), resume_link(request, session))
        for session in services_of(request).sessions.owned_by(secrets_of(request))
    ]
    return page(request, "sharing/leave.html", owned=owned, has_opened=bool(opened_keys(request)))


@router.post("/leave")
def leave(request: Request) -> Response:
    rights = services_of(request).rights
    rights.forget(secrets_of(request))
    rights.end_keys(opened_keys(request))
    response = redirect(request, urls.to())
    for name in (COOKIE, PASSING_COOKIE, OPENED_COOKIE):
        response.delete_cookie(name, urls.to())
    response.headers["Clear-Site-Data"] = '"storage"'
    return response
