"""Answering homework, for pages and the API alike."""

from collections.abc import Callable
from dataclasses import replace

from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.homework.records import Homework, Try
from wakagi.classroom.rooms import NO_HOMEWORK
from wakagi.errors import Forbidden, NotFound
from wakagi.messages import Message
from wakagi.store.homework import save_sheet
from wakagi.store.records import Room, Session
from wakagi.web.core.services import Services
from wakagi.web.core.session_context import SessionContext

OVERDUE = Message("The due date has passed, so no more answers are taken. Your teacher can move it.")


def homework_of(room: Room | None) -> Homework:
    if room is None or room.state.homework is None:
        raise NotFound(NO_HOMEWORK)
    return room.state.homework


def exercise_of(services: Services, student: Session) -> Exercise:
    if (sheet := student.sheet) is None:
        raise NotFound(NO_HOMEWORK)
    return Exercise(sheet, services.bench(sheet.state))


def answer(
    context: SessionContext, question: str, mark: Callable[[Exercise], Try | None]
) -> tuple[SessionContext, Exercise]:
    """Stores the try that `mark` gives, if any. It is asked again if another try came first."""
    while True:
        student, exercise = context.session, exercise_of(context.services, context.session)
        asked = exercise.question(question)
        context.permissions.require_unpaused()
        if homework_of(student.room).is_overdue and exercise.sheet.is_open(asked):
            raise Forbidden(OVERDUE)
        if (made := mark(exercise)) is None:
            return context, exercise
        exercise = exercise.answered(asked, made)
        if save_sheet(context.services.database, student, exercise.sheet):
            after = replace(student, sheet=exercise.sheet, metadata_revision=student.metadata_revision + 1)
            return SessionContext(context.request, after), exercise
        context = context.reloaded()
