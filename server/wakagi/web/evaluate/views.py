"""The Evaluate screen."""

from typing import Any, Literal

from pydantic import Field

from wakagi.charts import marks
from wakagi.charts.plot import frame, padded, score_plot
from wakagi.classroom.rooms import Permissions
from wakagi.jobs.job import require
from wakagi.messages import Message
from wakagi.session.splitting import too_many_nodes
from wakagi.session.studies import evaluation
from wakagi.session.studies.evaluation import CURVE_DEPTH, FOLDS
from wakagi.session.workbench import Workbench
from wakagi.tree.evaluation import scores
from wakagi.tree.rules import DEEPEST
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.listings import actual_by_prediction
from wakagi.web.components.drawing.maps import Plane
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.rows import named_marks, row_page
from wakagi.web.components.scores import ranked, scores_of
from wakagi.web.components.study import Study, StudyQuery, View
from wakagi.web.core.session_context import SessionContext
from wakagi.web.evaluate.groups import group_listings
from wakagi.web.evaluate.prune import prune
from wakagi.web.evaluate.trace import trace

SMALL_PLANE = (720, 540)


class EvaluateQuery(StudyQuery, frozen=True):
    on: Literal["train", "test"] | None = None
    actual: int | None = None  # with `predicted`, a cell of the confusion matrix
    predicted: int | None = None
    rows: int = Field(0, ge=0)  # a page
    x: str | None = None
    y: str | None = None
    node: str | None = None
    row: int | None = None  # counted from 1, as shown
    depth: int | None = Field(None, ge=1, le=DEEPEST)
    step: int | None = Field(None, ge=0)

    def kept(self) -> dict[str, Any]:
        return {"x": self.x, "y": self.y}


def _axes(bench: Workbench, query: EvaluateQuery) -> tuple[str | None, str | None]:
    return (query.x, query.y) if query.x else bench.state.regions or (None, None)


def _score(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench, data = context.bench, context.bench.tree.data
    train, test = evaluation.predictions(bench, test=False), evaluation.predictions(bench, test=True)
    shown = train if query.on == "train" else test or train
    assert shown is not None
    actual = data.target.take(shown.rows)
    arguments: dict[str, Any] = {"train": train, "test": test, "shown": shown, "listed": None}
    arguments["groups"] = group_listings(bench, context.labels, shown)
    if data.class_count:
        matrix = scores.confusion(data, shown.rows, shown.predictions)
        if query.actual is not None and query.predicted is not None:
            rows = shown.rows[(actual == query.actual) & (shown.predictions == query.predicted)]
            arguments["listed"] = row_page(bench, context.labels, rows, query.rows) if len(rows) else None
        return arguments | {
            "matrix": matrix.tolist(),
            "said": matrix.sum(axis=0).tolist(),
            "most": int(matrix.max()),
        }
    both = padded(
        float(min(actual.min(), shown.predictions.min())), float(max(actual.max(), shown.predictions.max()))
    )
    plot = frame(both, both, 900, 720, cells=(bench.target.cells, bench.target.cells))
    xs, ys = plot.x.whole(actual), plot.y.whole(shown.predictions)
    return arguments | {
        "plot": plot,
        "levels": actual_by_prediction(bench, context.labels, actual, shown.predictions),
        "specks": marks.specks(xs, ys, 8),
        "named": named_marks(bench, context.labels, shown.rows, xs, ys),
    }


def _regions(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench = context.bench
    node = bench.tree.by_path.get(query.node or "", bench.tree.root)
    plane = Plane(bench, context.labels, _axes(bench, query), node)
    return {
        "plane": plane,
        "regions": plane.of_tree(bench.tree),
        "drawing": TreeArtist(bench, context.labels, node, canvas=canvas_of(context.request)).draw(),
    }


def _depth(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    bench = context.bench
    curve = require(evaluation.depth_job(bench, FOLDS, CURVE_DEPTH))
    depths = list(range(1, max(curve.deepest, 2) + 1))
    train, validated = curve.train[: len(depths)], curve.validated[: len(depths)]
    states = evaluation.greedy_by_depth(bench, depths[-1])
    best, drawable = curve.best_depth, len(states) - 1
    if best > drawable:
        raise too_many_nodes()
    chosen = min(query.depth or best, drawable)
    # A depth is too small or too large only if it gives another tree.
    three = {
        kind: depth
        for kind, depth in {"shallow": best // 2, "right": best, "deep": drawable}.items()
        if kind == "right" or states[depth].splits != states[best].splits
    }
    trees = {depth: bench.but(states[depth]) for depth in (chosen, *three.values())}
    plane = Plane(trees[best], context.labels, _axes(bench, query), size=SMALL_PLANE)
    return {
        "plot": score_plot(
            depths, train + validated, shares=bool(bench.problem.classes), target=bench.target.cells
        ),
        "depths": depths,
        "train": train,
        "validated": validated,
        "best": best,
        "chosen": chosen,
        "three": list(three.items()),
        "trees": trees,
        "plane": plane,
        "drawing": TreeArtist(trees[chosen], context.labels, canvas=canvas_of(context.request)).draw(),
        "folds": FOLDS,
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


def _importance(context: SessionContext, query: EvaluateQuery) -> dict[str, Any]:
    return {"ranked": ranked(context.bench, context.labels, scores.importance(context.bench.tree))}


EVALUATE = Study(
    "evaluate",
    "evaluate",
    EvaluateQuery,
    {
        "score": View(Message("Score"), Message("How good are the tree’s predictions?"), _score),
        "regions": View(Message("Map"), Message("Map of predictions"), _regions),
        "trace": View(
            Message("Try a row"),
            Message("How does one row get its prediction?"),
            lambda context, query: trace(context, query.row),
        ),
        "depth": View(
            Message("Depth"), Message("How deep should a tree grow?"), _depth, Permissions.require_growth
        ),
        "prune": View(
            Message("Pruning"),
            Message("Which branches are worth keeping?"),
            lambda context, query: prune(context, query.step or 0),
        ),
        "versus": View(
            Message("Compare"),
            Message("What would the algorithm have done?"),
            _versus,
            Permissions.require_growth,
        ),
        "importance": View(
            Message("Importance"),
            Message("Which variables does the tree rely on?"),
            _importance,
            Permissions.require_gains,
        ),
    },
)
