"""Links, copies, deletion, and leaving a shared computer."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakagi.errors import NotFound
from wakagi.messages import Message
from wakagi.store.rights import Secrets
from wakagi.web.components.links import OPENED_COOKIE, link_to, note_opened, opened_keys, resume_link
from wakagi.web.core.identity import (
    COOKIE,
    PASSING_COOKIE,
    identify,
    keep_cookie,
    language_of,
    public_base,
    reaches_only_this_computer,
    redirect,
    secrets_of,
)
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

router = APIRouter(route_class=JobRoute)


def _dialog(context: SessionContext, *, private: bool = False, replaced: bool = False) -> Response:
    request = context.request
    return fragment(
        request,
        "sharing/share.html",
        context=context,
        link=link_to(public_base(request) + context.path),
        resume=resume_link(request, context.session) if private else None,
        replaced=replaced,
        only_here=reaches_only_this_computer(request),
    )


@router.get("/s/{session_id}/share")
def share(request: Request, session_id: str) -> Response:
    return _dialog(SessionContext.open(request, session_id))


@router.post("/s/{session_id}/share")
def set_sharing(request: Request, session_id: str, shared: Annotated[bool, Form()]) -> Response:
    SessionContext.own_outright(request, session_id).services.sessions.set_shared(session_id, shared)
    return _dialog(SessionContext.own(request, session_id))


@router.post("/s/{session_id}/resume-link")
def show_resume_link(request: Request, session_id: str, replace: Annotated[bool, Form()] = False) -> Response:
    context = SessionContext.own(request, session_id)
    if replace:
        context.services.rights.revoke(session_id, but=secrets_of(request))
        context = SessionContext.own(request, session_id)
    return _dialog(context, private=True, replaced=replace)


@router.post("/s/{session_id}/copies")
def make_copy(request: Request, session_id: str) -> Response:
    context = SessionContext.open(request, session_id)
    copied = context.copy(context.secret_for_copies())
    return keep_cookie(request, redirect(request, copied.path))


@router.post("/s/{session_id}/delete")
def delete(request: Request, session_id: str) -> Response:
    SessionContext.own_outright(request, session_id).services.sessions.delete([session_id])
    return redirect(request, "/")


@router.get("/resume")
def resume_page(request: Request) -> Response:
    """The key follows a #, so it reaches no log and no Referer; the page's script posts it."""
    return page(request, "sharing/resume.html")


@router.post("/resume")
def resume(request: Request, key: Annotated[str, Form()] = "") -> Response:
    services = services_of(request)
    session = services.sessions.find(services.rights.opened_by(key.strip()) or "", Secrets())
    if session is None:
        raise NotFound(
            Message(
                "This private link no longer works. It was replaced or cut short, or its tree was deleted."
            )
        )
    services.rights.give(session.id, identify(request, session), is_key=False)
    if session.room and not session.is_room:
        services.rooms.forget_seats(session.room.id, secrets_of(request), but=session.id)
    response = fragment(request, "core/go.html", path=session.path)
    note_opened(request, key.strip(), response)
    return keep_cookie(request, response)


@router.get("/leave")
def leave_page(request: Request) -> Response:
    language = language_of(request)
    owned = [
        (Labels(language, session.state.sample).name_of(session), resume_link(request, session))
        for session in services_of(request).sessions.owned_by(secrets_of(request))
    ]
    return page(request, "sharing/leave.html", owned=owned, has_opened=bool(opened_keys(request)))


@router.post("/leave")
def leave(request: Request) -> Response:
    rights = services_of(request).rights
    rights.forget(secrets_of(request))
    rights.end_keys(opened_keys(request))
    response = redirect(request, "/")
    for name in (COOKIE, PASSING_COOKIE, OPENED_COOKIE):
        response.delete_cookie(name)
    response.headers["Clear-Site-Data"] = '"storage"'
    return response
