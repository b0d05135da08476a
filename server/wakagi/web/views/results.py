"""Every student's tree size against their scores, beside the greedy tree and the class voting together."""

from typing import Any

import numpy as np

from wakagi.cache import derived
from wakagi.charts import marks
from wakagi.charts.plot import Plot, score_plot
from wakagi.session.judging import greedy
from wakagi.session.sealing import Mark
from wakagi.session.state import State
from wakagi.tree.arrays import Array, Floats
from wakagi.tree.rules import DEEPEST
from wakagi.tree.voting import Ballot
from wakagi.web.classroom import Classroom
from wakagi.web.views.marking import training_score

_GREEDY_SIZES = 12
_DOT = 22  # its width in the plot's units, with a little air


def _answers(classroom: Classroom, state: State) -> tuple[Array, Mark]:
    def sit() -> tuple[Array, Mark]:
        predictions = classroom.exam.predictions(classroom.bench(state).tree)
        return predictions, classroom.exam.mark(predictions)

    return derived.get(
        ("answers", classroom.room.state.sealed_table, state.digest), sit, lambda pair: pair[0].nbytes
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


def results(classroom: Classroom) -> dict[str, Any]:
    room, bench = classroom.room.state, classroom.bench()
    # A score for another target cannot share an axis with the room's.
    comparable = [
        student
        for student in classroom.students
        if (student.judged.target, student.judged.task) == (bench.state.target, bench.state.task)
    ]
    entries = [
        (
            student,
            student.judged.leaves,
            score,
            _answers(classroom, student.scored)[1] if student.scored else None,
        )
        for student in comparable
        if (score := training_score(classroom, student.judged)) is not None
        and (student.scored or not room.opened)
    ]
    context: dict[str, Any] = {"entries": entries, "plot": None, "vote": None, "rival": [], "exam_rows": 0}
    context["left_out"] = len(classroom.students) - len(comparable)
    if room.sealed_table:
        context["exam_rows"] = len(classroom.exam.actual)
    if not entries or (room.hides_gains and not room.opened):
        return context
    sizes, values = [leaves for _, leaves, _, _ in entries], [score for _, _, score, _ in entries]
    if room.opened:
        ballot = Ballot(len(classroom.exam.actual), bench.tree.data.class_count)
        ballot.add(np.stack([_answers(classroom, student.judged)[0] for student, *_ in entries]))
        context["vote"] = classroom.exam.mark(ballot.result())
        wanted = np.unique(np.rint(np.linspace(1, max(*sizes, 4), _GREEDY_SIZES))).astype(int).tolist()
        rivals = {(state := greedy(bench, depth=DEEPEST, leaves=size).state).leaves: state for size in wanted}
        context["rival"] = [(size, _answers(classroom, state)[1].value) for size, state in rivals.items()]
        values += [end for *_, mark in entries if mark for end in (mark.low, mark.high)]
        values += [context["vote"].value, *(value for _, value in context["rival"])]
    plot = score_plot(
        [0, *sizes, *(size for size, _ in context["rival"]), max(sizes) + 1],
        values,
        shares=bool(bench.problem.classes),
        height=680,
    )
    trained = [score for _, _, score, _ in entries]
    # Sealed scores carry tall intervals, which overlap whatever the scores are.
    xs = side_by_side(plot, sizes, None if room.opened else trained)
    context |= {
        "plot": plot,
        "trained": plot.points(xs, trained),
        "sealed": "",
        "ranges": "",
    }
    if found := [mark for *_, mark in entries if mark]:
        low, high = (
            plot.y.whole(np.array(ends))
            for ends in zip(*((mark.low, mark.high) for mark in found), strict=True)
        )
        context["sealed"] = plot.points(xs, [mark.value for mark in found])
        context["ranges"] = marks.repeat("M%d %dV%d", plot.x.whole(xs), low, high)
    return context
