"""Which addresses of their own session a room lets its students use."""

from starlette.requests import Request

from wakagi.classroom.permissions import Permissions
from wakagi.classroom.rooms import TABS
from wakagi.errors import Forbidden
from wakagi.messages import Message
from wakagi.web.core.identity import is_api

# A place is the part of an address that follows the session's id. Each call belongs to the tab that shows it.
_TAB_OF_PLACE = {tab: tab for tab in TABS} | {
    "rows": "table",
    "evaluation": "evaluate",
    "depth-curve": "evaluate",
    "pruning-path": "evaluate",
    "predictions": "evaluate",
    "boosting": "forest",
}
_ALWAYS_OPEN = ("live", "share", "resume-link")
_NOT_YET = {
    "survey": Message("Trees cannot be grown in this room just now."),
    "homework": Message("This opens once you have finished the homework."),
}


class Elsewhere(Forbidden):
    """The room has closed this place. A browser that only wanted to look is sent to `address`."""

    def __init__(self, message: Message, address: str) -> None:
        super().__init__(message)
        self.address = address


def check_place(request: Request, permissions: Permissions, session_id: str, home: str) -> None:
    place = request.scope["path"].partition(f"/{session_id}/")[2].partition("/")[0]
    if activity := permissions.activity:
        # The root's impurity, which the summary has, is an answer to homework.
        is_summary = activity == "survey" and is_api(request) and request.method == "GET" and not place
        if not (is_summary or place in (activity, *_ALWAYS_OPEN)):
            raise Elsewhere(_NOT_YET[activity], f"{home}/{activity}")
    elif _TAB_OF_PLACE.get(place, "grow") not in permissions.tabs:
        raise Elsewhere(Message("Your teacher has turned this tab off."), home)
