"""The columns that homework adds to the class CSV."""

from functools import partial

from wakagi.classroom.homework.records import MARKS, Question
from wakagi.export.spreadsheet import Cell, verbatim
from wakagi.messages import Message
from wakagi.store.records import Session
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.components.rooms.exercise_wording import ExerciseWording
from wakagi.web.components.rooms.homework import exercise_of
from wakagi.web.components.rooms.mark_grid import Columns
from wakagi.web.core.labels import NBSP

# In English, each is the question's id.
_HEADINGS: dict[Question, Message] = {
    "impurity": Message("impurity"),
    "gain": Message("gain"),
    "best_split": Message("best_split"),
    "predict": Message("predict"),
    "accuracy": Message("accuracy"),
}


def _mark(question: Question, student: Session) -> Cell:
    return student.sheet.mark(question) if student.sheet else None


def homework_columns(classroom: RoomContext) -> Columns:
    """Each question's mark, the total, and then every answer."""
    homework, labels = classroom.room.state.homework, classroom.labels
    if homework is None:
        return {}

    def given(question: Question, index: int, student: Session) -> Cell:
        if not (student.sheet and (tries := student.sheet.tries_at(question)[index:])):
            return None
        return verbatim(
            ExerciseWording(exercise_of(classroom.services, student)).given(tries[0]).replace(NBSP, " ")
        )

    headings = {question: labels.say(_HEADINGS[question]) for question in homework.questions}
    columns: Columns = {heading: partial(_mark, question) for question, heading in headings.items()}
    columns[labels.phrase("total")] = lambda student: student.sheet.total if student.sheet else None
    for question, heading in headings.items():
        for index in range(len(MARKS)):
            name = labels.phrase("%(question)s: try %(number)s", question=heading, number=index + 1)
            columns[name] = partial(given, question, index)
    return columns
