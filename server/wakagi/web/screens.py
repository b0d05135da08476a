"""What the screens of a session share: how they take a command, and how they answer."""

import json
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends
from markupsafe import Markup
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wakagi.messages import Message, Refusal
from wakagi.session.commands import COMMANDS, Command
from wakagi.table.numbers import parse_number
from wakagi.web.browser import shorten_stay, wants_fragments
from wakagi.web.rendering import markup, page, rendered
from wakagi.web.runtime import trusted
from wakagi.web.tutor import lesson_panel
from wakagi.web.visit import Visit

_UNREADABLE = Message("The request could not be read. Try again.")
_MOST_FIELDS = 1000
_GAP = Markup("<stage>")
_NUMBERS = {
    "threshold",
    "max_depth",
    "min_rows_split",
    "min_rows_leaf",
    "min_gain",
    "max_leaves",
    "seed",
    "alpha",
    "test_share",
}


async def form_of(request: Request) -> FormData:
    """Pages send no files here. Starlette's own reader would take twice as long."""
    try:
        pairs = parse_qsl(
            (await request.body()).decode(), keep_blank_values=True, max_num_fields=_MOST_FIELDS
        )
    except ValueError:
        raise Refusal(_UNREADABLE) from None
    return FormData([*pairs])


Posted = Annotated[FormData, Depends(form_of)]


def typed_number(text: str) -> float:
    number = parse_number(text)
    if number is None:
        raise Refusal(Message("“%(text)s” is not a number.", text=text[:40]))
    return number


_READERS: dict[str, Callable[[str], object]] = dict.fromkeys(_NUMBERS, typed_number)
_READERS["max_leaves"] = lambda text: typed_number(text) if text.strip() else None


def command_of(form: FormData) -> Command:
    return COMMANDS.validate_python(fields_of(form))


def fields_of(form: FormData) -> dict[str, Any]:
    """The `command` field is JSON; any other field fills in the part of it that its dotted name gives."""
    try:
        fields: dict[str, Any] = json.loads(str(form.get("command")))
        for name, value in form.items():
            group, _, key = name.rpartition(".")
            if name != "command":
                read = _READERS.get(key, str)
                (fields.setdefault(group, {}) if group else fields)[key] = read(str(value))
    except (ValueError, TypeError, AttributeError):
        raise Refusal(_UNREADABLE) from None
    return fields


def revision_of(request: Request) -> int | None:
    """The revision that the page was showing."""
    revision = request.headers.get("wakagi-revision", "")
    return int(revision) if revision.isdecimal() and len(revision) < 10 else None


def show(
    visit: Visit,
    tab: str,
    stage: Markup | bytes,
    query: str = "",
    *,
    note: str | None = None,
    news: str | None = None,
) -> Response:
    """The page or, for htmx, its changing parts, with a `note` to show or `news` to read out.

    A stage in bytes, as the cache keeps them, is spliced in without being decoded.
    """
    request, language = visit.request, visit.words.language
    if visit.allowed.paused:
        stage, query = markup(language, "fragments/room/paused.html"), "?" + request.url.query
    lesson = lesson_panel(visit, tab, query)
    context: dict[str, Any] = {"lesson": lesson, "visit": visit, "tab": tab, "note": note, "news": news}
    if not wants_fragments(request):
        context["stage"] = trusted(stage.decode()) if isinstance(stage, bytes) else stage
        return shorten_stay(request, visit.session, page(request, "pages/session.html", **context))
    before, _, after = (
        rendered(language, "fragments/session.html", stage=_GAP, **context).encode().partition(_GAP.encode())
    )
    response = HTMLResponse(b"".join([before, stage if isinstance(stage, bytes) else stage.encode(), after]))
    return at_address(request, response, query)


def at_address(request: Request, response: Response, query: str) -> Response:
    address = request.scope["path"] + query.rstrip("?")
    # Only a click on a node is a place that Back returns to.
    response.headers["HX-Push-Url" if "wakagi-push" in request.headers else "HX-Replace-Url"] = address
    return response
