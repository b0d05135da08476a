"""The Present screen."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wakagi.web.components.commands import run_command
from wakagi.web.components.screen import show
from wakagi.web.core.forms import Posted
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Owned, Viewed
from wakagi.web.present.views import PresentQuery, present_stage

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/present")
def look(context: Viewed, query: Annotated[PresentQuery, Query()]) -> Response:
    return show(context, "present", *present_stage(context, query))


@router.post("/s/{session_id}/present")
def act(context: Owned, form: Posted) -> Response:
    """Whatever the command, the whole tree then shows what it did."""
    return run_command(context, form, lambda _: look(context, PresentQuery()))
