"""The views of boosting: one round at a time, and the sum of all rounds for one row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.charts.figures import percent, whole
from wakagi.charts.plot import score_plot
from wakagi.errors import UserError
from wakagi.jobs.job import require
from wakagi.session.studies.boosting import boosting_job
from wakagi.session.studies.comparison import compare
from wakagi.session.workbench import Workbench
from wakagi.tree.ensembles.boosting import Boosted
from wakagi.tree.ensembles.losses import LogLoss
from wakagi.tree.splits import ROOT, Cut, is_within
from wakagi.web.components.drawing.listings import Listing
from wakagi.web.components.drawing.maps import Plane
from wakagi.web.components.rows import row_names, row_page
from wakagi.web.core.session_context import SessionContext
from wakagi.web.ensembles.comparison import chart_of
from wakagi.web.ensembles.query import EnsembleQuery
from wakagi.web.ensembles.round_pictures import RoundPictures, amount, signed

_PANEL, _TALL_PANEL = (760, 500), (760, 640)
_DRAWN_DEPTH = 3
_WRITTEN_TERMS = 5


class FollowedRow:
    """One row on its way through the rounds, in the trees of one class if there are classes."""

    def __init__(self, context: SessionContext, query: EnsembleQuery, model: Boosted) -> None:
        self.bench, self.labels, self.model = context.bench, context.labels, model
        bench, data = context.bench, context.bench.tree.data
        asked = query.row_in(data.rows)
        self.index = _usual_row(bench) if asked is None else asked
        self.name = row_names(bench, self.labels, np.array([self.index]))[0]
        self.actual = data.target[self.index].item() if self.index in bench.problem.labelled else None
        outputs = model.loss.outputs
        wanted = (self.actual or 0) if query.label is None else query.label
        self.output = int(min(wanted, outputs - 1)) if data.class_count else 0
        self.label = self.output + (data.class_count == 2)
        leaves = model.trees.leaves(model.roots, data.values[:, [self.index]])[:, :, 0]
        self.leaves: list[int] = leaves[:, self.output].tolist()  # rounds
        said = model.leaf_values.take(leaves)
        self.terms: list[float] = said[:, self.output].tolist()  # rounds
        # Outputs × the number of rounds so far, from 0.
        self.scores = np.cumsum([model.start, *(model.learning_rate * said)], axis=0).T
        self.shares = model.loss.probabilities(self.scores) if isinstance(model.loss, LogLoss) else None

    def score(self, rounds: int) -> str:
        return amount(self.bench, self.labels, self.scores[self.output, rounds].item())

    def share(self, rounds: int) -> str:
        return "" if self.shares is None else percent(self.shares[self.label, rounds].item())

    def term(self, tree: int) -> tuple[str, str]:
        """The sign and the size of what a tree says, counting from 1."""
        term = self.terms[tree - 1]
        return "−" if term < 0 else "+", amount(self.bench, self.labels, abs(term))


def _usual_row(bench: Workbench) -> int:
    """For numbers, one well above the mean, which the trees have some way to go to reach."""
    rows = bench.tree.rows
    order = bench.tree.data.target.take(rows).argsort(kind="stable")
    return int(rows[order[len(rows) * 17 // 20]])


@dataclass(frozen=True, slots=True)
class WordedNode:
    """A node of a small tree, in words."""

    answer: str  # to the question above it
    text: str  # its question, or a leaf's value
    is_leaf: bool
    is_followed: bool
    children: list["WordedNode"]


def _small_tree(row: FollowedRow, number: int) -> WordedNode:
    bench, labels, model, data = row.bench, row.labels, row.model, row.bench.tree.data
    nodes = model.trees.below(data, int(model.roots[number - 1, row.output]))
    end = next(path for path, (node, _) in nodes.items() if node == row.leaves[number - 1])

    def worded(path: str, answer: str) -> WordedNode:
        node, split = nodes[path]
        if split is None:
            return WordedNode(
                answer, signed(bench, labels, model.leaf_values[node].item()), True, path == end, []
            )
        if path.count("-") == _DRAWN_DEPTH:
            leaves = sum(is_within(other, path) and not below for other, (_, below) in nodes.items())
            return WordedNode(answer, labels.leaves(leaves), True, is_within(end, path), [])
        if isinstance(split, Cut) and bench.table.column(split.column).kind != "ordered":
            answers = [labels.phrase("Yes"), labels.phrase("No")]
            if np.isnan(data.values[data.index[split.column], row.index]):
                blank = split.blank_branch
                answers[blank] = labels.phrase("%(answer)s or blank", answer=answers[blank])
        else:
            answers = [labels.branch(bench, split, branch) for branch in (0, 1)]
        children = [worded(f"{path}-{branch}", answer) for branch, answer in enumerate(answers)]
        return WordedNode(answer, labels.heading(bench, split), False, is_within(end, path), children)

    return worded(ROOT, "")


def _plane(context: SessionContext, query: EnsembleQuery) -> Plane:
    """Two variables for classes. For numbers, one variable and the target."""
    bench, labels = context.bench, context.labels
    if bench.problem.classes:
        return Plane(bench, labels, (query.x, query.y), size=_PANEL)
    best = bench.search(bench.tree.root).best
    across = query.x if query.x in bench.tree.data.index else best and best.split.column
    plane = Plane(bench, labels, (across, bench.state.target), size=_PANEL)
    return (
        plane
        if plane.shows_target
        else Plane(bench, labels, (plane.names[0], bench.state.target), size=_PANEL)
    )


def rounds(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, labels, plane = context.bench, context.labels, _plane(context, query)
    on_axes = tuple(axis.column for axis in plane.axes if axis.column is not None)
    has_others = 0 < len(on_axes) < len(bench.tree.data.names)
    plan = query.boosting_plan(on_axes if has_others and query.variables != "all" else ())
    job = boosting_job(bench, plan)
    try:
        found, refusal = compare(bench, query, query.pinned(), [job]), None
    except UserError as error:
        # The rounds can be shown without the chart.
        found, refusal = None, labels.say(error.message)
    model = require(job)
    row, number = FollowedRow(context, query, model), query.number
    return {
        "plane": plane,
        "has_others": has_others,
        "uses_others": not plan.columns and len(on_axes) < len(bench.tree.data.names),
        "pictures": RoundPictures(plane, plan, model, number, row.output, row.index),
        "small_tree": _small_tree(row, number),
        "row": row,
        "number": number,
        "found": found,
        # Accuracy on new rows moves little, so for classes it is the gap that shows overfitting.
        "chart": found and chart_of(context, found, _TALL_PANEL, with_training=found.has_classes),
        "refusal": refusal,
    }


def total(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, labels, trees = context.bench, context.labels, query.trees
    model = require(query.job(bench))
    row = FollowedRow(context, query, model)
    curves = row.scores if row.shares is None else row.shares
    ends = [
        curves.min(),
        curves.max(),
        *([] if row.actual is None or row.shares is not None else [row.actual]),
    ]
    headings = [labels.phrase("Tree number"), labels.phrase("its value"), labels.phrase("sum so far")]
    headings += [] if row.shares is None else [labels.phrase("probability")]
    lines = [
        [whole(tree), "".join(row.term(tree)), row.score(tree), *filter(None, [row.share(tree)])]
        for tree in range(1, trees + 1)
    ]
    return {
        "row": row,
        "plot": score_plot(
            [0, trees], ends, shares=row.shares is not None, target=bench.target.cells, height=700
        ),
        "values": row_page(bench, labels, np.array([row.index]), 0),
        # "Tree by tree" then has other figures for this row.
        "differs": query.variables != "all" and len(bench.tree.data.names) > 1 + bool(bench.problem.classes),
        "curves": curves,
        "listing": Listing(headings, lines),
        "written": [*range(1, min(trees, _WRITTEN_TERMS + 1)), trees],
        "actual": row.actual,
        "prediction": model.loss.predictions(row.scores[:, -1:])[0].item(),
    }
