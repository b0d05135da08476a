"""How well a tree predicts for each value of one column."""

from dataclasses import dataclass

import numpy as np

from wakagi.cache import derived
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.problem import MOST_CATEGORIES
from wakagi.session.studies.evaluation import Predictions
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.evaluation import scores

SMALL_GROUP = 30  # with fewer rows than this
# A variable with more values than this is not offered. Few numbers, such as school years, are groups too.
_MOST_OFFERED = {"category": 60, "ordered": 60, "number": 8}


@dataclass(frozen=True, eq=False)
class Group:
    row: Ints  # one of its rows, from which to read its value
    score: scores.Score
    confusion: Ints | None


def _keys(column: Column) -> Floats:
    cells = column.cells
    return cells.numbers if cells.has_thresholds else np.where(cells.codes < 0, np.nan, cells.codes)


def grouping_columns(bench: Workbench) -> list[Column]:
    """The columns worth comparing errors by: those marked as groups, then variables with few values."""

    def find() -> list[str]:
        sizes = {}
        for column in bench.table.columns:
            if column.role == "group":
                sizes[column.name] = 0
            elif column.role == "variable" and (most := _MOST_OFFERED.get(column.kind)):
                keys = _keys(column)
                # The first rows rule out most columns of numbers, without sorting them whole.
                if len(np.unique(keys[:200])) <= most and 1 < (size := len(np.unique(keys))) <= most:
                    sizes[column.name] = size + (column.kind == "number") * MOST_CATEGORIES
        return sorted(sizes, key=sizes.__getitem__)

    names = derived.get(("grouping columns", bench.state.table), find, lambda names: 100 * len(names) + 100)
    return [bench.table.column(name) for name in names if name != bench.state.target]


def by_group(bench: Workbench, column: Column, found: Predictions) -> list[Group]:
    """The results for each of the column's values, in its own order. Blanks are the last group."""
    values, group_of = np.unique(_keys(column)[found.rows], return_inverse=True)
    if len(values) > MOST_CATEGORIES:
        raise UserError(
            Message(
                "“%(name)s” has more than %(limit)s different values, which is too many groups to compare.",
                name=column.name,
                limit=MOST_CATEGORIES,
            )
        )
    data, groups = bench.tree.data, []
    for group in range(len(values)):
        rows, predicted = found.rows[group_of == group], found.predictions[group_of == group]
        if score := scores.score(data, rows, predicted):
            confusion = scores.confusion(data, rows, predicted) if data.class_count else None
            groups.append(Group(rows[:1], score, confusion))
    return groups
