"""The Evaluate screen."""

from typing import Any

from markupsafe import Markup

from wakagi.classroom.rooms import Permissions
from wakagi.messages import Message
from wakagi.session.studies import evaluation
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.maps import Plane
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.scores import scores_of
from wakagi.web.components.study import Study, View
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.evaluate.query import EvaluateQuery
from wakagi.web.evaluate.score import score
from wakagi.web.evaluate.size import size
from wakagi.web.evaluate.trace import trace


def _regions(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench = context.bench
    node = bench.tree.by_path.get(query.node or "", bench.tree.root)
    plane = Plane(bench, context.labels, query.axes(bench), node)
    return {
        "plane": plane,
        "regions": plane.of_tree(bench.tree),
        "drawing": TreeArtist(bench, context.labels, node, canvas=canvas_of(context.request)).draw(),
    }


def _versus(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    mine, labels = context.bench, context.labels
    theirs = evaluation.rival_of(mine)
    difference = evaluation.first_difference(mine, theirs)
    sides = [
        (
            TreeArtist(bench, labels, node, canvas=canvas_of(context.request)).draw(),
            scores_of(bench, labels),
            node,
        )
        for bench, node in zip((mine, theirs), difference or (None, None), strict=True)
    ]
    return {"sides": sides, "difference": difference, "extra": theirs.state.leaves - mine.state.leaves}


def _test_rows(context: SessionContext, query: EvaluateQuery) -> Markup:
    return markup("evaluate/holdout.html", context=context, query=query)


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
)
