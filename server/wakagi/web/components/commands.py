"""Runs a page's command. It asks before it replaces a tree that was made by hand."""

from collections.abc import Callable

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from wakagi.session.apply import ChoiceNeeded, Replacement
from wakagi.session.commands import Command
from wakagi.web.core.forms import REGROW, command_of, revision_of
from wakagi.web.core.rendering import fragment
from wakagi.web.core.session_context import SessionContext


def replacement_in(form: FormData, context: SessionContext) -> Replacement:
    """What the student has said should become of the tree, if new test rows rule it out."""
    if REGROW not in form:
        return "ask" if context.permissions.grows else "confirm"
    return "regrow" if form[REGROW] == "true" and context.permissions.grows else "remove"


def choice_dialog(context: SessionContext, form: FormData, needed: ChoiceNeeded) -> Response:
    """Its buttons send the same form again, with the answer."""
    url = context.request.url
    return fragment(
        context.request,
        "components/new_test_rows.html",
        reason=context.labels.say(needed.message),
        address=f"{url.path}?{url.query}",
        fields=dict(form),
        may_grow=context.permissions.grows,
    )


def run_command(
    request: Request,
    session_id: str,
    form: FormData,
    show: Callable[[SessionContext, Command], Response],
    prepare: Callable[[Command, SessionContext], Command] = lambda command, context: command,
) -> Response:
    context = SessionContext.own(request, session_id)
    command = prepare(command_of(form), context)
    try:
        context.run(command, revision_of(request), replacement_in(form, context), log_idle=False)
    except ChoiceNeeded as needed:
        return choice_dialog(context, form, needed)
    return show(context, command)
