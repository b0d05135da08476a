"""The tables that compare errors by group."""

from wakagi.charts.figures import percent, whole
from wakagi.errors import UserError
from wakagi.session.studies.evaluation import Predictions
from wakagi.session.studies.groups import by_group
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.web.components.drawing.listings import Listing
from wakagi.web.core.labels import Labels


def group_listings(bench: Workbench, labels: Labels, shown: Predictions) -> list[Listing]:
    """One for each column whose role is group."""
    columns = [column for column in bench.table.columns if column.role == "group"]
    return [_listing(bench, labels, column, shown) for column in columns]


def _listing(bench: Workbench, labels: Labels, column: Column, shown: Predictions) -> Listing:
    headings = [labels.column(column.name), labels.phrase("rows")]
    if bench.problem.classes:
        headings += [labels.phrase("wrong"), labels.phrase("error rate")]
    else:
        headings.append(labels.phrase("typical error") if bench.state.is_beginner else "RMSE")
    try:
        groups = by_group(bench, column, shown)
    except UserError as refusal:
        return Listing(headings, [], labels.say(refusal.message))
    lines = []
    for group in groups:
        (name,), score = labels.cells(column, group.rows[:1]), group.score
        errors = (
            [whole(round(score.loss)), percent(score.loss / score.rows)]
            if bench.problem.classes
            else [labels.amount(bench, score.value)]
        )
        lines.append([name or labels.value(column.name, None), whole(score.rows), *errors])
    return Listing(headings, lines)
