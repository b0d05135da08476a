"""Each student's figures, for the API, the class CSV and the board."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from wakagi.cache import derived
from wakagi.export.spreadsheet import Cell, as_csv, verbatim
from wakagi.session import judging
from wakagi.session.state import State
from wakagi.store.records import Session
from wakagi.tree.splits import ROOT, Cut, Split
from wakagi.web.classroom import Classroom
from wakagi.web.downloads import download
from wakagi.web.views.words import NBSP, Words


def training_score(classroom: Classroom, state: State) -> float | None:
    """None if the student's edits have left no tree."""

    def work_out() -> tuple[float | None]:
        bench = classroom.bench(state)
        return (judging.training_score(bench) if bench.has_tree else None,)

    return derived.get(("training score", state.digest), work_out, lambda _: 0)[0]


def room_document(classroom: Classroom) -> dict[str, Any]:
    room = classroom.room
    students = [
        {
            "name": student.name,
            "session": student.id,
            "leaves": student.judged.leaves,
            "train": training_score(classroom, student.judged),
            "sealed": student.sealed_score,
            "handed_in": student.handed_in is not None,
            "reason": student.reason,
            "lesson_step": student.lesson_step if student.lesson else None,
        }
        for student in classroom.students
    ]
    flags = room.state.model_dump(include={"settings", "revealed", "paused", "opened"})
    return {"id": room.id, "code": room.code, **flags, "students": students}


def _rounded(score: float | None) -> float | None:
    """Four significant digits, and never coarser than a whole number."""
    return score and (float(f"{score:.4g}") if score < 1000 else round(score, 0))


def _first_split(words: Words, split: Split | None) -> str | None:
    if split is None:
        return None
    question = words.question(split).replace(NBSP, " ")
    if isinstance(split, Cut):
        return question
    return question + " " + " | ".join(words.group(split.column, group, whole=True) for group in split.groups)


def class_csv(classroom: Classroom) -> Response:
    words = classroom.words
    columns: dict[str, Callable[[Session], Cell]] = {
        words.phrase("name"): lambda student: student.name and verbatim(student.name),
        words.phrase("leaves"): lambda student: student.judged.leaves,
        words.phrase("training score"): lambda student: _rounded(training_score(classroom, student.judged)),
        words.phrase("sealed score"): lambda student: _rounded(student.sealed_score),
        words.phrase("first split"): lambda student: _first_split(words, student.judged.splits.get(ROOT)),
        words.phrase("steps"): lambda student: student.revision,
        words.phrase("handed in"): lambda student: int(student.handed_in is not None),
        words.phrase("reason"): lambda student: student.reason and verbatim(student.reason),
    }
    if classroom.room.state.sealed_table is None:
        del columns[words.phrase("sealed score")]
    rows = [[cell(student) for cell in columns.values()] for student in classroom.students]
    return download(as_csv(list(columns), rows), "text/csv", classroom.title, ".csv")
