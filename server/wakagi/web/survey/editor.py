"""The page on which a survey's questions are written, and changed after it has opened."""

from typing import Any

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.rooms import RoomSettings
from wakagi.classroom.survey import MOST_QUESTIONS, BadQuestions
from wakagi.classroom.survey_commands import ONLY_WORDING, ChangeQuestions
from wakagi.web.components.rooms.context import RoomContext, Taught
from wakagi.web.components.rooms.opening import open_survey
from wakagi.web.components.rooms.survey import survey_of
from wakagi.web.core import urls
from wakagi.web.core.identity import identify, keep_cookie, redirect
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, page
from wakagi.web.survey.drafts import Draft
from wakagi.web.survey.examples import EXAMPLES
from wakagi.web.survey.forms import LongForm


def _arguments(draft: Draft, classroom: RoomContext | None) -> dict[str, Any]:
    board = classroom and classroom.path + "/survey"
    return {
        "draft": draft,
        "most": MOST_QUESTIONS,
        "board": board,
        "address": f"{board}/questions" if board else urls.to("/survey"),
        "is_answered": bool(classroom and classroom.services.surveys.answers(classroom.room.id).count),
    }


def _redrawn(draft: Draft, classroom: RoomContext | None = None) -> Response:
    return fragment("survey/edited.html", 422 if draft.faults else 200, **_arguments(draft, classroom))


def new_draft(request: Request, example: str = next(iter(EXAMPLES))) -> Response:
    draft = Draft.of_example(EXAMPLES[example], Labels()) if example in EXAMPLES else Draft()
    return page(request, "survey/editor.html", examples=EXAMPLES, example=example, **_arguments(draft, None))


def edit_or_open(request: Request, form: LongForm) -> Response:
    draft = Draft.of_form(form)
    if (action := form.get("action")) != "open":
        draft.edit(str(action))
    elif survey := draft.survey(Labels()):
        try:
            room_id = open_survey(request, survey, RoomSettings(title=draft.title), identify(request))
        except BadQuestions as refusal:
            draft.faults = refusal.faults
        else:
            return keep_cookie(request, redirect(request, urls.room(room_id) + "/survey"))
    return _redrawn(draft)


def room_draft(classroom: Taught) -> Response:
    survey = survey_of(classroom.room)
    survey.require_unstarted()
    arguments = _arguments(Draft.of_survey(survey), classroom)
    return page(classroom.request, "survey/editor.html", only_wording=ONLY_WORDING, **arguments)


async def edit_or_save(classroom: Taught, form: LongForm) -> Response:
    draft = Draft.of_form(form)
    if (action := form.get("action")) != "open":
        draft.edit(str(action))
    elif survey := draft.survey(Labels()):
        try:
            await classroom.run(
                ChangeQuestions(type="change_questions", questions=survey.questions, target=survey.target)
            )
        except BadQuestions as refusal:
            draft.faults = refusal.faults
        else:
            return redirect(classroom.request, classroom.path + "/survey")
    return await run_in_threadpool(_redrawn, draft, classroom)
