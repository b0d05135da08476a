"""What both editions share: copies, deletion, and opening a link that carries a tree."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakagi.session.apply import start
from wakagi.session.sources.linked import open_payload
from wakagi.web.core import urls
from wakagi.web.core.identity import identify, keep_cookie, redirect, secrets_of
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import OwnedOutright, SessionContext, Viewed

router = APIRouter(route_class=JobRoute)


@router.post("/s/{session_id}/copies")
def make_copy(request: Request, context: Viewed) -> Response:
    return keep_cookie(request, redirect(request, context.copy(context.secret_for_copies()).path))


@router.post("/s/{session_id}/delete")
def delete(request: Request, context: OwnedOutright) -> Response:
    context.services.sessions.delete([context.session.id])
    return redirect(request, urls.to())


@router.get("/open")
def open_page(request: Request) -> Response:
    """The page that posts the payload after its own #."""
    return page(request, "sharing/open.html")


@router.post("/open")
def open_link(request: Request, payload: Annotated[str, Form()] = "") -> Response:
    """Goes to the visitor's own tree from this link, which is made the first time."""
    services = services_of(request)
    source, title = open_payload(payload, services.limits)
    outcome = start(source, services.limits)
    owned = services.sessions.owned_by(secrets_of(request))
    session = next((each for each in owned if each.state.link == outcome.bench.state.link), None)
    session = session or SessionContext.create(request, outcome, title, identify(request)).session
    return keep_cookie(request, fragment("core/go.html", path=urls.session(session)))
