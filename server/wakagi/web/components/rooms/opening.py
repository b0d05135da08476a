"""Opening a room: to grow trees in, for a survey, or for homework."""

from collections.abc import Sequence
from datetime import datetime

from starlette.requests import Request

from wakagi.classroom.hidden_test_set import room_start
from wakagi.classroom.homework.dealing import Deck
from wakagi.classroom.rooms import TABS, RoomSettings, RoomState
from wakagi.classroom.survey import Survey
from wakagi.errors import Forbidden, UserError
from wakagi.lessons import lessons, story
from wakagi.lessons.facts import begin
from wakagi.messages import Message
from wakagi.session.apply import Blob
from wakagi.store.records import Session
from wakagi.web.core.access.quotas import admit
from wakagi.web.core.identity import is_api
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext


def store_room(request: Request, start: Session, state: RoomState, blobs: Sequence[Blob], secret: str) -> str:
    """Stores a new room, within the quotas, and returns its id. `secret` is the teacher's cookie or key."""
    admit(request, blobs)
    return services_of(request).rooms.create(start, state, blobs, secret, is_key=is_api(request))


def check_lesson(start: Session, state: RoomState) -> None:
    if start.lesson and (state.hides_gains or state.sealed_table):
        raise UserError(Message("A lesson needs the gains and every row, so neither can be hidden."))
    if start.lesson and state.settings.tabs != TABS:
        raise UserError(Message("A lesson needs every tab."))


def require_no_room(context: SessionContext) -> None:
    if context.session.room:
        raise Forbidden(Message("This tree is already in a room. Make a copy of it first."))


def open_room(
    context: SessionContext,
    settings: RoomSettings,
    sealed_share: float,
    secret: str,
    *,
    keep_splits: bool | None = None,
) -> str:
    """Opens a room. The teacher's splits are left out if gains are hidden, unless asked for."""
    if context.services.settings.in_browser:
        raise Forbidden(Message("A room needs a server, and this Wakagi runs in your browser."))
    if keep_splits is None:
        keep_splits = not (settings.hide_gains or sealed_share)
    require_no_room(context)
    if lesson := lessons().get(context.session.lesson or ""):
        # Everyone begins at the first step, wherever the teacher has got to.
        bench = begin(lesson.start_for(0), context.services.limits).bench
    elif context.session.lesson == story.NAME:
        bench = story.beginning(context.services.limits).bench
    else:
        bench = context.bench
    if settings.must_label:
        bench = bench.but(bench.state.but(labels={}))
    start, sealed = room_start(bench, sealed_share, keep_splits=keep_splits)
    state = RoomState(settings=settings, sealed_table=sealed).checked()
    first = Session(
        "", settings.title or context.session.title, start.bench.state, lesson=context.session.lesson
    )
    check_lesson(first, state)
    state.check_leaves(first.state)
    return store_room(context.request, first, state, start.blobs, secret)


def open_survey(request: Request, survey: Survey, settings: RoomSettings, secret: str) -> str:
    """Opens a room whose table has the survey's columns, and no rows yet."""
    survey = survey.but(stage="open").checked()
    start = survey.start([], services_of(request).limits)
    first, state = Session("", settings.title, start.bench.state), RoomState(settings=settings, survey=survey)
    return store_room(request, first, state, start.blobs, secret)


def open_homework(
    request: Request, deck: Deck, due: datetime | None, settings: RoomSettings, secret: str
) -> str:
    """Opens a room whose table is the deck."""
    state = RoomState(settings=settings, homework=deck.homework.but(due=due))
    first = Session("", settings.title, deck.start.bench.state)
    return store_room(request, first, state, deck.start.blobs, secret)
