"""One request's hold on one session: what the caller may see and do."""

from functools import cached_property

from starlette.requests import Request

from wakagi.messages import Forbidden, Message, Refusal, Stale, Unknown
from wakagi.session.apply import Outcome, apply, copy
from wakagi.session.commands import Command, Grow, Revert
from wakagi.session.history import CONTINUES, Step, heads_after, patched
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.store.sessions import STALE, Session, pulse
from wakagi.table.model import Column
from wakagi.web.browser import is_api, language_of, secret_of
from wakagi.web.services import services_of
from wakagi.web.views.words import Words


class Visit:
    def __init__(self, request: Request, session: Session) -> None:
        self.request = request
        self.services = services_of(request)
        self.session = session
        self._bench: Workbench | None = None
        request.scope["sample"] = session.state.sample

    @classmethod
    def open(cls, request: Request, session_id: str) -> "Visit":
        session = (
            services_of(request).sessions.find(session_id, secret_of(request))
            if session_id.isalnum()
            else None
        )
        if session is None:
            raise Unknown(
                Message("There is no tree at this link. It may be mistyped, or the tree was deleted.")
            )
        if not (session.owned or session.shared):
            raise Forbidden(Message("The owner of this tree has stopped sharing it."))
        return cls(request, session)

    @classmethod
    def own(cls, request: Request, session_id: str) -> "Visit":
        visit = cls.open(request, session_id)
        if not visit.owner:
            raise Forbidden(Message("You are viewing someone else’s tree. Make your own copy to change it."))
        return visit

    @classmethod
    def create(cls, request: Request, outcome: Outcome, title: str, secret: str) -> "Visit":
        session = services_of(request).sessions.create(outcome, title, secret, is_key=is_api(request))
        visit = cls(request, session)
        visit._bench = outcome.bench
        return visit

    @property
    def owner(self) -> bool:
        return self.session.owned

    @property
    def path(self) -> str:
        return f"/s/{self.session.id}"

    @property
    def pulse(self) -> str:
        return pulse(self.session.revision, self.session.epoch)

    @property
    def bench(self) -> Workbench:
        self._bench = self._bench or self._bench_of(self.session.state)
        return self._bench

    @cached_property
    def words(self) -> Words:
        return Words(language_of(self.request), self.session.state.sample)

    @property
    def title(self) -> str:
        return self.words.title(self.session.title)

    @property
    def columns(self) -> list[Column]:
        """Those that this caller may see."""
        return [column for column in self.bench.table.columns if column.use or self.owner]

    def _bench_of(self, state: State) -> Workbench:
        return Workbench(state, self.services.blobs.table(state.table), self.services.limits)

    def copy(self, secret: str) -> "Visit":
        return Visit.create(self.request, copy(self.bench), self.session.title, secret)

    def check_revision(self, revision: int | None) -> None:
        if revision is not None and revision != self.session.revision:
            raise Stale(STALE)

    def run(self, command: Command, revision: int | None, *, log_idle: bool = True) -> bool:
        """Applies and stores a command, and says whether it changed anything."""
        self.check_revision(revision)
        if isinstance(command, Revert):
            outcome, reverted = self._revert(command)
            self.store(command.type, outcome, reverted)
            return True
        outcome = apply(self.bench, command)
        changed = outcome.bench.state.digest != self.session.state.digest
        if changed or log_idle:
            self.store(
                CONTINUES if isinstance(command, Grow) and command.continues else command.type, outcome
            )
        return changed

    def store(self, command: str, outcome: Outcome, reverted: Step | None = None) -> None:
        heads = heads_after(command, self.session.revision + 1, reverted)
        self.session = self.services.sessions.advance(self.session, command, outcome, heads)
        self._bench = outcome.bench

    def _revert(self, command: Revert) -> tuple[Outcome, Step]:
        session = self.session
        revision = session.heads.undo if command.type == "undo" else session.heads.redo
        if revision is None:
            undoing = command.type == "undo"
            raise Refusal(
                Message("There is nothing to undo.") if undoing else Message("There is nothing to redo.")
            )
        step = self.services.sessions.step(session.id, revision)
        state = patched(session.state, step.patch)
        while step.command == CONTINUES and step.heads_before.undo is not None:
            step = self.services.sessions.step(session.id, step.heads_before.undo)
            state = patched(state, step.patch)
        return Outcome(self._bench_of(state)), step
