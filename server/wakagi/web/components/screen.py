"""Replies that show one of a session's screens, or a room's board."""

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from wakagi.cache import Cache
from wakagi.i18n import language
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.components.tutor import lesson_panel
from wakagi.web.core.identity import shorten_stay, wants_fragments
from wakagi.web.core.rendering import fragment, markup, page
from wakagi.web.core.session_context import SessionContext

_bars = Cache(8)


def show(
    context: SessionContext, tab: str, stage: Markup, query: str = "", *, news: str | None = None
) -> Response:
    """The whole page or, for htmx, its changing parts. `news` is read out by a screen reader."""
    request = context.request
    if context.permissions.paused:
        stage, query = markup("components/screen/paused.html"), "?" + request.url.query
    lesson = lesson_panel(context, tab, query)
    parts = {"bar": _bar(context, tab), "stage": stage, "lesson": lesson, "news": news}
    arguments = {"context": context, "tab": tab, **parts}
    if wants_fragments(request):
        return at_address(request, fragment("components/screen/update.html", 200, **arguments), query)
    return shorten_stay(
        request, context.session, page(request, "components/screen/page.html", 200, **arguments)
    )


def _bar(context: SessionContext, tab: str) -> Markup:
    """The bar, which changes only when the session's version does."""
    key = (context.path, context.version, context.owner, context.permissions, tab, language().code)
    return _bars.get(key, lambda: markup("components/screen/bar.html", context=context, tab=tab), len)


def show_board(classroom: RoomContext, view: str, stage: Markup, query: str = "") -> Response:
    """The teacher's whole page or, for htmx, its changing parts. `view` names the current tab."""
    request = classroom.request
    arguments = {"classroom": classroom, "view": view, "stage": stage, "address": query or "?"}
    if not wants_fragments(request):
        return page(request, "classroom/page.html", 200, **arguments)
    return at_address(request, fragment("classroom/update.html", 200, **arguments), query)


def at_address(request: Request, response: Response, query: str) -> Response:
    address = request.scope["path"] + query.rstrip("?")
    # Only a click on a node is a place that Back returns to.
    response.headers["HX-Push-Url" if "wakagi-push" in request.headers else "HX-Replace-Url"] = address
    return response
