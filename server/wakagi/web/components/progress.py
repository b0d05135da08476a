"""How far a visitor has got in each lesson."""

from collections.abc import Iterable
from dataclasses import dataclass

from wakagi.lessons import lessons, story
from wakagi.store.records import Session
from wakagi.web.components.tutor import DOING
from wakagi.web.core import urls


@dataclass(frozen=True, slots=True)
class Progress:
    done: int  # steps
    steps: int
    address: str  # to continue at

    @property
    def is_finished(self) -> bool:
        return self.done >= self.steps


def progress_of(session: Session) -> Progress | None:
    if session.lesson == story.NAME and not session.is_room:
        return Progress(session.lesson_step, story.STEPS, urls.session(session))
    lesson = lessons().get(session.lesson or "")
    if lesson is None or session.is_room:
        return None
    address = lesson.address_for(session.lesson_step, is_done=session.lesson_phase != DOING)
    return Progress(session.lesson_step, len(lesson.steps), urls.session(session) + address)


def furthest(sessions: Iterable[Session]) -> dict[str, Progress]:
    """By lesson. A lesson in a room is left out, as its teacher may pause or end it."""
    found: dict[str, Progress] = {}
    for session in sorted(sessions, key=lambda session: (session.lesson_step, session.updated)):
        if session.lesson and not session.room and (progress := progress_of(session)):
            found[session.lesson] = progress
    return found
