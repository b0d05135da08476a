"""Starting the story, moving through it, and leaving it for the workbench."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field

from wakagi.classroom.lesson_record import LessonRecord
from wakagi.classroom.rooms import RoomSettings
from wakagi.errors import UserError
from wakagi.lessons.story import IN_WORKBENCH, NAME, READING, STEPS, TITLE, Story, beginning
from wakagi.messages import Message
from wakagi.session.apply import Outcome
from wakagi.store.records import Session
from wakagi.web.components.rooms.opening import open_room
from wakagi.web.components.tutor import keep_progress
from wakagi.web.core import urls
from wakagi.web.core.identity import (
    identify,
    keep_cookie,
    redirect,
    secrets_of,
    shorten_stay,
    wants_fragments,
)
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, markup, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import Owned, SessionContext
from wakagi.web.story.questions import asks, first_answer
from wakagi.web.story.views import SEQUENCE, StoryQuery, story_stage

router = APIRouter(route_class=JobRoute)


class Move(BaseModel, allow_inf_nan=False):
    """What one of the story's controls asks for."""

    step: int | None = Field(None, ge=0, le=STEPS)  # the one after the last is the workbench
    skip: bool = False
    first: float | None = None
    second: float | None = None
    questions: int | None = Field(None, ge=2, le=100)
    answer: int | None = Field(None, ge=0, le=1)  # which stays on the screen, within a step


Moved = Annotated[Move, Form()]


@router.get("/story")
def start_or_continue(request: Request) -> Response:
    """Nothing is stored for a visitor who only looks at the first step."""
    if session := _unfinished(request):
        return redirect(request, _address(session))
    stage = story_stage(Story(beginning(services_of(request).limits).bench), 0, StoryQuery())
    return page(request, "story/page.html", context=None, address=urls.to("/story"), stage=stage)


@router.post("/story")
def begin(request: Request, move: Moved) -> Response:
    if session := _unfinished(request):
        context = SessionContext(request, session)
    else:
        outcome, title = beginning(services_of(request).limits), Labels().say(TITLE)
        context = SessionContext.create(request, outcome, title, identify(request), shared=True, lesson=NAME)
    return keep_cookie(request, act(context, move))


@router.post("/story/room")
def open_as_room(request: Request) -> Response:
    state = beginning(services_of(request).limits).bench.state
    context = SessionContext(request, Session("", Labels().say(TITLE), state, lesson=NAME))
    room_id = open_room(context, RoomSettings(may_edit=True), 0, identify(request))
    return keep_cookie(request, redirect(request, urls.room(room_id)))


@router.get("/s/{session_id}/story")
def look(context: Owned, query: Annotated[StoryQuery, Query()]) -> Response:
    session = context.session
    if session.room and query.answer is not None and not context.permissions.paused:
        step = min(session.lesson_step, STEPS - 1)
        if answer := first_answer(_story_of(context), step, query):
            record = LessonRecord.read(session.lesson_record).answered(step, answer).done(step)
            keep_progress(context, session.lesson_step, session.lesson_phase, record)
    return _show(context, query)


@router.post("/s/{session_id}/story")
def act(context: Owned, move: Moved) -> Response:
    context.permissions.require_unpaused()
    session, story = context.session, _story_of(context)
    step = session.lesson_step if move.step is None else move.step
    if (chosen := _chosen(context, story, move)) is not story:
        _keep(context, chosen)
    elif story.bench.state.splits == session.state.splits and story.start.state.table == session.state.table:
        # A line that the reader has passed is theirs, moved or not. A room's limit must not block the way.
        passed = SEQUENCE[min(step, STEPS - 1)].questions
        with suppress(UserError):
            _keep(context, replace(story, questions=max(story.questions, passed)))
    phase = IN_WORKBENCH if move.skip or step == STEPS else READING
    keep_progress(context, step, phase, _moved(session, step))
    if phase == IN_WORKBENCH:
        return redirect(context.request, context.path)
    if not wants_fragments(context.request):
        return redirect(context.request, _address(session))
    query = StoryQuery(answer=move.answer if move.step is None else None)
    return _show(context.reloaded(), query, announce=move.step is not None)


def _moved(session: Session, to: int) -> LessonRecord:
    """A step is done once it has been read, or answered if it asks. One that is jumped over is skipped."""
    record, at = LessonRecord.read(session.lesson_record), session.lesson_step
    for step in range(at, to):
        record = record.done(step) if step == at and not asks(step) else record.left(step)
    return record


def _chosen(context: SessionContext, story: Story, move: Move) -> Story:
    if move.first is not None:
        return story.with_first(move.first)
    if move.second is not None:
        return story.with_second(move.second)
    if move.questions is not None:
        if move.questions > 2:
            context.permissions.require_growth()
        return replace(story, questions=move.questions)
    return story


def _keep(context: SessionContext, story: Story) -> None:
    if story.bench.state.splits != context.session.state.splits:
        context.store("lesson", Outcome(story.bench, beginning(context.services.limits).blobs))


def _unfinished(request: Request) -> Session | None:
    owned = services_of(request).sessions.owned_by(secrets_of(request))
    stories = (each for each in owned if each.lesson == NAME and not each.is_room)
    return next((each for each in stories if each.lesson_step < STEPS), None)


def _address(session: Session) -> str:
    return urls.session(session) + "/story"


def _story_of(context: SessionContext) -> Story:
    if context.session.lesson != NAME:
        raise UserError(Message("This tree is not part of a lesson."))
    return Story.of(context.session.state, context.services.limits)


def _show(context: SessionContext, query: StoryQuery, *, announce: bool = False) -> Response:
    request, session = context.request, context.session
    step, address = min(session.lesson_step, STEPS - 1), _address(session)
    stage = story_stage(_story_of(context), step, query)
    if context.permissions.paused:
        stage = markup("components/screen/paused.html")
    shown = {"context": context, "address": address, "stage": stage}
    if not wants_fragments(request):
        return shorten_stay(request, session, page(request, "story/page.html", 200, **shown))
    news = Labels().say(SEQUENCE[step].title) if announce else None
    response = fragment("story/update.html", 200, news=news, **shown)
    response.headers["HX-Replace-Url"] = address + query.link().rstrip("?")
    return response
