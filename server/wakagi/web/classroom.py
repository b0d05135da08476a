"""A teacher's hold on a room, and a student's way into one."""

from functools import cached_property

from starlette.requests import Request

from wakagi.cache import derived
from wakagi.lessons import lessons
from wakagi.lessons.facts import begin
from wakagi.messages import Busy, Forbidden, Message, Refusal, Stale, Unknown
from wakagi.session.rooms import (
    ConfigureRoom,
    Remove,
    Rename,
    RoomCommand,
    RoomSettings,
    RoomState,
    apply_to_room,
    tidy_code,
)
from wakagi.session.sealing import Exam, room_start
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.store.records import Room, Session
from wakagi.store.rooms import NO_ROOM, board_pulse
from wakagi.web.admission import admit
from wakagi.web.browser import client_address, cookie_of, is_api, language_of, secrets_of
from wakagi.web.services import services_of
from wakagi.web.views.words import Words
from wakagi.web.visit import Visit

# Wrong codes in a minute. A whole school may share one address.
PER_BROWSER, PER_ADDRESS = 10, 300


class Classroom:
    def __init__(self, request: Request, room_id: str) -> None:
        self.request = request
        self.services = services_of(request)
        start = self.services.sessions.find(room_id, secrets_of(request))
        if start is None or start.room is None or not start.is_room:
            raise Unknown(
                Message("There is no room at this link. It may be mistyped, or the room was deleted.")
            )
        if not start.owned:
            raise Forbidden(
                Message("Only the teacher can open this page. A private resume link carries that right.")
            )
        self.start = start
        self.room: Room = start.room
        self.words = Words(language_of(request), start.state.sample)
        self.path = start.path

    @cached_property
    def students(self) -> list[Session]:
        return self.services.rooms.students(self.room.id)

    @property
    def pulse(self) -> str:
        return board_pulse(self.start, self.students)

    @property
    def title(self) -> str:
        return self.words.title(self.start.title)

    def student(self, session_id: str) -> Session:
        for student in self.students:
            if student.id == session_id:
                return student
        raise Unknown(Message("That participant is not in this room."))

    def bench(self, state: State | None = None) -> Workbench:
        """As the projector may show it."""
        state = state or self.start.state
        table = self.services.blobs.table(state.table)
        return Workbench(state, table, self.services.limits, hides_gains=self.room.state.hides_gains)

    @cached_property
    def exam(self) -> Exam:
        sealed = self.room.state.sealed_table
        assert sealed is not None
        return derived.get(
            ("exam", self.start.state.digest, sealed),
            lambda: Exam.of(self.bench(), self.services.blobs.table(sealed)),
            lambda exam: 2 * exam.values.nbytes,
        )

    def run(self, command: RoomCommand) -> "Classroom":
        """Gives the room as it then is."""
        if isinstance(command, Rename):
            self.services.rooms.rename(self.student(command.session).id, command.name)
        elif isinstance(command, Remove):
            self.services.sessions.delete([self.student(command.session).id])
        else:
            state, scores = apply_to_room(self.room.state, command), None
            _check_lesson(self.start, state)
            if state.opened and not self.room.state.opened:
                scores = {each.id: (each.judged, self._sealed_score(each.judged)) for each in self.students}
            title = (
                state.settings.title
                if isinstance(command, ConfigureRoom) and "title" in command.settings
                else None
            )
            try:
                self.services.rooms.change(
                    self.room, state, renew=command.type == "renew_code", title=title, scores=scores
                )
            except Stale:
                return Classroom(self.request, self.room.id).run(command)
        return Classroom(self.request, self.room.id)

    def _sealed_score(self, state: State) -> float:
        return self.exam.mark(self.exam.predictions(self.bench(state).tree)).value

    def for_next_class(self, secret: str) -> str:
        blobs = [
            self.services.blobs.get(at) for at in (self.start.state.table, self.room.state.sealed_table) if at
        ]
        admit(self.request, blobs)
        state = self.room.state.for_next_class()
        return self.services.rooms.create(self.start, state, blobs, secret, is_key=is_api(self.request))


def _check_lesson(start: Session, state: RoomState) -> None:
    if start.lesson and (state.hides_gains or state.sealed_table):
        raise Refusal(Message("A lesson needs the gains and every row, so neither can be hidden."))


def open_room(visit: Visit, settings: RoomSettings, sealed_share: float, secret: str) -> str:
    if visit.session.room:
        raise Forbidden(Message("This tree is already in a room. Make a copy of it first."))
    if lesson := lessons().get(visit.session.lesson or ""):
        # Everyone begins at the first step, wherever the teacher has got to.
        bench = begin(lesson.start_for(0), visit.services.limits).bench
    else:
        bench = visit.bench
    start, sealed = room_start(bench, sealed_share)
    state = RoomState(settings=settings, sealed_table=sealed).checked()
    first = Session("", settings.title or visit.session.title, start.bench.state, lesson=visit.session.lesson)
    _check_lesson(first, state)
    state.check_leaves(first.state)
    admit(visit.request, start.blobs)
    return visit.services.rooms.create(first, state, start.blobs, secret, is_key=is_api(visit.request))


def room_for_code(request: Request, typed: str) -> Session:
    """The room's starting point. Wrong codes are counted, and too many stop right ones too."""
    services, cookie = services_of(request), cookie_of(request)
    limits = {f"codes from {client_address(request)}": PER_ADDRESS} | (
        {f"codes by {cookie}": PER_BROWSER} if cookie else {}
    )
    if services.rates.reached(limits):
        raise Busy(Message("Too many wrong codes. Wait a minute, then try again."))
    start = services.rooms.by_code(tidy_code(typed), secrets_of(request))
    if start is None:
        services.rates.add(dict.fromkeys(limits, 1))
        raise Unknown(NO_ROOM)
    return start
