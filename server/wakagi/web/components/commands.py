"""Runs a page's command. It asks before it replaces a tree that was made by hand."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from wakagi.session.apply import ChoiceNeeded, Replacement
from wakagi.session.commands import COMMANDS, Command
from wakagi.web.core.forms import CommandForm, revision_of
from wakagi.web.core.rendering import fragment
from wakagi.web.core.session_context import SessionContext


def replacement_for(context: SessionContext, regrow: bool | None) -> Replacement:
    """What becomes of the tree if new test rows rule it out, given the student's answer so far."""
    if regrow is None:
        return "ask" if context.permissions.grows else "confirm"
    return "regrow" if regrow and context.permissions.grows else "remove"


def choice_dialog(context: SessionContext, needed: ChoiceNeeded, fields: dict[str, Any]) -> Response:
    """The dialog that asks. Its buttons send these fields to the same address again, with the answer."""
    url = context.request.url
    address = f"{url.path}?{url.query}"
    return fragment(
        "components/new_test_rows.html", context=context, needed=needed, address=address, fields=fields
    )


def run_command(
    context: SessionContext,
    form: CommandForm,
    show: Callable[[Command], Response],
    prepare: Callable[[Command], Command] = lambda command: command,
) -> Response:
    """Runs the form's command, and replies with what `show` draws."""
    command = prepare(COMMANDS.validate_python(form.fields()))
    try:
        context.run(
            command, revision_of(context.request), replacement_for(context, form.regrow), log_idle=False
        )
    except ChoiceNeeded as needed:
        return choice_dialog(context, needed, {"command": command.model_dump_json()})
    return show(command)
