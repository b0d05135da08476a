"""Every student's tree size against their scores, beside the greedy tree and the class voting together."""

from typing import Any

import numpy as np

from wakagi.charts import marks
from wakagi.charts.plot import Plot, score_plot
from wakagi.classroom.hidden_test_set import ReferenceScores, reference_scores_job
from wakagi.classroom.rooms import OTHER_TARGET, differences
from wakagi.jobs.job import Job, require
from wakagi.tree.arrays import Floats
from wakagi.web.classroom.marking import entries_of
from wakagi.web.components.room_context import RoomContext

_DOT = 22  # its width in the plot's units, with a little air


def reference_scores(classroom: RoomContext) -> Job[ReferenceScores] | None:
    """None until the sealed set is opened on some trees."""
    trees = [student.scored for student in classroom.students if student.scored]
    return (
        reference_scores_job(classroom.bench(), classroom.test_set, trees)
        if trees and classroom.test_set
        else None
    )


def side_by_side(plot: Plot, sizes: list[int], scores: list[float] | None) -> Floats:
    """Sizes, moved apart where dots would collide. Without `scores`, all those of one size would."""
    ys = plot.y.whole(np.array(scores)).tolist() if scores else [0] * len(sizes)
    crowds: list[list[int]] = []
    for at in sorted(range(len(sizes)), key=lambda at: (sizes[at], ys[at])):
        if not crowds or sizes[last := crowds[-1][-1]] != sizes[at] or ys[at] - ys[last] >= _DOT:
            crowds.append([])
        crowds[-1].append(at)
    xs = np.array(sizes, float)
    for crowd in crowds:
        gap = min(_DOT / (plot.x(1) - plot.x(0)), 0.8 / len(crowd))
        xs[crowd] += (np.arange(len(crowd)) - (len(crowd) - 1) / 2) * gap
    return xs


def results(classroom: RoomContext) -> dict[str, Any]:
    room, bench = classroom.room.state, classroom.bench()
    # A score for another target cannot share an axis with the room's.
    comparable = [
        entry
        for entry in entries_of(classroom)
        if OTHER_TARGET not in differences(entry.student.judged, bench.state)
    ]
    entries = [entry for entry in comparable if entry.train is not None and (entry.mark or not room.opened)]
    entries.sort(key=lambda entry: (entry.over_budget, entry.rank or 0))
    arguments: dict[str, Any] = {"entries": entries, "plot": None, "vote": None, "rival": []}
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
    # Sealed scores carry tall intervals, which overlap whatever the scores are.
    xs = side_by_side(plot, sizes, None if room.opened else trained)
    arguments |= {
        "plot": plot,
        "trained": plot.points(xs, trained),
        "sealed": "",
        "ranges": "",
    }
    if found:
        low, high = (
            plot.y.whole(np.array(ends))
            for ends in zip(*((mark.low, mark.high) for mark in found), strict=True)
        )
        arguments["sealed"] = plot.points(xs, [mark.value for mark in found])
        arguments["ranges"] = marks.repeat("M%d %dV%d", plot.x.whole(xs), low, high)
    return arguments
