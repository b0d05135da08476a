"""The screen of rows and questions, which homework and practice share."""

from typing import Annotated, Any

import numpy as np
from fastapi import Form
from markupsafe import Markup
from pydantic import BaseModel, Field

from wakagi.cache import derived
from wakagi.classroom.homework.exercise import Exercise, Given
from wakagi.classroom.homework.records import Try
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.commands import SplitRequest
from wakagi.tree.splits import Cut
from wakagi.web.components.rooms.exercise_wording import ExerciseWording
from wakagi.web.components.study import StudyQuery
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup


class ExerciseQuery(StudyQuery, frozen=True):
    sort: int | None = Field(None, ge=0)  # a column's position
    down: bool = False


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


def _rows(exercise: Exercise, query: ExerciseQuery | None) -> Markup:
    bench, data, labels = exercise.bench, exercise.tree.data, Labels(exercise.sheet.state.sample)
    keys, order = [*data.values, data.target], np.arange(data.rows)
    if query and query.sort is not None and query.sort < len(keys):
        order = (-keys[query.sort] if query.down else keys[query.sort]).argsort(kind="stable")
    cells = [labels.cells(column, order) for column in bench.table.columns]
    classes = data.target[order].tolist() if exercise.classes else [None] * data.rows
    rows = zip(classes, zip(*cells, strict=True), strict=True)
    return markup("homework/rows.html", bench=bench, labels=labels, query=query, rows=rows)


def pictures(exercise: Exercise, query: ExerciseQuery | None = None) -> dict[str, Markup]:
    """The rows and the tree, which no answer changes. With a `query`, the headings sort the rows."""
    bench, labels = exercise.bench, Labels(exercise.sheet.state.sample)
    return derived.get(
        ("exercise", bench.state.digest, query, labels.language.code),
        lambda: {
            "rows": _rows(exercise, query),
            "small_tree": markup("homework/tree.html", bench=bench, labels=labels),
        },
        lambda drawn: 4 * sum(map(len, drawn.values())),
    )


def sheet_stage(
    template: str,
    exercise: Exercise,
    query: ExerciseQuery,
    refusal: UnreadableAnswer | None = None,
    *,
    takes_answers: bool = True,
    shows_solutions: bool = False,
    **more: Any,
) -> Markup:
    bench, wording = exercise.bench, ExerciseWording(exercise)
    labels = wording.labels
    return markup(
        template,
        exercise=exercise,
        sheet=exercise.sheet,
        bench=bench,
        labels=labels,
        wording=wording,
        classes=labels.classes(bench),
        new_row=[
            (labels.column(column.name), labels.cells(column, np.array([row]))[0])
            for column, row in zip(exercise.variables, exercise.sheet.new_row, strict=True)
        ],
        query=query,
        refusal=refusal,
        takes_answers=takes_answers,
        hidden=[] if shows_solutions else list(filter(exercise.sheet.is_open, exercise.sheet.questions)),
        address=query.link(),
        **pictures(exercise, query),
        **more,
    )
