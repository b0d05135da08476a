"""How a page sends a command."""

from typing import Annotated, Any

from fastapi import Form
from pydantic import BaseModel, Json
from starlette.requests import Request

from wakagi.errors import UserError
from wakagi.i18n import language
from wakagi.messages import Message
from wakagi.table.kinds.numbers import parse_number

_NUMBERS = {
    "threshold",
    "costs",
    "max_depth",
    "min_rows_split",
    "min_rows_leaf",
    "min_gain",
    "max_leaves",
    "test_share",
}


class CommandForm(BaseModel, extra="allow"):
    """A command as JSON. Another field, such as `split.threshold`, fills in the part that it names."""

    command: Json[dict[str, Any]]
    regrow: bool | None = None  # the answer, if the page had to ask about new test rows

    def fields(self) -> dict[str, Any]:
        fields = dict(self.command)
        for name, text in (self.model_extra or {}).items():
            # A class's name, as in `settings.costs.St. Ives`, may have full stops of its own.
            keys = name.split(".", 2)
            key = "costs" if keys[:-1] == ["settings", "costs"] else keys[-1]
            fields = _filled(fields, keys, _typed_number(key, str(text)) if key in _NUMBERS else text)
        return fields


Posted = Annotated[CommandForm, Form()]


def _filled(fields: object, keys: list[str], value: object) -> dict[str, Any]:
    known = fields if isinstance(fields, dict) else {}
    first, *rest = keys
    return known | {first: _filled(known.get(first), rest, value) if rest else value}


def _typed_number(name: str, text: str) -> float | None:
    # The others come from number fields, which send a decimal point in every language.
    number = language().typed_number(text) if name == "threshold" else parse_number(text)
    if number is None and (name != "max_leaves" or text.strip()):
        raise UserError(Message("“%(text)s” is not a number.", text=text[:40]))
    return number


def revision_of(request: Request) -> int | None:
    """The revision that the page was showing."""
    revision = request.headers.get("wakagi-revision", "")
    return int(revision) if revision.isdecimal() and len(revision) < 10 else None
