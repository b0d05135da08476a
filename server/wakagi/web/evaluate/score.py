"""The Score view: how often the tree is right, which mistakes it makes, and on whom they fall."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.charts import marks
from wakagi.charts.figures import percent
from wakagi.charts.plot import frame, padded, rate_plot
from wakagi.classroom.rejoining import with_hidden_rows
from wakagi.session.studies import evaluation
from wakagi.session.studies.evaluation import Predictions
from wakagi.session.studies.groups import grouping_columns
from wakagi.session.workbench import Workbench
from wakagi.table.column import Role
from wakagi.tree.arrays import evenly
from wakagi.tree.evaluation import scores
from wakagi.tree.evaluation.roc import Roc
from wakagi.web.components.drawing.listings import MOST_LINES, Listing, actual_by_prediction
from wakagi.web.components.rows import named_marks, row_page
from wakagi.web.components.scores import ranked
from wakagi.web.core.labels import Labels
from wakagi.web.core.session_context import SessionContext
from wakagi.web.evaluate.groups import groups_panel
from wakagi.web.evaluate.query import EvaluateQuery


@dataclass(frozen=True, slots=True)
class Threshold:
    """Two classes' costs, seen as the share of the positive class from which a leaf predicts it."""

    miss: float  # what one costs, in false alarms
    leaves: list[tuple[int, int]]  # the distinct pairs of a leaf's share, in percent, and its prediction
    positive_leaves: int

    @property
    def share(self) -> float:
        return 1 / (1 + self.miss)


def score(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench, labels, classes = context.bench, context.labels, context.bench.problem.classes or ()
    positive = query.positive if query.positive in range(len(classes)) else 1
    assert positive is not None
    if query.threshold and len(classes) == 2 and not bench.state.is_beginner:
        bench = _at_threshold(bench, classes[positive], query.threshold)
    train, test = evaluation.predictions(bench, test=False), evaluation.predictions(bench, test=True)
    assert train is not None
    judged = _judged(context)
    hidden = judged and evaluation.predictions(judged, test=True)
    shown = {"train": train, "test": test}.get(query.on or "") or hidden or test or train
    tiles = {"own": bench, "train": train, "test": test, "hidden": hidden, "judged": judged}
    if judged and shown is hidden:
        # Counts only: a room's hidden rows are used again for the next class.
        bench, query = judged, query.model_copy(update={"actual": None})
    return (
        tiles
        | {
            "bench": bench,
            "shown": shown,
            "on_test": shown is not train,
            "is_final": shown is hidden,
            "is_changed": bool(judged) and _has_changed(context),
            "removable": _removable(bench) if context.permissions.edits else [],
            "baseline": evaluation.baseline(bench, shown.rows),
            "positive": positive,
            "groups": groups_panel(bench, labels, shown, query.by, positive),
            "ranked": None if bench.hides_gains else ranked(bench, labels, scores.importance(bench.tree)),
        }
        | (
            _mistakes(bench, labels, query, shown, positive)
            if classes
            else _scatter(bench, labels, shown, shown is hidden)
        )
    )


def _judged(context: SessionContext) -> Workbench | None:
    """The tree that the teacher's test set has scored, with that set as its test rows."""
    session = context.session
    if session.sealed_score is None or not session.room or not (hidden_id := session.room.state.sealed_table):
        return None
    judged = context.bench.but(session.judged.but(detail=session.state.detail))
    return with_hidden_rows(judged, context.services.blobs.table(hidden_id), hidden_id)


def _has_changed(context: SessionContext) -> bool:
    then, now = (
        (state.splits, state.labels, state.settings.costs, state.test_rows)
        for state in (context.session.judged, context.session.state)
    )
    return then != now


def _removable(bench: Workbench) -> list[tuple[str, Role]]:
    """The variables that the tree asks about, each with the role that takes it away. Groups are kept."""
    names, asked = bench.tree.data.names, {split.column for split in bench.state.splits.values()}
    groups = {column.name for column in grouping_columns(bench)}
    return [
        (name, "group" if name in groups else "private") for name in names if name in asked and len(names) > 1
    ]


def _at_threshold(bench: Workbench, positive: str, threshold: int) -> Workbench:
    costs = {} if threshold == 50 else {positive: (100 - threshold) / threshold}
    return bench.with_settings(costs=costs)


def _mistakes(
    bench: Workbench, labels: Labels, query: EvaluateQuery, shown: Predictions, positive: int
) -> dict[str, Any]:
    data = bench.tree.data
    matrix = scores.confusion(data, shown.rows, shown.predictions)
    listed = None
    if query.actual is not None and query.predicted is not None:
        in_cell = (data.target.take(shown.rows) == query.actual) & (shown.predictions == query.predicted)
        listed = row_page(bench, labels, shown.rows[in_cell], query.rows) if in_cell.any() else None
    roc = None if bench.state.is_beginner else evaluation.roc(bench, shown, positive)
    return {
        "matrix": matrix.tolist(),
        "said": matrix.sum(axis=0).tolist(),
        "most": int(matrix.max()),
        "listed": listed,
        "rates": scores.mistakes(matrix, positive),
        "threshold": _threshold(bench, positive) if len(matrix) == 2 else None,
        "roc": roc and _curve(labels, roc),
    }


def _threshold(bench: Workbench, positive: int) -> Threshold:
    costs, tree = bench.costs or (1, 1), bench.tree
    leaves = np.array([node.index for node in tree.leaf_nodes])
    percents = np.rint(100 * tree.shares()[leaves, positive]).astype(int).tolist()
    predictions = tree.predictions(leaves).tolist()
    return Threshold(
        costs[positive] / costs[1 - positive],
        sorted(set(zip(percents, predictions, strict=True))),
        predictions.count(positive),
    )


def _curve(labels: Labels, roc: Roc) -> dict[str, Any]:
    points = (roc.thresholds, roc.true_positive_rates, roc.false_positive_rates)
    # Evenly spaced, back from the last.
    listed = np.column_stack(points)[::-1][evenly(len(roc.thresholds), MOST_LINES)][::-1]
    headings = (labels.phrase("threshold"), labels.phrase("found"), labels.phrase("false alarms"))
    return {
        "plot": rate_plot(),
        "across": np.append(0, roc.false_positive_rates),
        "up": np.append(0, roc.true_positive_rates),
        "area": roc.area,
        "listing": Listing(headings, [list(map(percent, point)) for point in listed.tolist()]),
    }


def _scatter(bench: Workbench, labels: Labels, shown: Predictions, is_hidden: bool) -> dict[str, Any]:
    actual, predicted = bench.tree.data.target.take(shown.rows), shown.predictions
    both = padded(float(min(actual.min(), predicted.min())), float(max(actual.max(), predicted.max())))
    plot = frame(both, both, 720, 600, cells=(bench.target.cells, bench.target.cells))
    xs, ys = plot.x.whole(actual), plot.y.whole(predicted)
    return {
        "plot": plot,
        "levels": actual_by_prediction(bench, labels, actual, predicted),
        "specks": marks.specks(xs, ys, 8),
        "named": [] if is_hidden else named_marks(bench, labels, shown.rows, xs, ys),
        "listed": None,
    }
