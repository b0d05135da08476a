"""Sharing in the browser edition: a link carries the work itself, and leaving deletes it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakagi.messages import one_line
from wakagi.session.sources.linked import payload_of
from wakagi.session.sources.saved import LONGEST_ASSIGNMENT
from wakagi.web.components.links import link_to
from wakagi.web.core import urls
from wakagi.web.core.identity import redirect, secrets_of
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import Owned

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/share")
def share(context: Owned, task: str | None = None) -> Response:
    task = context.session.state.assignment if task is None else task
    return fragment("sharing/task.html", context=context, task=task, longest=LONGEST_ASSIGNMENT)


@router.post("/s/{session_id}/link")
def make_link(context: Owned, task: Annotated[str, Form(max_length=2 * LONGEST_ASSIGNMENT)] = "") -> Response:
    # A browser counts a line break as one character, and sends it as two.
    task = one_line(task)[:LONGEST_ASSIGNMENT]
    payload = payload_of(context.bench, context.session.title, task)
    link = link_to(f"{context.services.settings.public_url or ''}#/open/{payload}") if payload else None
    return fragment("sharing/link.html", context=context, task=task, link=link)


@router.get("/leave")
def leave_page(request: Request) -> Response:
    owned = [
        (Labels(session.state.sample).name_of(session), urls.session(session))
        for session in services_of(request).sessions.owned_by(secrets_of(request))
    ]
    return page(request, "sharing/erase.html", owned=owned)


@router.post("/leave")
def leave(request: Request) -> Response:
    sessions = services_of(request).sessions
    sessions.delete([session.id for session in sessions.owned_by(secrets_of(request))])
    return redirect(request, urls.to())
