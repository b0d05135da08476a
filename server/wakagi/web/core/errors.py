"""Every failure as a sentence for a person: JSON for the API, a message or a page for a browser."""

import logging
import traceback

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from wakagi.classroom.survey import BadQuestions
from wakagi.errors import Busy, Conflict, Forbidden, NotFound, TooLarge, UserError
from wakagi.i18n import language
from wakagi.messages import Message
from wakagi.web.core import urls
from wakagi.web.core.access.places import Elsewhere
from wakagi.web.core.identity import is_api, redirect, wants_fragments
from wakagi.web.core.rendering import fragment
from wakagi.web.core.services import services_of

STATUSES: dict[type[UserError], int] = {
    Forbidden: 403,
    Elsewhere: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    Busy: 429,
}
EXPECTED = (
    UserError,
    ValidationError,
    RequestValidationError,
    HTTPException,
    SQLAlchemyError,
    ClientDisconnect,
)
# Anything but an upload: a command, a pasted block, rows to predict.
ORDINARY_BODY_MB = 8
UPLOAD_PATHS = ("/api/sessions", "/tables")

# What pages call the fields that people type in.
FIELD_LABELS = {
    "max_leaves": Message("Limit on leaves"),
    "max_depth": Message("Depth limit"),
    "min_rows_split": Message("Rows needed to split"),
    "min_rows_leaf": Message("Rows needed in a leaf"),
    "min_gain": Message("Minimum gain"),
    "test_share": Message("Share of test rows"),
    "sealed_share": Message("Hidden test set"),
    "seed": Message("Random seed"),
    "header_row": Message("Header line"),
    "title": Message("Name"),
    "task": Message("Task"),
    "reason": Message("Reason"),
}

logger = logging.getLogger("wakagi")


class ErrorReply(BaseModel):
    detail: str


def install(app: FastAPI) -> None:
    for kind in EXPECTED:
        app.add_exception_handler(kind, _handle)


async def _handle(request: Request, error: Exception) -> Response:
    if isinstance(error, Elsewhere) and request.method == "GET" and not is_api(request):
        return redirect(request, error.address)
    response = answer(request, *explain(request, error))
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def body_limit_mb(request: Request) -> int:
    uploading = request.scope["path"] in map(urls.to, UPLOAD_PATHS)
    return services_of(request).settings.max_upload_mb if uploading else ORDINARY_BODY_MB


def too_large(megabytes: int) -> Message:
    return Message(
        "That is larger than the limit of %(limit)s MB. Try fewer rows or columns.", limit=megabytes
    )


def explain(request: Request, error: Exception) -> tuple[int, Message]:
    if isinstance(error, BadQuestions):
        fault = language().say(error.message)
        return 422, Message("Question “%(name)s”: %(fault)s", name=error.first_name[:60], fault=fault)
    if isinstance(error, UserError):
        return STATUSES.get(type(error), 422), error.message
    if isinstance(error, ValidationError | RequestValidationError):
        return 422, _invalid(error, is_labelled=not is_api(request))
    if isinstance(error, SQLAlchemyError):
        # The driver's own text can quote ids and values.
        logger.error("The database failed (%s).", type(getattr(error, "orig", None) or error).__name__)
        return 503, Message(
            "Wakagi cannot store anything just now; its disk may be full. "
            "Your earlier work is safe. Try again shortly."
        )
    if isinstance(error, HTTPException | ClientDisconnect):
        status = getattr(error, "status_code", 400)
        if status == 413:
            return status, too_large(body_limit_mb(request))
        if status in (404, 405):
            return status, Message("There is nothing at this address.")
        return 422, Message("The request could not be read. Try again.")
    # An exception's own text can quote a table, so only its type and its place are logged.
    logger.error("Traceback:\n%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error).__name__)
    return 500, Message("Something went wrong. Your work is safe. Try again.")


def _invalid(error: ValidationError | RequestValidationError, *, is_labelled: bool) -> Message:
    fault = error.errors()[0]
    names = [part for part in fault["loc"] if isinstance(part, str) and part.isidentifier() and part != "str"]
    name, context = (names or ["body"])[-1][:60], fault.get("ctx", {})
    if is_labelled and name in FIELD_LABELS:
        name = language().say(FIELD_LABELS[name])
    bound = str(next(iter(context.values()), ""))
    match fault["type"]:
        case "missing":
            return Message("“%(name)s” is missing.", name=name)
        case "extra_forbidden":
            return Message("“%(name)s” cannot be given here.", name=name)
        case "greater_than_equal":
            return Message("“%(name)s” must be at least %(bound)s.", name=name, bound=bound)
        case "less_than_equal":
            return Message("“%(name)s” must be at most %(bound)s.", name=name, bound=bound)
        case "greater_than":
            return Message("“%(name)s” must be above %(bound)s.", name=name, bound=bound)
        case "less_than":
            return Message("“%(name)s” must be below %(bound)s.", name=name, bound=bound)
        case "string_too_long":
            return Message("“%(name)s” may have at most %(bound)s characters.", name=name, bound=bound)
        case "literal_error":
            return Message("“%(name)s” must be one of: %(choices)s.", name=name, choices=bound)
        case "union_tag_invalid" | "union_tag_not_found":
            return Message("That is not a known type of command.")
        case "int_parsing" | "int_from_float" | "int_type":
            return Message("“%(name)s” must be a whole number.", name=name)
        case "float_parsing" | "float_type" | "finite_number":
            return Message("“%(name)s” must be a number.", name=name)
    return Message("“%(name)s” is not valid.", name=name)


def sentence(request: Request, message: Message) -> str:
    # Pages speak of a sample's columns by their translated names.
    sample = language().sample(None if is_api(request) else request.scope.get("sample"))
    # A request can smuggle in half of a surrogate pair, which UTF-8 cannot carry back.
    return language().say(message, sample).encode(errors="replace").decode()


def answer(request: Request, status: int, message: Message) -> Response:
    text = sentence(request, message)
    if is_api(request) or request.scope["path"] == urls.to("/healthz"):
        return JSONResponse({"detail": text}, status)
    template = "core/error_message.html" if wants_fragments(request) else "core/error_page.html"
    return fragment(template, status, problem=text)
