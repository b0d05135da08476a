"""The Evaluate screen."""

from typing import Any

from markupsafe import Markup

from wakagi.classroom.permissions import Permissions
from wakagi.messages import Message
from wakagi.session.studies import evaluation
from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.maps import Plane
from wakagi.web.components.drawing.tree import Drawing, TreeArtist
from wakagi.web.components.scores import awaiting_labels, scores_of
from wakagi.web.components.study import Study, View
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.evaluate.query import EvaluateQuery
from wakagi.web.evaluate.score import score
from wakagi.web.evaluate.size import size
from wakagi.web.evaluate.trace import trace


def _drawing(context: SessionContext, bench: Workbench, selected: Node | None) -> Drawing:
    must_label, canvas = context.permissions.must_label and bench is context.bench, canvas_of(context.request)
    return TreeArtist(bench, context.labels, selected, must_label=must_label, canvas=canvas).draw()


def _regions(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench = context.bench
    node = bench.tree.by_path.get(query.node or "", bench.tree.root)
    plane = Plane(bench, context.labels, query.axes(bench), node)
    return {
        "plane": plane,
        "regions": plane.of_tree(bench.tree),
        "drawing": _drawing(context, bench, node),
    }


def _versus(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    mine, labels = context.bench, context.labels
    theirs = evaluation.rival_of(mine)
    difference = evaluation.first_difference(mine, theirs)
    sides = [
        (
            _drawing(context, bench, node),
            scores_of(bench, labels),
            node,
        )
        for bench, node in zip((mine, theirs), difference or (None, None), strict=True)
    ]
    return {"sides": sides, "difference": difference, "extra": theirs.state.leaves - mine.state.leaves}


def _test_rows(context: SessionContext, query: EvaluateQuery) -> Markup:
    return markup("evaluate/holdout.html", context=context, query=query)


def _unlabelled(context: SessionContext) -> Markup:
    """Any score or prediction would give away the labels that the student is to choose."""
    bench, labels = context.bench, context.labels
    if not (leaves := awaiting_labels(bench, must_label=context.permissions.must_label)):
        return Markup()
    return markup(
        "evaluate/unlabelled.html",
        context=context,
        leaves=leaves,
        drawing=_drawing(context, bench, leaves[0]),
        classes=labels.classes(bench),
    )


EVALUATE = Study(
    "evaluate",
    "evaluate",
    EvaluateQuery,
    {
        "score": View(
            Message("Score"), Message("How good are the tree’s predictions?"), score, has_panels=True
        ),
        "trace": View(
            Message("Try a row"),
            Message("How does one row get its prediction?"),
            lambda context, query: trace(context, query.row),
        ),
        "regions": View(Message("Map"), Message("Map of predictions"), _regions),
        "size": View(Message("Right size"), Message("How large should the tree be?"), size, has_panels=True),
        "versus": View(
            Message("Compare"),
            Message("What would the algorithm have done?"),
            _versus,
            Permissions.require_growth,
        ),
    },
    _test_rows,
    trials=("threshold", "depth", "step"),
    hindrance=_unlabelled,
)
