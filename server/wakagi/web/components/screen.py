"""How the screens of a session answer."""

from typing import Any

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wakagi.web.components.tutor import lesson_panel
from wakagi.web.core.identity import shorten_stay, wants_fragments
from wakagi.web.core.rendering import markup, page, rendered
from wakagi.web.core.runtime import trusted
from wakagi.web.core.session_context import SessionContext

# Stands for the stage while the rest is drawn.
_GAP = Markup("<stage>")


def show(
    context: SessionContext,
    tab: str,
    stage: Markup | bytes,
    query: str = "",
    *,
    news: str | None = None,
) -> Response:
    """The page or, for htmx, its changing parts, with `news` for a screen reader.

    A stage in bytes, as the cache keeps them, is spliced in without being decoded.
    """
    request, language = context.request, context.labels.language
    if context.permissions.paused:
        stage, query = markup(language, "components/paused.html"), "?" + request.url.query
    note = context.note and context.labels.say(context.note)
    lesson = lesson_panel(context, tab, query)
    arguments: dict[str, Any] = {"lesson": lesson, "context": context, "tab": tab, "note": note, "news": news}
    if not wants_fragments(request):
        arguments["stage"] = trusted(stage.decode()) if isinstance(stage, bytes) else stage
        return shorten_stay(
            request, context.session, page(request, "components/screen_page.html", **arguments)
        )
    before, _, after = (
        rendered(language, "components/screen_update.html", stage=_GAP, **arguments)
        .encode()
        .partition(_GAP.encode())
    )
    response = HTMLResponse(b"".join([before, stage if isinstance(stage, bytes) else stage.encode(), after]))
    return at_address(request, response, query)


def at_address(request: Request, response: Response, query: str) -> Response:
    address = request.scope["path"] + query.rstrip("?")
    # Only a click on a node is a place that Back returns to.
    response.headers["HX-Push-Url" if "wakagi-push" in request.headers else "HX-Replace-Url"] = address
    return response
