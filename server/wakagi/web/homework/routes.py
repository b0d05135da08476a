"""Setting, answering and marking homework."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.room_commands import ROOM_COMMANDS
from wakagi.web.components.rooms.context import Taught
from wakagi.web.components.rooms.homework import OVERDUE, answer, exercise_of, homework_of
from wakagi.web.components.screen import show, show_board
from wakagi.web.core.forms import Posted
from wakagi.web.core.session_context import OwnedOutright, SessionContext, Viewed, owned
from wakagi.web.homework.answers import PostedAnswer, TypedAnswer, UnreadableAnswer, news_of, try_of
from wakagi.web.homework.marks import marks_stage
from wakagi.web.homework.setting import PostedDraft, preview_or_open, setting_page
from wakagi.web.homework.sheet import ExerciseQuery, sheet_stage

router = APIRouter()


def _sheet(
    context: SessionContext,
    exercise: Exercise,
    query: ExerciseQuery,
    typed: TypedAnswer | None = None,
    refusal: UnreadableAnswer | None = None,
) -> Response:
    student, homework = context.session, homework_of(context.session.room)
    shows_names = student.room and student.room.state.settings.show_names
    stage = sheet_stage(
        "homework/student.html",
        exercise,
        query,
        refusal,
        takes_answers=context.owner and not homework.is_overdue,
        shows_solutions=not context.owner,
        context=context,
        homework=homework,
        overdue=OVERDUE,
        name=student.name if shows_names else context.labels.animal(student),
    )
    news = news_of(exercise, typed, refusal) if typed else None
    response = show(context, "homework", stage, query.link(), news=news)
    response.status_code = 422 if refusal else 200
    return response


@router.get("/s/{session_id}/homework")
def look(context: Viewed, query: Annotated[ExerciseQuery, Query()]) -> Response:
    return _sheet(context, exercise_of(context.services, context.session), query)


# A whole class may call this at once, so it reads its own session and query, which is quicker.
@router.post("/s/{session_id}/homework")
def send_answer(request: Request, session_id: str, typed: PostedAnswer) -> Response:
    context, query = owned(request, session_id), ExerciseQuery.model_validate(dict(request.query_params))
    try:
        return _sheet(*answer(context, typed.question, lambda it: try_of(it, typed)), query, typed)
    except UnreadableAnswer as refusal:
        return _sheet(context, exercise_of(context.services, context.session), query, typed, refusal)


@router.get("/homework")
def set_on_sample(request: Request) -> Response:
    return setting_page(request, None)


@router.post("/homework")
def open_on_sample(request: Request, draft: PostedDraft) -> Response:
    return preview_or_open(request, None, draft)


@router.get("/s/{session_id}/set-homework")
def set_on_tree(context: OwnedOutright) -> Response:
    return setting_page(context.request, context)


@router.post("/s/{session_id}/set-homework")
def open_on_tree(context: OwnedOutright, draft: PostedDraft) -> Response:
    return preview_or_open(context.request, context, draft)


@router.get("/r/{room_id}/homework")
def marks(classroom: Taught) -> Response:
    return show_board(classroom, "", marks_stage(classroom))


@router.post("/r/{room_id}/homework")
async def act(classroom: Taught, form: Posted) -> Response:
    changed = await classroom.run(ROOM_COMMANDS.validate_python(form.fields()))
    return await run_in_threadpool(marks, changed)
