"""One request's hold on one session: what the caller may see and do."""

from functools import cached_property

from starlette.requests import Request

from wakagi.messages import Forbidden, Message, Refusal, Stale, Unknown
from wakagi.session.apply import Outcome, apply, copy
from wakagi.session.commands import Command, Grow, Revert
from wakagi.session.history import CONTINUES, Step, heads_after, patched
from wakagi.session.rooms import Allowance
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.store.records import Session
from wakagi.store.sessions import STALE
from wakagi.table.model import Column
from wakagi.web.admission import admit
from wakagi.web.browser import is_api, language_of, secrets_of
from wakagi.web.services import services_of
from wakagi.web.views.words import Words


class Visit:
    def __init__(self, request: Request, session: Session) -> None:
        self.request = request
        self.services = services_of(request)
        self.session = session
        self._bench: Workbench | None = None
        request.scope["sample"] = session.state.sample
        self.owner = session.owned
        if session.room is None:
            self.allowed = Allowance() if self.owner else Allowance.of_onlooker()
        elif self.owner:
            self.allowed = Allowance.of_student(session.room.state)
        else:
            # The teacher's pages may be on the projector.
            self.allowed = Allowance.of_onlooker(
                sees_gains=is_api(request) or not session.room.state.hides_gains
            )

    @classmethod
    def open(cls, request: Request, session_id: str) -> "Visit":
        session = services_of(request).sessions.find(session_id, secrets_of(request))
        if session is None or session.is_room:
            raise Unknown(
                Message("There is no tree at this link. It may be mistyped, or the tree was deleted.")
            )
        if session.room and not (session.owned or session.taught):
            raise Forbidden(Message("This tree is in a room, and opens only to its owner and the teacher."))
        if not (session.owned or session.shared or session.taught):
            raise Forbidden(Message("The owner of this tree has stopped sharing it."))
        return cls(request, session)

    @classmethod
    def own(cls, request: Request, session_id: str) -> "Visit":
        return cls.open(request, session_id).as_owner()

    def as_owner(self) -> "Visit":
        if not self.owner:
            raise Forbidden(Message("You are viewing someone else’s tree. Make your own copy to change it."))
        return self

    @classmethod
    def own_outright(cls, request: Request, session_id: str) -> "Visit":
        """For what a room's student may not decide."""
        visit = cls.own(request, session_id)
        if visit.session.room:
            raise Forbidden(Message("This tree belongs to a room, so that is for the teacher to decide."))
        return visit

    @classmethod
    def create(
        cls, request: Request, outcome: Outcome, title: str, secret: str, lesson: str | None = None
    ) -> "Visit":
        admit(request, outcome.blobs)
        session = services_of(request).sessions.create(
            outcome, title, secret, is_key=is_api(request), lesson=lesson
        )
        visit = cls(request, session)
        visit._bench = outcome.bench
        return visit

    @property
    def path(self) -> str:
        return self.session.path

    @property
    def pulse(self) -> str:
        return self.session.pulse

    @property
    def bench(self) -> Workbench:
        self._bench = self._bench or self._bench_of(self.session.state)
        return self._bench

    @cached_property
    def words(self) -> Words:
        return Words(language_of(self.request), self.session.state.sample)

    @property
    def title(self) -> str:
        return self.words.name_of(self.session) if self.owner else self.words.title(self.session.title)

    @property
    def columns(self) -> list[Column]:
        """Those that this caller may see."""
        return [column for column in self.bench.table.columns if column.use or self.owner]

    def _bench_of(self, state: State) -> Workbench:
        table = self.services.blobs.table(state.table)
        return Workbench(state, table, self.services.limits, hides_gains=not self.allowed.sees_gains)

    def copy(self, secret: str) -> "Visit":
        self.allowed.require_gains()
        return Visit.create(self.request, copy(self.bench), self.session.title, secret)

    def check_revision(self, revision: int | None) -> None:
        if revision is not None and revision != self.session.revision:
            raise Stale(STALE)

    def run(self, command: Command, revision: int | None, *, log_idle: bool = True) -> bool:
        """Applies and stores a command, and says whether it changed anything."""
        command = self.allowed.permit(command)
        self.check_revision(revision)
        if isinstance(command, Revert):
            self.store(command.type, *self._revert(command))
            return True
        outcome = apply(self.bench, command)
        changed = outcome.bench.state.digest != self.session.state.digest
        if changed or log_idle:
            self.store(
                CONTINUES if isinstance(command, Grow) and command.continues else command.type, outcome
            )
        return changed

    def store(self, command: str, outcome: Outcome, reverted: Step | None = None) -> None:
        self.allowed.check_budget(self.session.state, outcome.bench.state)
        heads = heads_after(command, self.session.revision + 1, reverted)
        self.session = self.services.sessions.advance(self.session, command, outcome, heads)
        self._bench = outcome.bench

    def _revert(self, command: Revert) -> tuple[Outcome, Step]:
        state, heads, undoing = self.session.state, self.session.heads, command.type == "undo"
        revision = heads.undo if undoing else heads.redo
        if revision is None:
            raise Refusal(
                Message("There is nothing to undo.") if undoing else Message("There is nothing to redo.")
            )
        while revision is not None:
            (step,) = self.services.sessions.steps(self.session.id, revision, revision)
            state = patched(state, step.patch)
            revision = step.heads_before.undo if step.command == CONTINUES else None
        return Outcome(self._bench_of(state)), step

    def hand_in(self, reason: str) -> None:
        room = self.session.room
        self.allowed.require_unpaused()
        if room is None:
            raise Refusal(Message("Only a tree in a room can be handed in."))
        if room.state.opened:
            raise Forbidden(Message("The test set has been opened, so nothing more can be handed in."))
        if room.state.settings.ask_reason and not reason.strip():
            raise Refusal(Message("Write a sentence on why you chose this tree."))
        reason = "".join(filter(str.isprintable, " ".join(reason.split())))
        self.services.sessions.note(self.session.id, handed_in=self.session.state.text, reason=reason)
