"""How a page sends a command."""

import json
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends
from starlette.datastructures import FormData
from starlette.requests import Request

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.commands import COMMANDS, Command
from wakagi.table.kinds.numbers import parse_number

_UNREADABLE = Message("The request could not be read. Try again.")
_MOST_FIELDS = 1000
# The field that says whether to regrow a tree that new test rows rule out. It is no part of the command.
REGROW = "regrow"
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
    """Pages send no files here. Starlette's own reader is slower."""
    try:
        pairs = parse_qsl(
            (await request.body()).decode(), keep_blank_values=True, max_num_fields=_MOST_FIELDS
        )
    except ValueError:
        raise UserError(_UNREADABLE) from None
    return FormData([*pairs])


Posted = Annotated[FormData, Depends(form_of)]


def typed_number(text: str) -> float:
    number = parse_number(text)
    if number is None:
        raise UserError(Message("“%(text)s” is not a number.", text=text[:40]))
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
            if name not in ("command", REGROW):
                read = _READERS.get(key, str)
                (fields.setdefault(group, {}) if group else fields)[key] = read(str(value))
    except (ValueError, TypeError, AttributeError):
        raise UserError(_UNREADABLE) from None
    return fields


def revision_of(request: Request) -> int | None:
    """The revision that the page was showing."""
    revision = request.headers.get("wakagi-revision", "")
    return int(revision) if revision.isdecimal() and len(revision) < 10 else None
