"""Reading the form in which a question is answered, for homework and practice alike."""

from typing import Annotated

from fastapi import Form
from pydantic import BaseModel

from wakagi.classroom.homework.exercise import Exercise, Given
from wakagi.classroom.homework.records import Try
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.commands import SplitRequest
from wakagi.tree.splits import Cut
from wakagi.web.components.rooms.exercise_wording import ExerciseWording


class TypedAnswer(BaseModel, frozen=True):
    """One question's form. A choice of class or of split is sent as its index."""

    question: str = ""
    answer: str = ""
    column: str = ""


PostedAnswer = Annotated[TypedAnswer, Form()]


class UnreadableAnswer(UserError):
    """An answer that cannot be read. It costs no try, and stays in its field."""

    def __init__(self, message: Message, typed: TypedAnswer) -> None:
        super().__init__(message)
        self.typed = typed


def _chosen(choices: list[Given], typed: TypedAnswer) -> Given:
    """An empty answer, which the marking refuses, if none was chosen."""
    return {str(index): choice for index, choice in enumerate(choices)}.get(typed.answer, "")


def _given(exercise: Exercise, typed: TypedAnswer) -> Given:
    if typed.question == "predict" and exercise.classes:
        return _chosen([*exercise.classes], typed)
    if typed.question != "best_split":
        return typed.answer
    if exercise.takes_threshold:
        return SplitRequest(column=typed.column, threshold=typed.answer) if typed.column else ""
    splits: list[Given] = [
        SplitRequest(column=split.column, threshold=split.threshold)
        if isinstance(split, Cut)
        else SplitRequest(column=split.column, groups=list(map(list, split.groups)))
        for split in exercise.candidates
    ]
    return _chosen(splits, typed)


def try_of(exercise: Exercise, typed: TypedAnswer) -> Try | None:
    """The marked answer. A second copy of one, as from a double click, is None and changes nothing."""
    question = exercise.question(typed.question)
    if not exercise.sheet.is_open(question):
        return None
    try:
        made = exercise.marked(question, _given(exercise, typed))
    except UserError as refusal:
        raise UnreadableAnswer(refusal.message, typed) from None
    return None if any(made.answer == each.answer for each in exercise.sheet.tries_at(question)) else made


def news_of(exercise: Exercise, typed: TypedAnswer, refusal: UnreadableAnswer | None) -> str:
    """What a screen reader says of an answer."""
    wording = ExerciseWording(exercise)
    if refusal:
        return wording.labels.say(refusal.message)
    return wording.remark(exercise.sheet.tries_at(exercise.question(typed.question))[-1])
