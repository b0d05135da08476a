"""Each student's figures, for the API, the class CSV and the board."""

from typing import Any

from starlette.responses import Response

from wakagi.cache import derived
from wakagi.export.spreadsheet import as_csv
from wakagi.session.state import State
from wakagi.tree.scores import value_of
from wakagi.tree.splits import ROOT
from wakagi.web.classroom import Classroom
from wakagi.web.downloads import download


def training_score(classroom: Classroom, state: State) -> float | None:
    """None if the student's edits have left no tree."""

    def work_out() -> tuple[float | None]:
        bench = classroom.bench(state)
        if not bench.has_tree:
            return (None,)
        tree = bench.tree
        return (
            value_of(tree.data, sum(node.loss for node in tree.nodes if not node.children), tree.root.rows),
        )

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


def class_csv(classroom: Classroom) -> Response:
    words = classroom.words
    header = [
        words.phrase("name"),
        words.phrase("leaves"),
        words.phrase("training score"),
        words.phrase("sealed score"),
        words.phrase("first split"),
        words.phrase("steps"),
        words.phrase("handed in"),
        words.phrase("reason"),
    ]
    rows = [
        (
            student.name,
            student.judged.leaves,
            training_score(classroom, student.judged),
            student.sealed_score,
            words.question(split) if (split := student.judged.splits.get(ROOT)) else None,
            student.revision,
            int(student.handed_in is not None),
            student.reason,
        )
        for student in classroom.students
    ]
    return download(as_csv(header, rows), "text/csv", classroom.title, ".csv")
