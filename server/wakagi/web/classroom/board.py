"""The teacher's board: the class at a glance, one or two trees in full, and the results."""

from typing import Any

from markupsafe import Markup
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.differences import differences
from wakagi.session.history import patched
from wakagi.store.records import Session
from wakagi.web.classroom.cut_listing import cut_listing
from wakagi.web.classroom.lesson_marks import lesson_marks, progress_in, steps_in
from wakagi.web.classroom.polls import is_hollow, polls_of
from wakagi.web.classroom.results import reference_scores, results
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.components.scores import scores_of
from wakagi.web.components.study import StudyQuery
from wakagi.web.core.rendering import markup
from wakagi.web.core.routing import result_of

THUMBS_PER_PAGE = 60


class BoardQuery(StudyQuery, frozen=True):
    page: int = Field(0, ge=0)
    # Students, by seat.
    a: int | None = None
    b: int | None = None
    step: int | None = Field(None, ge=0)  # of a's replay
    node: str | None = None
    column: str | None = None  # the variable whose card is shown


def _view_name(classroom: RoomContext, query: BoardQuery) -> str:
    """A lesson's results are its steps and answers."""
    if query.view != "results":
        return "class"
    return "lesson_marks" if steps_in(classroom.start) else "results"


async def prepare(classroom: RoomContext, query: BoardQuery) -> None:
    """Does the long work that `board_stage` needs for this view."""
    name = _view_name(classroom, query)
    if name == "results":
        if job := await run_in_threadpool(reference_scores, await classroom.assessed()):
            await result_of(classroom.request, classroom.services.jobs.compute(job))
    elif name == "class" and not classroom.room.state.hides_gains:
        await classroom.assessed()


def board_stage(classroom: RoomContext, query: BoardQuery) -> Markup:
    room = classroom.room
    name = _view_name(classroom, query)
    if name == "results":
        arguments = results(classroom, query.a)
    elif name == "lesson_marks":
        arguments = lesson_marks(classroom)
    else:
        arguments = _class(classroom, query)
    bench = classroom.bench()
    return markup(
        f"classroom/{name}.html",
        classroom=classroom,
        room=room,
        settings=room.state.settings,
        students=classroom.students,
        bench=bench,
        labels=classroom.labels,
        classes=classroom.labels.classes(bench),
        beginner=bench.state.is_beginner,
        query=query,
        label_of=classroom.label_of,
        **arguments,
    )


def _class(classroom: RoomContext, query: BoardQuery) -> dict[str, Any]:
    students, hidden = classroom.students, classroom.room.state.hides_gains
    start = classroom.start.state
    first = min(query.page, max(len(students) - 1, 0) // THUMBS_PER_PAGE) * THUMBS_PER_PAGE
    by_seat = {student.seat: student for student in students}
    picked = [by_seat[seat] for seat in dict.fromkeys((query.a, query.b)) if seat in by_seat]
    chosen = {student.id for student in students if student.judged.splits != start.splits}
    polls = [] if hidden or picked else polls_of(classroom, query.column)
    return {
        "chosen": chosen,
        "progress_in": progress_in,
        "polls": polls,
        "is_hollow": is_hollow,
        "cuts": cut_listing(classroom, polls),
        "differences": lambda student: differences(student.judged, start),
        "first": first,
        "per_page": THUMBS_PER_PAGE,
        "thumbs": [
            (each, None if hidden else classroom.standing(each))
            for each in students[first:][:THUMBS_PER_PAGE]
        ],
        "picked": [
            _full_size(classroom, each, query if len(picked) == 1 else BoardQuery()) for each in picked
        ],
    }


def _full_size(classroom: RoomContext, student: Session, query: BoardQuery) -> dict[str, Any]:
    """The tree that counts, or a step of the replay."""
    step = min(student.revision if query.step is None else query.step, student.revision)
    state, last = student.state, None
    for entry in classroom.services.sessions.steps(student.id, max(step, 1), student.revision):
        if entry.revision > step:
            state = patched(state, entry.patch)
        else:
            last = entry.command
    # The student has gone on since this tree was handed in or frozen.
    is_earlier = query.step is None and student.judged.digest != state.digest
    bench, labels = classroom.bench(student.judged if is_earlier else state), classroom.labels
    shown = {
        "student": student,
        "step": step,
        "last": last,
        "is_earlier": is_earlier,
        "counts": bench.state.digest == student.judged.digest,
        "differences": differences(bench.state, classroom.start.state),
        "drawing": None,
        "scores": [],
    }
    if bench.has_tree:
        node = bench.tree.by_path.get(query.node or "")
        drawing = TreeArtist(bench, labels, node, canvas=canvas_of(classroom.request)).draw()
        shown |= {"drawing": drawing, "scores": scores_of(bench, labels)}
    return shown
