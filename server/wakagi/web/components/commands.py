"""Runs a page's command. It asks before it replaces a tree that was made by hand."""

from collections.abc import Callable

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from wakagi.session.apply import ChoiceNeeded, Replacement
from wakagi.session.commands import Command
from wakagi.web.core.forms import REGROW, command_of, revision_of
from wakagi.web.core.rendering import fragment
from wakagi.web.core.session_context import Visit


def replacement_in(form: FormData, visit: Visit) -> Replacement:
    """What the student has said should become of the tree, if new test rows rule it out."""
    if REGROW not in form:
        return "ask" if visit.allowed.grows else "confirm"
    return "regrow" if form[REGROW] == "true" and visit.allowed.grows else "remove"


def choice_dialog(visit: Visit, form: FormData, needed: ChoiceNeeded) -> Response:
    """Its buttons send the same form again, with the answer."""
    url = visit.request.url
    return fragment(
        visit.request,
        "components/new_test_rows.html",
        reason=visit.words.say(needed.message),
        address=f"{url.path}?{url.query}",
        fields=dict(form),
        may_grow=visit.allowed.grows,
    )


def run_command(
    request: Request,
    session_id: str,
    form: FormData,
    show: Callable[[Visit, Command], Response],
    prepare: Callable[[Command, Visit], Command] = lambda command, visit: command,
) -> Response:
    visit = Visit.own(request, session_id)
    command = prepare(command_of(form), visit)
    try:
        visit.run(command, revision_of(request), replacement_in(form, visit), log_idle=False)
    except ChoiceNeeded as needed:
        return choice_dialog(visit, form, needed)
    return show(visit, command)
