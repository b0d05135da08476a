"""The Present screen."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wakagi.session.commands import Command, Configure
from wakagi.web.components.commands import run_command
from wakagi.web.components.screen import show
from wakagi.web.core.forms import Posted
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Owned, Viewed
from wakagi.web.present.views import PresentQuery, present_stage

router = APIRouter(route_class=JobRoute)
Asked = Annotated[PresentQuery, Query()]


@router.get("/s/{session_id}/present")
def look(context: Viewed, query: Asked) -> Response:
    return show(context, "present", *present_stage(context, query))


@router.post("/s/{session_id}/present")
def act(context: Owned, form: Posted, query: Asked) -> Response:
    def acted(command: Command) -> Response:
        # Lifting a limit stays on the node, to split it. Anything else shows on the whole tree.
        return look(context, query if isinstance(command, Configure) else PresentQuery())

    return run_command(context, form, acted)
