"""Errors by group, as bars and in a sentence."""

from dataclasses import dataclass
from typing import Any

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.studies.evaluation import Predictions
from wakagi.session.studies.groups import SMALL_GROUP, Group, by_group, grouping_columns
from wakagi.session.workbench import Workbench
from wakagi.tree.evaluation.scores import Rate, Score, mistakes
from wakagi.web.components.drawing.listings import MOST_LINES, largest_only
from wakagi.web.core.labels import Labels

# A difference is pointed out only if it is this wide, and each rate rests on this many rows.
_WIDE_GAP, _FEWEST_ROWS = 0.15, 10
_SAME_ACCURACY = 0.06
_GAPS = (
    Message(
        "The tree misses %(most)s of %(most_of)s “%(label)s” rows in the group “%(worst)s”, "
        "compared with %(least)s of %(least_of)s in the group “%(best)s”."
    ),
    Message(
        "The tree raises a false alarm on %(most)s of %(most_of)s rows in the group “%(worst)s”, "
        "compared with %(least)s of %(least_of)s in the group “%(best)s”."
    ),
)


@dataclass(frozen=True, slots=True)
class GroupLine:
    name: str
    score: Score
    rates: tuple[Rate, ...]  # misses and false alarms, if there are two classes

    @property
    def is_small(self) -> bool:
        return self.score.rows < SMALL_GROUP


def groups_panel(
    bench: Workbench, labels: Labels, shown: Predictions, by: str | None, positive: int
) -> dict[str, Any] | None:
    columns = grouping_columns(bench)
    if not columns:
        return None
    column = next((column for column in columns if column.name == by), columns[0])
    panel = {"column": column, "choices": [(each.name, labels.column(each.name)) for each in columns]}
    try:
        groups = by_group(bench, column, shown)
    except UserError as refusal:
        return panel | {"lines": [], "finding": [], "note": labels.say(refusal.message)}
    largest = set(sorted(groups, key=lambda group: -group.score.rows)[:MOST_LINES])

    def line(group: Group) -> GroupLine:
        (name,), matrix = labels.cells(column, group.row), group.confusion
        rates = mistakes(matrix, positive) if matrix is not None and len(matrix) == 2 else ()
        return GroupLine(name or labels.value(column.name, None), group.score, rates)

    lines = [line(group) for group in groups if group in largest]
    finding = _finding(labels, lines, labels.classes(bench)[positive]) if lines[0].rates else []
    return panel | {"lines": lines, "finding": finding, "note": largest_only(labels, len(groups))}


def _finding(labels: Labels, lines: list[GroupLine], label: str) -> list[str]:
    """The sentences that point out the widest gap between two groups, in misses or else in false alarms."""
    for kind, sentence in enumerate(_GAPS):
        sound = [line for line in lines if not line.is_small and line.rates[kind].rows >= _FEWEST_ROWS]
        if not sound:
            continue
        best, worst = (pick(sound, key=lambda line: line.rates[kind].share) for pick in (min, max))
        least, most = best.rates[kind], worst.rates[kind]
        if most.share - least.share < _WIDE_GAP:
            continue
        counts = {"most": most.count, "most_of": most.rows, "least": least.count, "least_of": least.rows}
        gap = labels.phrase(sentence.text, label=label, worst=worst.name, best=best.name, **counts)
        if abs(best.score.value - worst.score.value) > _SAME_ACCURACY:
            return [gap]
        return [gap, labels.phrase("Even so, it is right about as often in both groups.")]
    return []
