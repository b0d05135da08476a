"""The JSON calls of homework."""

from datetime import datetime

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictFloat

from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.homework.records import Question
from wakagi.session.commands import SplitRequest
from wakagi.session.state import Record
from wakagi.tree.rules import Criterion
from wakagi.web.api.replies import SplitReply, is_absent, prediction_of, split_reply
from wakagi.web.components.rooms.exercise_wording import ExerciseWording
from wakagi.web.components.rooms.homework import answer, exercise_of, homework_of
from wakagi.web.core.session_context import Owned, Viewed

router = APIRouter(prefix="/api/sessions/{session_id}/homework", tags=["homework"])


class Answering(Record):
    answer: StrictFloat | str | SplitRequest


class AskedNode(BaseModel):
    """A node with none of the figures that the questions ask for."""

    id: str
    split: SplitReply | None
    prediction: str | float | None  # of a leaf


class MarkReply(BaseModel):
    right: bool
    mark: float | None  # none until it has been tried
    tries_left: int
    feedback: str
    solution: SplitReply | str | float | None = Field(exclude_if=is_absent)  # once it is finished

    @classmethod
    def of(cls, exercise: Exercise, question: Question) -> "MarkReply":
        sheet, wording = exercise.sheet, ExerciseWording(exercise)
        tries = sheet.tries_at(question)
        return cls(
            right=bool(sheet.mark(question)),
            mark=sheet.mark(question),
            tries_left=sheet.tries_left(question),
            feedback=wording.remark(tries[-1]) if tries else "",
            solution=None if sheet.is_open(question) else _solution(exercise, question),
        )


def _solution(exercise: Exercise, question: Question) -> SplitReply | str | float:
    if question == "best_split":
        return split_reply(exercise.bench, exercise.best)
    if question == "predict":
        return prediction_of(exercise.bench, exercise.leaf.prediction)
    return exercise.key(question)[0]


class QuestionReply(MarkReply):
    id: Question
    kind: Question
    text: str
    answers: list[str]  # the student's own, so far
    split: SplitReply | None = Field(None, exclude_if=is_absent)
    tree: list[AskedNode] | None = Field(None, exclude_if=is_absent)
    row: dict[str, float | str | None] | None = Field(None, exclude_if=is_absent)


class HomeworkReply(BaseModel):
    columns: list[str]
    rows: list[tuple[float | str | None, ...]]
    criterion: Criterion
    due: datetime | None
    questions: list[QuestionReply]
    total: float


def _question(exercise: Exercise, question: Question) -> QuestionReply:
    bench, wording = exercise.bench, ExerciseWording(exercise)
    reply = QuestionReply(
        **dict(MarkReply.of(exercise, question)),
        id=question,
        kind=question,
        text=wording.question(question),
        answers=list(map(wording.given, exercise.sheet.tries_at(question))),
    )
    if question == "gain":
        reply.split = split_reply(bench, exercise.split)
    if question in ("predict", "accuracy"):
        reply.tree = [
            AskedNode(
                id=node.path,
                split=node.split and split_reply(bench, node.split),
                prediction=None if node.split else prediction_of(bench, node.prediction),
            )
            for node in exercise.tree.nodes
        ]
    if question == "predict":
        pairs = zip(exercise.variables, exercise.sheet.new_row, strict=True)
        reply.row = {column.name: column.cells.values(np.array([row]))[0] for column, row in pairs}
    return reply


@router.get("")
def get_homework(context: Viewed) -> HomeworkReply:
    exercise = exercise_of(context.services, context.session)
    table = exercise.bench.table
    return HomeworkReply(
        columns=[column.name for column in table.columns],
        rows=list(zip(*(it.cells.values(np.arange(table.rows)) for it in table.columns), strict=True)),
        criterion=exercise.criterion,
        due=homework_of(context.session.room).due,
        questions=[_question(exercise, question) for question in exercise.sheet.questions],
        total=exercise.sheet.total,
    )


@router.post("/{question}")
def answer_question(context: Owned, question: str, given: Answering) -> MarkReply:
    _, after = answer(context, question, lambda it: it.marked(it.open_question(question), given.answer))
    return MarkReply.of(after, after.question(question))
