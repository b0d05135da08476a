"""The screen of rows and questions, which homework and practice share."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from fastapi import Form
from markupsafe import Markup
from pydantic import BaseModel, Field

from wakagi.classroom.homework.exercise import Exercise, Given
from wakagi.classroom.homework.records import Try
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.commands import SplitRequest
from wakagi.tree.splits import Cut
from wakagi.web.components.study import StudyQuery
from wakagi.web.core.rendering import markup
from wakagi.web.homework.wording import Wording


class SheetQuery(StudyQuery, frozen=True):
    sort: int | None = Field(None, ge=0)  # a column's position
    down: bool = False


class Typed(BaseModel, frozen=True):
    """One question's form. A choice of class or of split is sent as its index."""

    question: str
    answer: str = ""
    column: str = ""


PostedAnswer = Annotated[Typed, Form()]


class Refusal(NamedTuple):
    """An answer that cost no try, and why."""

    typed: Typed
    reason: Message


def _chosen(choices: list[Given], typed: Typed) -> Given:
    """An empty answer, which the marking refuses, if none was chosen."""
    return {str(index): choice for index, choice in enumerate(choices)}.get(typed.answer, "")


def _given(exercise: Exercise, typed: Typed) -> Given:
    if typed.question == "predict" and exercise.classes:
        return _chosen([*exercise.classes], typed)
    if typed.question != "best_split":
        return typed.answer
    if exercise.variables[0].kind == "number":
        return SplitRequest(column=typed.column, threshold=typed.answer) if typed.column else ""
    splits: list[Given] = [
        SplitRequest(column=split.column, threshold=split.threshold)
        if isinstance(split, Cut)
        else SplitRequest(column=split.column, groups=list(map(list, split.groups)))
        for split in exercise.candidates
    ]
    return _chosen(splits, typed)


def try_of(exercise: Exercise, typed: Typed) -> Try | Refusal | None:
    """The marked answer. A second copy of one, as from a double click, is None and changes nothing."""
    question = exercise.question(typed.question)
    if not exercise.sheet.is_open(question):
        return None
    try:
        made = exercise.marked(question, _given(exercise, typed))
    except UserError as refusal:
        return Refusal(typed, refusal.message)
    return None if any(made.answer == each.answer for each in exercise.sheet.tries_at(question)) else made


def news_of(exercise: Exercise, typed: Typed, refusal: Refusal | None) -> str:
    """What a screen reader says of an answer."""
    wording = Wording(exercise)
    if refusal:
        return wording.labels.say(refusal.reason)
    return wording.remark(exercise.sheet.tries_at(exercise.question(typed.question))[-1])


def sheet_stage(
    template: str,
    exercise: Exercise,
    query: SheetQuery,
    refusal: Refusal | None = None,
    *,
    takes_answers: bool = True,
    shows_solutions: bool = False,
    **more: Any,
) -> Markup:
    bench, wording = exercise.bench, Wording(exercise)
    data, labels = exercise.tree.data, wording.labels
    keys, order = [*data.values, data.target], np.arange(data.rows)
    if query.sort is not None and query.sort < len(keys):
        order = (-keys[query.sort] if query.down else keys[query.sort]).argsort(kind="stable")
    cells = [labels.cells(column, order) for column in bench.table.columns]
    marks = data.target[order].tolist() if exercise.classes else [None] * data.rows
    return markup(
        template,
        exercise=exercise,
        sheet=exercise.sheet,
        bench=bench,
        labels=labels,
        wording=wording,
        classes=labels.classes(bench),
        rows=list(zip(marks, zip(*cells, strict=True), strict=True)),
        new_row=[
            (labels.column(column.name), labels.cells(column, np.array([row]))[0])
            for column, row in zip(exercise.variables, exercise.sheet.new_row, strict=True)
        ],
        query=query,
        refusal=refusal,
        takes_answers=takes_answers,
        hidden=[] if shows_solutions else list(filter(exercise.sheet.is_open, exercise.sheet.questions)),
        **more,
    )
