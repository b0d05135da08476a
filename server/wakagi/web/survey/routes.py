"""The class survey's pages: the editor, the student's form and the teacher's board."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.room_commands import ROOM_COMMANDS
from wakagi.classroom.survey import FEWEST_ANSWERS, TOO_FEW, BadQuestions
from wakagi.classroom.survey_commands import MendRow
from wakagi.errors import Conflict, UserError
from wakagi.messages import Message
from wakagi.store.surveys import CHANGED
from wakagi.web.components.rooms.context import RoomContext, Taught
from wakagi.web.components.rooms.survey import answer, survey_of
from wakagi.web.components.screen import show, show_board
from wakagi.web.core.forms import Posted
from wakagi.web.core.identity import redirect
from wakagi.web.core.rendering import fragment, markup
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Owned, SessionContext, owned
from wakagi.web.survey import editor
from wakagi.web.survey.forms import AnswerForm, LongForm

router = APIRouter(route_class=JobRoute)

router.get("/survey")(editor.new_draft)
router.post("/survey")(editor.edit_or_open)
router.get("/r/{room_id}/survey/questions")(editor.room_draft)
router.post("/r/{room_id}/survey/questions")(editor.edit_or_save)


def _student_page(context: SessionContext, form: AnswerForm, skipped: list[int] | None = None) -> Response:
    if form.survey.stage == "started":
        return redirect(context.request, context.path)
    stage = markup("survey/student.html", context=context, form=form, skipped=skipped or [])
    response = show(context, "survey", stage)
    response.status_code = 422 if form.faults else 200
    return response


@router.get("/s/{session_id}/survey")
def questions(context: Owned) -> Response:
    return _student_page(context, AnswerForm(survey_of(context.session.room)))


@router.post("/s/{session_id}/survey")
def send_answers(request: Request, session_id: str, sent: LongForm) -> Response:
    # A whole class sends at once, and the dependency `Owned` would take a second turn on a thread.
    context = owned(request, session_id)
    form = AnswerForm.sent(survey_of(context.session.room), sent)
    if sent.get("edition", "0") != str(form.survey.edition):
        raise Conflict(CHANGED)
    if form.is_empty:
        raise UserError(Message("Answer at least one question before you send."))
    try:
        form.survey.row(form.answers)
    except BadQuestions as refusal:
        return _student_page(context, replace(form, faults=refusal.faults))
    # Answers can be sent only once, so a slip of the thumb must not send half of them.
    if not set(map(str, form.skipped)).issubset(sent.getlist("skipped")):
        return _student_page(context, form, form.skipped)
    answer(context, form.answers)
    return _student_page(context, AnswerForm(form.survey))


@router.get("/r/{room_id}/survey")
def board(classroom: Taught) -> Response:
    request, survey = classroom.request, survey_of(classroom.room)
    if survey.stage == "started":
        return redirect(request, classroom.path)
    # Read first, so that the page never claims a version that is later than its count.
    students, answers = classroom.students, classroom.services.surveys.answers(classroom.room.id)
    stage = markup(
        f"survey/{survey.stage}.html",
        classroom=classroom,
        survey=survey,
        joined=len(students),
        answers=answers,
        fewest=FEWEST_ANSWERS,
        too_few=TOO_FEW,
    )
    return show_board(classroom, "", stage)


@router.post("/r/{room_id}/survey")
async def act(classroom: Taught, form: Posted) -> Response:
    changed = await classroom.run(ROOM_COMMANDS.validate_python(form.fields()))
    if not classroom.room.state.activity:
        # The page that asked is the trees' board, at another address.
        return redirect(classroom.request, classroom.path + "/survey")
    return await run_in_threadpool(board, changed)


def _row_dialog(classroom: RoomContext, row: str, form: AnswerForm) -> Response:
    return fragment("survey/row.html", 422 if form.faults else 200, classroom=classroom, row=row, form=form)


@router.get("/r/{room_id}/survey/row")
def row_dialog(classroom: Taught, row: str = "") -> Response:
    survey, answers = survey_of(classroom.room), classroom.services.surveys.answers(classroom.room.id)
    survey.require_closed()
    return _row_dialog(classroom, row, AnswerForm.of_row(survey, answers.row(row)))


@router.post("/r/{room_id}/survey/row")
async def mend_row(classroom: Taught, sent: LongForm, row: str = "") -> Response:
    form = AnswerForm.sent(survey_of(classroom.room), sent)
    try:
        await classroom.run(MendRow(type="mend_row", row=row, answers=form.answers))
    except BadQuestions as refusal:
        return _row_dialog(classroom, row, replace(form, faults=refusal.faults))
    return redirect(classroom.request, classroom.path + "/survey")
