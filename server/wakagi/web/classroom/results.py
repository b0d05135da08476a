"""Every student's tree size against its score, beside the greedy tree and the class voting together."""

from itertools import groupby
from typing import Any

from wakagi.charts.plot import Plot, score_plot
from wakagi.classroom.differences import OTHER_TARGET, differences
from wakagi.classroom.hidden_test_set import ReferenceScores, reference_scores_job
from wakagi.jobs.job import Job, require
from wakagi.web.classroom.dots import AIR, SINGLE, Dot, kept_apart
from wakagi.web.classroom.marking import Entry, entries_of
from wakagi.web.components.rooms.context import RoomContext

SCALE = 0.52  # pixels in one of the plot's units, on a screen 1024 wide
_DOT = round((2 * SINGLE + AIR) / SCALE) + 1  # from one dot to the next


def reference_scores(classroom: RoomContext) -> Job[ReferenceScores] | None:
    """None until the sealed set is opened on some trees."""
    trees = [student.scored for student in classroom.students if student.scored]
    return (
        reference_scores_job(classroom.bench(), classroom.test_set, trees)
        if trees and classroom.test_set
        else None
    )


def side_by_side(plot: Plot, sizes: list[int], scores: list[float]) -> list[tuple[int, int]]:
    """The place of each score. Those that would touch stand in a row, if it fits above their size."""
    ys = [round(plot.y(score)) for score in scores]
    xs = [round(plot.x(size)) for size in sizes]
    in_order = sorted(range(len(sizes)), key=lambda at: (sizes[at], ys[at]))
    for _, column in groupby(in_order, sizes.__getitem__):
        crowds: list[list[int]] = []
        for at in column:
            if not crowds or ys[at] - ys[crowds[-1][-1]] >= _DOT:
                crowds.append([])
            crowds[-1].append(at)
        for crowd in crowds:
            if (len(crowd) + 0.5) * _DOT <= plot.x(1) - plot.x(0):
                for place, at in enumerate(crowd):
                    xs[at] += place * _DOT - (len(crowd) - 1) * _DOT // 2
    return list(zip(xs, ys, strict=True))


def _next_seat(dot: Dot[Entry], selected: int | None) -> int:
    """Each click on a dot selects the next of its students."""
    seats = [entry.student.seat for entry in dot.members]
    return seats[(seats.index(selected) + 1) % len(seats) if selected in seats else 0]


def results(classroom: RoomContext, seat: int | None) -> dict[str, Any]:
    """`seat` is that of the selected student."""
    room, bench = classroom.room.state, classroom.bench()
    # A score for another target cannot share an axis with the room's.
    comparable = [
        entry
        for entry in entries_of(classroom)
        if OTHER_TARGET not in differences(entry.student.judged, bench.state)
    ]
    entries = [entry for entry in comparable if entry.train is not None and (entry.mark or not room.opened)]
    entries.sort(key=lambda entry: (entry.over_budget, entry.rank or 0))
    arguments: dict[str, Any] = {
        "entries": entries,
        "plot": None,
        "vote": None,
        "rival": [],
        "selected": None,
    }
    arguments["left_out"] = len(classroom.students) - len(comparable)
    arguments["test_set_rows"] = len(classroom.test_set.actual) if classroom.test_set else 0
    if not entries or (room.hides_gains and not room.opened):
        return arguments
    sizes, trained = [entry.leaves for entry in entries], [entry.train or 0.0 for entry in entries]
    found = [entry.mark for entry in entries if entry.mark]
    values = trained + [end for mark in found for end in (mark.low, mark.high)]
    if job := reference_scores(classroom):
        beside = require(job)
        arguments |= {"vote": beside.vote, "rival": list(beside.greedy.items())}
        values += [beside.vote.value, *beside.greedy.values()]
    plot = score_plot(
        [0, *sizes, *(size for size, _ in arguments["rival"]), max(sizes) + 1],
        values,
        shares=bool(bench.problem.classes),
        target=bench.target.cells,
        height=680,
    )
    places = side_by_side(plot, sizes, [mark.value for mark in found] or trained)
    points = [(x, y, entry) for (x, y), entry in zip(places, entries, strict=True)]
    return arguments | {
        "plot": plot,
        "scale": SCALE,
        "dots": [(dot, _next_seat(dot, seat)) for dot in kept_apart(points, SCALE, SCALE)],
        "selected": next((point for point in points if point[2].student.seat == seat), None),
    }
