"""Which column is the target until the user picks one, and which variables give it away."""

import numpy as np

from wakagi.session.problem import Problem
from wakagi.table.model import Column, Table
from wakagi.tree.arrays import Floats

_FEWEST_ROWS = 10  # with fewer, a perfect match may well be chance
_FIRST_ROWS = 200  # enough to rule most variables out


def can_be_target(column: Column) -> bool:
    return column.use and column.kind != "date"


def default_target(table: Table) -> Column | None:
    """The target that the file declares, or the last column that makes a good one."""
    columns = list(filter(can_be_target, table.columns))
    if declared := [column for column in columns if column.declared_target]:
        return declared[-1]
    varying = [column for column in table.columns if column.use and _varies(column)]
    good = [column for column in varying if can_be_target(column) and 2 * column.cells.blanks <= table.rows]
    # A table's only varying column is more likely its variable.
    return good[-1] if good and len(varying) > 1 else last_filled(columns)


def last_filled(columns: list[Column]) -> Column | None:
    """The last of these columns that has anything in it, or else the last."""
    filled = [column for column in columns if column.cells.blanks < len(column.cells)]
    return (filled or columns)[-1] if columns else None


def _varies(column: Column) -> bool:
    cells = column.cells
    if not cells.has_thresholds:
        return len(cells.names) > 1
    return cells.blanks < len(cells) and bool(np.nanmin(cells.numbers) < np.nanmax(cells.numbers))


def restating_variables(problem: Problem) -> list[str]:
    """The variables that are the target over again: its classes renamed, or its numbers rescaled."""
    data, rows = problem.data, problem.labelled
    same = _are_renamed if problem.classes else _are_rescaled
    if len(rows) < max(_FEWEST_ROWS, 2 * len(problem.classes or ())):
        return []
    first = rows[:: len(rows) // _FIRST_ROWS + 1]
    return [
        name
        for name, variable in zip(data.names, data.variables, strict=True)
        if (problem.classes or variable.categories is None)
        and all(same(variable.values[some], data.target[some]) for some in (first, rows))
        and np.ptp(data.target[rows]) > 0
    ]


def _are_renamed(values: Floats, classes: Floats) -> bool:
    distinct, codes = np.unique(values, return_inverse=True)
    return len(distinct) == len(np.unique(classes)) == len(np.unique(classes * len(distinct) + codes))


def _are_rescaled(values: Floats, target: Floats) -> bool:
    with np.errstate(all="ignore"):  # a constant or a blank gives NaN, which is no match
        return bool(abs(np.corrcoef(values, target)[0, 1]) > 0.9999)
