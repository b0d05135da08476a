"""The teacher's view of a class's homework."""

from collections import Counter
from typing import NamedTuple

from markupsafe import Markup

from wakagi.charts.figures import exact
from wakagi.classroom.homework.dealing import deck_for
from wakagi.classroom.homework.records import Question, Sheet
from wakagi.classroom.slips import SLIPS
from wakagi.messages import Message
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.components.rooms.homework import homework_of
from wakagi.web.components.rooms.mark_grid import GridCell, GridRow, MarkGrid
from wakagi.web.core import urls
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup

_SLIPS_SHOWN = 5
_TOPICS: dict[Question, Message] = {
    "impurity": Message("Impurity"),
    "gain": Message("Gain"),
    "best_split": Message("Best split"),
    "predict": Message("Prediction"),
    "accuracy": Message("Accuracy"),
}


class CommonSlip(NamedTuple):
    number: int  # of the question
    students: int
    report: Message


def topics(labels: Labels, *, has_classes: bool) -> dict[Question, str]:
    names = {question: labels.say(topic) for question, topic in _TOPICS.items()}
    return names if has_classes else names | {"accuracy": "RMSE"}


def _cells(labels: Labels) -> dict[tuple[float | None, bool], GridCell]:
    """By the mark, and whether the question is still open."""
    return {
        (1, False): GridCell("right", "✓", labels.phrase("Right at the first try")),
        (0.5, False): GridCell("partly", "½", labels.phrase("Right at the second try")),
        (0, False): GridCell("wrong", "×", labels.phrase("Wrong, with no tries left")),
        (0, True): GridCell("plain", "…", labels.phrase("Wrong once, with a try left")),
        (None, True): GridCell("plain", "·", labels.phrase("Not answered")),
    }


def _commonest_slips(sheets: list[Sheet]) -> list[CommonSlip]:
    """A student who makes a slip twice at one question counts once."""
    counts = Counter(
        (number, slip)
        for sheet in sheets
        for number, question in enumerate(sheet.questions, 1)
        for slip in dict.fromkeys(made.slip for made in sheet.tries_at(question))
        if slip and slip != "other"
    )
    return [
        CommonSlip(number, students, SLIPS[slip].report)
        for (number, slip), students in counts.most_common(_SLIPS_SHOWN)
    ]


def marks_stage(classroom: RoomContext) -> Markup:
    homework, labels = homework_of(classroom.room), classroom.labels
    students = [(student, student.sheet) for student in classroom.students if student.sheet]
    sheets, cells = [sheet for _, sheet in students], _cells(labels)
    names = topics(labels, has_classes=classroom.start.state.task == "classification")
    rows = [
        GridRow(
            classroom.label_of(student),
            urls.session(student) + "/homework",
            [cells[sheet.mark(question), sheet.is_open(question)] for question in sheet.questions],
            exact(sheet.total),
        )
        for student, sheet in students
    ]
    headings = [f"{number}. {names[question]}" for number, question in enumerate(homework.questions, 1)]
    return markup(
        "homework/marks.html",
        classroom=classroom,
        homework=homework,
        grid=MarkGrid(headings, labels.phrase("Total"), rows, list(cells.values())),
        finished=sum(sheet.is_finished for sheet in sheets),
        slips=_commonest_slips(sheets),
        shortage=deck_for(classroom.bench(), homework).shortage,
    )
