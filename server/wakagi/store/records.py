"""The records that the store reads and writes: sessions, rooms and changes."""

import time
from dataclasses import dataclass, field, replace
from functools import lru_cache

from wakagi import cache
from wakagi.classroom.homework.records import Sheet
from wakagi.classroom.rooms import RoomState
from wakagi.session.apply import Outcome
from wakagi.session.history import Heads, LogEntry, heads_after
from wakagi.session.state import State


@dataclass(frozen=True, slots=True)
class Room:
    id: str
    code: str
    code_expires: int
    revision: int
    state: RoomState


@dataclass(slots=True)
class Session:
    id: str
    title: str
    state: State
    revision: int = 0
    heads: Heads = field(default_factory=Heads)
    shared: bool = True
    access_revision: int = 0
    metadata_revision: int = 0
    updated: int = 0
    lesson: str | None = None
    lesson_step: int = 0
    lesson_phase: int = 0
    # These two are about the secrets that it was looked up with.
    owned: bool = True
    taught: bool = False
    room: Room | None = None
    name: str | None = None
    seat: int = 0
    reason: str = ""
    handed_in: State | None = None
    scored: State | None = None
    sealed_score: float | None = None
    answered: bool = False  # the room's survey
    lesson_record: str = ""
    sheet: Sheet | None = None  # of the room's homework

    @property
    def is_room(self) -> bool:
        return self.room is not None and self.room.id == self.id

    @property
    def on_shared_computer(self) -> bool:
        return self.room is not None and not self.is_room and self.room.state.settings.shared_computers

    @property
    def version(self) -> str:
        return version(
            self.access_revision,
            self.revision,
            self.metadata_revision + (self.room.revision if self.room else 0),
        )

    @property
    def judged(self) -> State:
        """The tree that counts for marking."""
        return self.scored or self.handed_in or self.state


@dataclass(slots=True)
class Change:
    """One step of a session, decided and not yet stored."""

    before: Session
    after: Session
    command: str  # as the log names it
    outcome: Outcome

    @property
    def matters(self) -> bool:
        """Whether to store the change. An undo or redo is stored even if the state stays the same."""
        return self.command in ("undo", "redo") or self.after.state.text != self.before.state.text

    @classmethod
    def of(cls, session: Session, command: str, outcome: Outcome, undone: LogEntry | None) -> "Change":
        revision = session.revision + 1
        heads, now = heads_after(command, revision, undone), int(time.time())
        after = replace(session, state=outcome.bench.state, revision=revision, heads=heads, updated=now)
        return cls(session, after, command, outcome)


def version(access_revision: int, revision: int, other: int) -> str:
    """The three counters as one text. A page is out of date when any of them has gone up."""
    return f"{access_revision}.{revision}.{other}"


def _weight(state: State) -> int:
    return 2000 + 5 * len(state.text)


def state_from(text: str) -> State:
    return cache.derived.get(("state", text), lambda: State.model_validate_json(text), _weight)


def remember_state(state: State) -> None:
    cache.derived.keep(("state", state.text), state, _weight(state))


def sheet_from(text: str) -> Sheet:
    return cache.derived.get(
        ("sheet", text), lambda: Sheet.model_validate_json(text), lambda _: 10 * len(text)
    )


@lru_cache(maxsize=256)
def room_state_from(text: str) -> RoomState:
    return RoomState.model_validate_json(text)
