"""Each student's figures, for the API, the class CSV and the board."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from wakagi.classroom.differences import has_other_rows
from wakagi.classroom.hidden_test_set import ScoreInterval
from wakagi.export.spreadsheet import as_csv, verbatim
from wakagi.store.records import Session
from wakagi.tree.splits import Cut, Split
from wakagi.web.classroom.homework_columns import homework_columns
from wakagi.web.classroom.lesson_marks import lesson_columns
from wakagi.web.components.downloads import download
from wakagi.web.components.rooms.context import RoomContext, Taught
from wakagi.web.components.rooms.mark_grid import Columns
from wakagi.web.core.labels import NBSP


@dataclass(slots=True)
class Entry:
    """A student, with the figures of their tree that counts."""

    student: Session
    leaves: int
    split: Split | None
    train: float | None  # none if their edits have left no tree
    mark: ScoreInterval | None  # once the sealed set is opened
    other_rows: bool
    over_budget: bool
    rank: int | None = None  # by the sealed score, among the trees within the budget


def entries_of(classroom: RoomContext) -> list[Entry]:
    """In order of joining."""
    start, entries = classroom.start.state, []
    for student in classroom.students:
        tree, standing = student.judged, classroom.standing(student)
        entries.append(
            Entry(
                student,
                tree.leaves,
                standing.split,
                standing.train,
                standing.mark if student.scored else None,
                has_other_rows(tree, start),
                classroom.room.state.is_over_budget(tree),
            )
        )
    sign = 1 if start.task == "regression" else -1
    ranked = [(entry, sign * entry.mark.value) for entry in entries if entry.mark and not entry.over_budget]
    losses = sorted(loss for _, loss in ranked)
    for entry, loss in ranked:
        entry.rank = bisect_left(losses, loss) + 1
    return entries


def _rounded(score: float | None) -> float | None:
    """Four significant digits, and never coarser than a whole number."""
    return score and (float(f"{score:.4g}") if score < 1000 else round(score, 0))


def _first_split(classroom: RoomContext, entry: Entry) -> str | None:
    labels, split = classroom.labels, entry.split
    if split is None:
        return None
    question = labels.question(classroom.bench(entry.student.judged), split).replace(NBSP, " ")
    if isinstance(split, Cut):
        return question
    return (
        question + " " + " | ".join(labels.group(split.column, group, in_full=True) for group in split.groups)
    )


def _tree_columns(classroom: RoomContext) -> Columns:
    labels, room = classroom.labels, classroom.room.state
    if room.homework:
        return {}
    entries = {entry.student.id: entry for entry in entries_of(classroom)}
    columns: Columns = {
        labels.phrase("leaves"): lambda student: entries[student.id].leaves,
        labels.phrase("training score"): lambda student: _rounded(entries[student.id].train),
        labels.phrase("sealed score"): lambda student: _rounded(student.sealed_score),
        labels.phrase("first split"): lambda student: _first_split(classroom, entries[student.id]),
        labels.phrase("steps"): lambda student: student.revision,
        labels.phrase("handed in"): lambda student: int(student.handed_in is not None),
        labels.phrase("rank"): lambda student: entries[student.id].rank,
        labels.phrase("over budget"): lambda student: int(entries[student.id].over_budget),
        labels.phrase("different rows"): lambda student: int(entries[student.id].other_rows),
        labels.phrase("reason"): lambda student: verbatim(student.reason),
    }
    if room.sealed_table is None:
        del columns[labels.phrase("sealed score")], columns[labels.phrase("rank")]
    if room.settings.max_leaves is None:
        del columns[labels.phrase("over budget")]
    return columns


# The class CSV, from left to right after the name. A part gives no columns for a room that it is not about.
_PARTS: tuple[Callable[[RoomContext], Columns], ...] = (
    _tree_columns,
    lesson_columns,
    homework_columns,
)


async def class_csv(classroom: Taught) -> Response:
    return await run_in_threadpool(_class_csv, await classroom.assessed())


def _class_csv(classroom: RoomContext) -> Response:
    columns: Columns = {classroom.labels.phrase("name"): lambda student: verbatim(str(student.name))}
    for part in _PARTS:
        columns |= part(classroom)
    rows = [[cell(student) for cell in columns.values()] for student in classroom.students]
    return download(as_csv(list(columns), rows), "text/csv", classroom.title, ".csv")
