"""How well a tree predicts for each value of one column."""

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.problem import MOST_CATEGORIES
from wakagi.session.studies.evaluation import Predictions
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.tree.evaluation import scores


def by_group(bench: Workbench, column: Column, found: Predictions) -> list[Predictions]:
    """The predictions for each of the column's values, in its own order. Blanks are the last group."""
    cells = column.cells
    keys = cells.numbers if cells.has_thresholds else np.where(cells.codes < 0, np.nan, cells.codes)
    values, group_of = np.unique(keys[found.rows], return_inverse=True)
    if len(values) > MOST_CATEGORIES:
        raise UserError(
            Message(
                "“%(name)s” has more than %(limit)s different values, which is too many groups to compare.",
                name=column.name,
                limit=MOST_CATEGORIES,
            )
        )
    groups = []
    for group in range(len(values)):
        rows, predicted = found.rows[group_of == group], found.predictions[group_of == group]
        if score := scores.score(bench.tree.data, rows, predicted):
            groups.append(Predictions(rows, predicted, score))
    return groups
