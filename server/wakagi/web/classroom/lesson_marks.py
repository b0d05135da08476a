"""A lesson room's record, for the board and the class CSV."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from wakagi.charts.figures import whole
from wakagi.classroom.lesson_record import FirstAnswer, LessonRecord
from wakagi.export.spreadsheet import Cell, verbatim
from wakagi.lessons import lessons, story
from wakagi.messages import Message
from wakagi.store.records import Session
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.components.rooms.mark_grid import Columns, GridCell, GridRow, MarkGrid, Shade
from wakagi.web.core.labels import Labels


class _Mark(NamedTuple):
    shade: Shade
    sign: str
    meaning: Message

    def cell(self, labels: Labels, answer: FirstAnswer | None = None) -> GridCell:
        meaning = labels.say(self.meaning)
        if answer:
            meaning = labels.phrase("%(mark)s. First answer: %(answer)s", mark=meaning, answer=answer.text)
        return GridCell(self.shade, self.sign, meaning)


# By a step's status, and whether its first answer was right. A right answer completes a step.
_MARKS = {
    ("done", True): _Mark("right", "✓", Message("Right at the first try")),
    ("done", None): _Mark("plain", "✓", Message("Done, with no question")),
    ("done", False): _Mark("partly", "✗ ✓", Message("Done, after a wrong first answer")),
    ("open", False): _Mark("wrong", "✗", Message("Wrong first answer, still working")),
    ("skipped", False): _Mark("wrong", "✗ →", Message("Skipped, after a wrong first answer")),
    ("skipped", None): _Mark("plain", "→", Message("Skipped")),
    ("open", None): _Mark("plain", "·", Message("Not done yet")),
}
_UNRECORDED = _Mark("plain", "?", Message("Passed before steps were recorded"))


class LessonProgress(NamedTuple):
    is_at_end: bool
    skipped: int


class StepAnswers(NamedTuple):
    """The class's first answers at one step."""

    step: int
    text: str
    answers: int
    right: int
    commonest_wrong: tuple[str, int] | None


def steps_in(session: Session) -> int:
    """Zero if it is not a lesson."""
    if session.lesson == story.NAME:
        return story.STEPS
    lesson = lessons().get(session.lesson or "")
    return len(lesson.steps) if lesson else 0


def progress_in(student: Session) -> LessonProgress:
    skipped = LessonRecord.read(student.lesson_record).count("skipped")
    return LessonProgress(student.lesson_step >= steps_in(student), skipped)


def _records(classroom: RoomContext) -> dict[str, LessonRecord]:
    return {student.id: LessonRecord.read(student.lesson_record) for student in classroom.students}


def _mark(student: Session, record: LessonRecord, step: int) -> _Mark:
    if step not in record.steps and step < student.lesson_step:
        return _UNRECORDED
    found = record.at(step)
    return _MARKS[found.status, found.answer.is_right if found.answer else None]


def _questions(records: list[LessonRecord], steps: int) -> list[StepAnswers]:
    questions = []
    for step in range(steps):
        if answers := [answer for record in records if (answer := record.at(step).answer)]:
            ((text, _),) = Counter(answer.question for answer in answers).most_common(1)
            wrong = Counter(answer.text for answer in answers if not answer.is_right)
            commonest = wrong.most_common(1)[0] if wrong else None
            questions.append(StepAnswers(step, text, len(answers), len(answers) - wrong.total(), commonest))
    return questions


def lesson_marks(classroom: RoomContext) -> dict[str, Any]:
    labels, records, steps = classroom.labels, _records(classroom), steps_in(classroom.start)
    rows, used = [], set()
    for student in classroom.students:
        record = records[student.id]
        marks = [_mark(student, record, step) for step in range(steps)]
        cells = [mark.cell(labels, record.at(step).answer) for step, mark in enumerate(marks)]
        name, done = classroom.label_of(student), whole(record.count("done"))
        rows.append(GridRow(name, f"?a={student.seat}", cells, done))
        used |= {mark.meaning.text for mark in marks}
    headings = [whole(step + 1) for step in range(steps)]
    key = [mark.cell(labels) for mark in (*_MARKS.values(), _UNRECORDED) if mark.meaning.text in used]
    return {
        "grid": MarkGrid(headings, labels.phrase("Steps done"), rows, key),
        "questions": _questions(list(records.values()), steps),
    }


def lesson_columns(classroom: RoomContext) -> Columns:
    labels, steps = classroom.labels, steps_in(classroom.start)
    if not steps:
        return {}
    records = _records(classroom)
    words = {"done": labels.phrase("completed"), "skipped": labels.phrase("skipped")}

    def status(step: int, student: Session) -> Cell:
        return words.get(records[student.id].at(step).status)

    def text(step: int, student: Session) -> Cell:
        answer = records[student.id].at(step).answer
        return verbatim(answer.text) if answer else None

    def is_right(step: int, student: Session) -> Cell:
        answer = records[student.id].at(step).answer
        return int(answer.is_right) if answer else None

    columns: Columns = {
        labels.phrase("lesson steps done"): lambda student: records[student.id].count("done"),
        labels.phrase("lesson steps skipped"): lambda student: records[student.id].count("skipped"),
    }
    # Most of the story's steps ask nothing.
    answered = {question.step for question in _questions(list(records.values()), steps)}
    for step in range(steps):
        columns[labels.phrase("step %(step)s", step=step + 1)] = partial(status, step)
        if classroom.start.lesson != story.NAME or step in answered:
            columns[labels.phrase("step %(step)s: first answer", step=step + 1)] = partial(text, step)
            columns[labels.phrase("step %(step)s: first answer right", step=step + 1)] = partial(
                is_right, step
            )
    return columns
