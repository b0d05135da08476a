"""Turning a table and its target into the dataset that trees are grown on."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message
from wakagi.session.state import Task
from wakagi.table.kinds.cells import Cells, shorten
from wakagi.table.model import Column, Table
from wakagi.tree.arrays import Array, Ints
from wakagi.tree.data import Dataset, Variable

LABELLED = ("category", "ordered")  # the kinds whose values are labels
FEW_WHOLE_NUMBERS = 10
MOST_CATEGORIES = 1000  # of one variable
# Beyond this, squared errors overflow.
_LARGEST_TARGET = 1e140

# An edit keeps the cells of every other column, so only the edited one is sorted again.
_variables: WeakKeyDictionary[Cells, Variable] = WeakKeyDictionary()


def plain_number(value: float) -> str:
    """The fewest digits that read back as exactly this number. Only extremes get an exponent."""
    if value == 0 or 1e-15 <= abs(value) < 1e21:
        return np.format_float_positional(float(value), trim="-")
    return repr(float(value)).replace("e+", "e")


def variable_of(cells: Cells) -> Variable:
    variable = _variables.get(cells)
    if variable is None:
        variable = _variables[cells] = (
            Variable.of_numbers(cells.numbers, cells.step)
            if cells.has_thresholds
            else Variable.of_categories(cells.codes, cells.categories)
        )
    return variable


def has_too_many_categories(column: Column) -> bool:
    return column.kind in LABELLED and len(column.cells.names) > MOST_CATEGORIES


def too_many_categories(column: Column) -> Message:
    return Message(
        "“%(name)s” has %(count)s categories. A variable may have at most %(limit)s, so it cannot be used.",
        name=shorten(column.name),
        count=len(column.cells.names),
        limit=MOST_CATEGORIES,
    )


def usual_task(column: Column) -> Task:
    if column.kind != "number":
        return "classification" if column.kind in LABELLED else "regression"
    distinct = variable_of(column.cells).distinct
    few_whole = len(distinct) <= FEW_WHOLE_NUMBERS and (distinct == np.floor(distinct)).all()
    return "classification" if few_whole else "regression"


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    classes: tuple[str, ...] | None
    labelled: Ints  # the rows whose target is not blank


def pose(table: Table, target: str | None, task: Task, most_classes: int) -> Problem:
    """The dataset for this target. Raises `UserError` if the target cannot be predicted."""
    if target is None:
        raise UserError(Message("No column is in use yet. Use at least two: a variable and a target."))
    cells = table.column(target).cells
    if cells.blanks == table.rows:
        raise UserError(
            Message("The target “%(name)s” has no values yet. Fill it in, or pick another.", name=target)
        )
    classes: tuple[str, ...] | None = None
    values: Array
    if task == "regression":
        values = cells.numbers
        if np.nanmax(np.abs(values)) > _LARGEST_TARGET:
            raise UserError(
                Message("The numbers in “%(name)s” are too large to square. Rescale them.", name=target)
            )
        labelled = ~np.isnan(values)
    else:
        classes, values = _classes(cells, target, most_classes)
        labelled = values >= 0
    variables = {
        column.name: variable_of(column.cells)
        for column in table.columns
        if column.use and column.name != target
    }
    return Problem(
        Dataset(variables, values, len(classes) if classes else None), classes, labelled.nonzero()[0]
    )


def _classes(cells: Cells, name: str, most: int) -> tuple[tuple[str, ...], Ints]:
    distinct = variable_of(cells).distinct if cells.has_thresholds else cells.categories
    if len(distinct) > most:
        raise TooLarge(
            Message(
                "The target “%(name)s” has %(count)s classes; the limit is %(limit)s. Pick another target.",
                name=name,
                count=len(distinct),
                limit=most,
            )
        )
    if isinstance(distinct, tuple):
        return distinct, cells.codes.astype(np.int64)
    codes = np.where(np.isnan(cells.numbers), -1, distinct.searchsorted(cells.numbers))
    return tuple(value_text(cells, number) for number in distinct.tolist()), codes


def value_text(cells: Cells, number: float) -> str:
    """One of a column's `numbers`, written as a class name or for a message."""
    return plain_number(number) if cells.kind == "number" else cells.text_of(number)
