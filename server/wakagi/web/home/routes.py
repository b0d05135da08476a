"""The home page, the ways to start without a file, and the two calls that belong to no screen."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakagi.i18n import language
from wakagi.lessons import story
from wakagi.session.apply import Source, start
from wakagi.session.sources.samples import sample_source
from wakagi.store.rights import Secrets
from wakagi.table.edits.apply import empty_table
from wakagi.table.reading import ENCODINGS
from wakagi.web.components.progress import furthest
from wakagi.web.core.errors import too_large
from wakagi.web.core.identity import (
    COOKIE_SECONDS,
    LANGUAGE_COOKIE,
    identify,
    keep_cookie,
    redirect,
    secrets_of,
    set_cookie,
)
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext
from wakagi.web.home.views import owned_cards, pictured_tree, sample_cards

router = APIRouter(route_class=JobRoute)


@router.get("/")
def home(request: Request) -> Response:
    services = services_of(request)
    owned = services.sessions.owned_by(secrets_of(request))
    response = fragment(
        "home/page.html",
        samples=sample_cards(),
        story_minutes=story.MINUTES,
        story_progress=furthest(owned).get(story.NAME),
        picture=pictured_tree(language().code),
        owned=owned_cards(owned),
        limits=services.limits,
        encodings=ENCODINGS,
        too_large=language().say(too_large(services.settings.max_upload_mb)),
    )
    return keep_cookie(request, response)


@router.post("/samples")
def open_sample(
    request: Request, sample: Annotated[str, Form()], room: Annotated[bool, Form()] = False
) -> Response:
    context = SessionContext.create(
        request, start(sample_source(sample), services_of(request).limits), "", identify(request), shared=True
    )
    response = fragment("classroom/open.html", context=context) if room else redirect(request, context.path)
    return keep_cookie(request, response)


@router.post("/tables/empty")
def start_empty(request: Request) -> Response:
    labels = Labels()
    names = [labels.phrase("Variable %(number)s", number=number) for number in (1, 2)] + [
        labels.phrase("Class")
    ]
    outcome = start(Source.of(empty_table(names, 0)), services_of(request).limits, typed=True)
    return keep_cookie(
        request,
        redirect(request, SessionContext.create(request, outcome, "", identify(request)).path + "/table"),
    )


@router.post("/language")
def set_language(request: Request, code: Annotated[str, Form(max_length=20, pattern=r"^\w+$")]) -> Response:
    response = Response(headers={"HX-Refresh": "true"})
    set_cookie(request, response, LANGUAGE_COOKIE, code, COOKIE_SECONDS)
    return response


@router.get("/healthz")
def health(request: Request) -> dict[str, str]:
    services_of(request).sessions.find("health", Secrets())
    return {"status": "ok"}
