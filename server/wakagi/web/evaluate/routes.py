"""The Evaluate screen's routes."""

from fastapi import APIRouter, Response

from wakagi.web.core.forms import Posted
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Owned, Viewed
from wakagi.web.evaluate.views import EVALUATE

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/evaluate")
def look(context: Viewed) -> Response:
    return EVALUATE.show(context)


@router.post("/s/{session_id}/evaluate")
def act(context: Owned, form: Posted) -> Response:
    return EVALUATE.act(context, form)
