"""The session that a request addresses, and the caller's permissions on it."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import Request

from wakagi.classroom.permissions import Permissions
from wakagi.errors import Conflict, Forbidden, NotFound, UserError
from wakagi.messages import Message, one_line
from wakagi.session.apply import Outcome, Replacement, apply, copy
from wakagi.session.commands import Command, Grow, Rename, Revert
from wakagi.session.growing import why_not_grown
from wakagi.session.history import CONTINUES, LogEntry, reverted
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.store.records import Change, Session
from wakagi.store.sessions import STALE
from wakagi.table.model import Column
from wakagi.web.core import urls
from wakagi.web.core.access.places import check_place
from wakagi.web.core.access.quotas import admit
from wakagi.web.core.identity import identify, is_api, secrets_of
from wakagi.web.core.labels import Labels
from wakagi.web.core.services import services_of


class SessionContext:
    def __init__(self, request: Request, session: Session) -> None:
        self.request = request
        self.services = services_of(request)
        self.session = session
        self._bench: Workbench | None = None
        request.scope["sample"] = session.state.sample
        self.owner = session.owned
        self.note: Message | None = None  # about the last command
        if session.room is None:
            self.permissions = Permissions() if self.owner else Permissions.of_onlooker()
        elif self.owner:
            self.permissions = Permissions.of_student(session.room.state, session.sheet)
        else:
            # The teacher's pages may be on the projector.
            self.permissions = Permissions.of_onlooker(
                sees_gains=is_api(request) or not session.room.state.hides_gains,
                must_label=session.room.state.settings.must_label,
            )

    @classmethod
    def create(
        cls,
        request: Request,
        outcome: Outcome,
        title: str,
        secret: str,
        *,
        shared: bool = False,
        lesson: str | None = None,
    ) -> "SessionContext":
        """Stores a new session. Only a sample may start shared."""
        admit(request, outcome.blobs)
        session = services_of(request).sessions.create(
            outcome, title, secret, is_key=is_api(request), shared=shared, lesson=lesson
        )
        context = cls(request, session)
        context._bench = outcome.bench
        return context

    @property
    def path(self) -> str:
        return urls.session(self.session)

    @property
    def version(self) -> str:
        return self.session.version

    @property
    def bench(self) -> Workbench:
        self._bench = self._bench or self._bench_of(self.session.state)
        return self._bench

    @property
    def labels(self) -> Labels:
        return Labels(self.session.state.sample)

    @property
    def title(self) -> str:
        return (
            self.labels.name_of(self.session)
            if self.owner
            else self.labels.title(self.session.title, self.session.state.target)
        )

    @property
    def columns(self) -> list[Column]:
        """The columns that this caller may see."""
        return [column for column in self.bench.table.columns if self.owner or not column.is_private]

    def _bench_of(self, state: State) -> Workbench:
        return self.services.bench(state, hides_gains=not self.permissions.sees_gains)

    def secret_for_copies(self) -> str:
        """The secret that will own a copy. On a shared computer it ends when the browser closes."""
        return identify(self.request, self.session if self.owner else None)

    def copy(self, secret: str) -> "SessionContext":
        self.permissions.require_copies()
        return SessionContext.create(self.request, copy(self.bench), self.session.title, secret)

    def reloaded(self) -> "SessionContext":
        return viewed(self.request, self.session.id)

    def check_revision(self, revision: int | None) -> None:
        if revision is not None and revision != self.session.revision:
            raise Conflict(STALE)

    def run(
        self, command: Command, revision: int | None, replacement: Replacement, *, log_idle: bool = True
    ) -> None:
        """Applies and stores a command. Raises `Pending`, with nothing stored, if it needs a job first."""
        if isinstance(command, Rename):
            self.check_revision(revision)
            self._rename(one_line(command.title))
            return
        command = self.permissions.permit(command)
        self.check_revision(revision)
        if isinstance(command, Revert):
            change = self._reversal(command)
        else:
            logged = CONTINUES if isinstance(command, Grow) and command.continues else command.type
            change = self._change(logged, apply(self.bench, command, replacement))
        if change.matters or log_idle:
            self._commit(change)
        elif isinstance(command, Grow):
            self.note = why_not_grown(self.bench, command)

    def _rename(self, title: str) -> None:
        if self.session.room:
            raise Forbidden(Message("This tree belongs to a room, so only the teacher can do that."))
        self.services.sessions.note(self.session.id, title=title)
        self.session = self.services.sessions.find(self.session.id, secrets_of(self.request)) or self.session

    def store(self, command: str, outcome: Outcome) -> None:
        self._commit(self._change(command, outcome))

    def _commit(self, change: Change) -> None:
        self.services.sessions.advance(change)
        self.session, self._bench, self.note = change.after, change.outcome.bench, change.outcome.note

    def _change(self, command: str, outcome: Outcome, undone: LogEntry | None = None) -> Change:
        self.permissions.check_budget(self.session.state, outcome.bench.state)
        return Change.of(self.session, command, outcome, undone)

    def _reversal(self, command: Revert) -> Change:
        session = self.session
        state, step = reverted(
            session.state,
            session.heads,
            command.type,
            lambda revision: self.services.sessions.steps(session.id, revision, revision)[0],
        )
        self.permissions.check_revert(session.state, state)
        return self._change(command.type, Outcome(self._bench_of(state)), step)

    def hand_in(self, reason: str) -> None:
        session = self.session
        if session.room is None:
            raise UserError(Message("Only a tree in a room can be handed in."))
        session.room.state.check_hand_in(session.state, reason)
        # The form has no field for a reason once the teacher stops asking for one.
        reason = one_line(reason) or session.reason
        self.services.sessions.note(session.id, handed_in=session.state.text, reason=reason)


def viewed(request: Request, session_id: str) -> SessionContext:
    """The session in the address, for anyone who may see it."""
    session = services_of(request).sessions.find(session_id, secrets_of(request))
    if session is None and services_of(request).settings.in_browser:
        raise NotFound(
            Message(
                "This tree is not in this browser. It was deleted, or made in another one. "
                "To pass a tree on, use Share, not the address bar."
            )
        )
    if session is None or session.is_room:
        raise NotFound(Message("There is no tree at this link. It may be mistyped, or the tree was deleted."))
    if session.room and not (session.owned or session.taught):
        raise Forbidden(
            Message(
                "This tree is in a room, and opens only to its owner and the teacher. If it is yours, "
                "this device has been signed out. Your work is kept: ask your teacher for your new link."
            )
        )
    if not (session.owned or session.shared or session.taught):
        raise Forbidden(Message("This tree is private. Ask its owner to share it."))
    context = SessionContext(request, session)
    check_place(request, context.permissions, session.id, context.path)
    return context


def owned(request: Request, session_id: str) -> SessionContext:
    context = viewed(request, session_id)
    if not context.owner:
        raise Forbidden(Message("You are viewing someone else’s tree. Make your own copy to change it."))
    return context


def owned_outright(request: Request, session_id: str) -> SessionContext:
    """The session in the address, for an owner who is not a student in a room."""
    context = owned(request, session_id)
    if context.session.room:
        raise Forbidden(Message("This tree belongs to a room, so only the teacher can do that."))
    return context


Viewed = Annotated[SessionContext, Depends(viewed)]
Owned = Annotated[SessionContext, Depends(owned)]
OwnedOutright = Annotated[SessionContext, Depends(owned_outright)]
