"""One chart of a single tree and all three methods, against the number of trees."""

from dataclasses import dataclass, replace
from typing import Any

from wakagi.charts.figures import exact, percent, whole
from wakagi.charts.plot import Plot, score_plot
from wakagi.charts.scales import Scale, round_step
from wakagi.jobs.job import require
from wakagi.messages import Message
from wakagi.session.studies.comparison import Comparison, compare
from wakagi.session.studies.runs import METHODS, Method, Run
from wakagi.session.workbench import Workbench
from wakagi.web.components.drawing.listings import Listing
from wakagi.web.core.labels import Labels
from wakagi.web.core.session_context import SessionContext
from wakagi.web.ensembles.query import EnsembleQuery

NAMES: dict[Method, Message] = {
    "bagging": Message("Bagging"),
    "forest": Message("Random forest"),
    "boosting": Message("Boosting"),
}
_LISTED_SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300)


@dataclass(frozen=True, slots=True)
class ScoreCurve:
    kind: str  # its style class
    name: str
    scores: list[float]  # by number of trees, from 1


@dataclass(frozen=True, slots=True)
class Chart:
    plot: Plot
    curves: list[ScoreCurve]
    listing: Listing


def listed_sizes(trees: int) -> list[int]:
    """The numbers of trees that a table of figures has a line for."""
    return sorted({*(size for size in _LISTED_SIZES if size < trees), trees})


def chart_of(
    context: SessionContext, found: Comparison, size: tuple[int, int], *, with_training: bool = False
) -> Chart:
    bench, labels, trees = context.bench, context.labels, len(found.boosting_train)
    curves = [ScoreCurve("single", labels.phrase("One deep tree"), [found.single] * trees)]
    curves += [ScoreCurve(method, labels.say(NAMES[method]), found.curves[method]) for method in METHODS]
    if found.pinned:
        curves.append(ScoreCurve("pinned", labels.phrase("Pinned run"), found.pinned))
    if with_training:
        curves.append(
            ScoreCurve("training", labels.phrase("Boosting, on its training rows"), found.boosting_train)
        )
    scores = [score for curve in curves for score in curve.scores]
    plot = score_plot([1, trees], scores, shares=found.has_classes, target=bench.target.cells, height=size[1])
    across = Scale(plot.x.least, plot.x.most, plot.x.start, size[0] - 24)
    step = max(1, int(round_step(trees * 150 / size[0])))
    ticks = [(round(across(count)), whole(count)) for count in sorted({1, *range(step, trees + 1, step)})]
    lines = [
        [whole(count), *(labels.score(bench, curve.scores[count - 1]) for curve in curves)]
        for count in listed_sizes(trees)
    ]
    listing = Listing([labels.phrase("Trees"), *(curve.name for curve in curves)], lines)
    return Chart(replace(plot, x=across, x_ticks=ticks, width=size[0]), curves, listing)


def _settings_of(bench: Workbench, labels: Labels, run: Run) -> list[tuple[str, str]]:
    if run.method == "boosting":
        return [
            (labels.phrase("Depth limit"), whole(run.depth)),
            (labels.phrase("Learning rate"), exact(run.learning_rate)),
        ]
    plan = run.forest_plan(bench)
    return [
        (labels.phrase("Sample size"), percent(plan.sample_share)),
        (labels.phrase("Variables per node"), whole(plan.columns)),
        (labels.phrase("Depth limit"), whole(plan.max_depth)),
        (labels.phrase("Random seed"), str(plan.seed)),
    ]


def size(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, pinned, is_boosting = context.bench, query.pinned(), query.method == "boosting"
    forests = [] if is_boosting else [query.job(bench)]
    found = compare(bench, query, pinned, forests)
    return {
        "found": found,
        "chart": chart_of(context, found, (1100, 660), with_training=is_boosting),
        "out_of_bag": None if is_boosting else require(forests[0]).out_of_bag,
        "method_name": NAMES[query.method],
        "pinned": pinned and (NAMES[pinned.method], _settings_of(bench, context.labels, pinned)),
    }
