"""The screen of rows and questions, which homework and practice share."""

from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import Field

from wakagi.cache import derived
from wakagi.classroom.homework.exercise import Exercise
from wakagi.web.components.rooms.exercise_wording import ExerciseWording
from wakagi.web.components.study import StudyQuery
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup
from wakagi.web.homework.answers import UnreadableAnswer


class ExerciseQuery(StudyQuery, frozen=True):
    sort: int | None = Field(None, ge=0)  # a column's position
    down: bool = False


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
