"""The Many trees screen: its views, and the settings above them."""

from typing import Any

from markupsafe import Markup

from wakagi.classroom.permissions import Permissions
from wakagi.jobs.job import Job, require
from wakagi.messages import Message
from wakagi.session.studies.boosting import DEEPEST_BOOSTED, HIGHEST_RATE
from wakagi.session.studies.forests import MOST_TREES
from wakagi.session.studies.runs import METHODS
from wakagi.web.components.scores import ranked
from wakagi.web.components.study import Study, View
from wakagi.web.core import urls
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.ensembles import boosting_views, forest_views
from wakagi.web.ensembles.comparison import NAMES, size
from wakagi.web.ensembles.query import EnsembleQuery

_GROWTH = Permissions.require_growth


def _controls(context: SessionContext, query: EnsembleQuery) -> Markup:
    bench = context.bench
    return markup(
        "ensembles/controls.html",
        query=query,
        methods=[
            (method, NAMES[method], urls.query(view=query.view, **query.kept() | {"method": method}))
            for method in METHODS
        ],
        plan=query.forest_plan(bench),
        most_columns=len(bench.tree.data.names),
        most_trees=MOST_TREES,
        deepest_boosted=DEEPEST_BOOSTED,
        highest_rate=HIGHEST_RATE,
        has_costs_or_labels=bool(bench.costs or bench.state.labels),
    )


def _importance(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    return {"ranked": ranked(context.bench, context.labels, require(query.job(context.bench)).importance)}


_SHARED = {
    "size": View(Message("Number of trees"), Message("Do more trees help?"), size, _GROWTH),
    "importance": View(
        Message("Importance"), Message("Which variables do the trees rely on?"), _importance, _GROWTH
    ),
}

BOOSTING = Study(
    "forest",
    "ensembles",
    EnsembleQuery,
    {
        "rounds": View(
            Message("Tree by tree"),
            Message("How does each tree improve on the ones before it?"),
            boosting_views.rounds,
            _GROWTH,
            has_panels=True,
        ),
        "sum": View(
            Message("The sum"), Message("How do the trees add up for one row?"), boosting_views.total, _GROWTH
        ),
        **_SHARED,
    },
    _controls,
)


class _ManyTrees(Study[EnsembleQuery]):
    """Its own views serve bagging and the random forest, which differ only in a setting."""

    def stage(self, context: SessionContext, query: EnsembleQuery) -> tuple[Markup, Job[Any] | None]:
        if not context.bench.obstacle:
            query = query.without_usual(context.bench)
        if query.method == "boosting":
            return BOOSTING.stage(context, query)
        return super().stage(context, query)


FOREST = _ManyTrees(
    "forest",
    "ensembles",
    EnsembleQuery,
    {
        "making": View(Message("One tree"), Message("How is one tree made?"), forest_views.making, _GROWTH),
        "gallery": View(
            Message("Gallery"), Message("How different are the trees?"), forest_views.gallery, _GROWTH
        ),
        "vote": View(
            Message("The vote"), Message("How do the trees decide together?"), forest_views.vote, _GROWTH
        ),
        "regions": View(
            Message("Map"),
            Message("How does the map of many trees differ from one tree’s?"),
            forest_views.regions,
            _GROWTH,
        ),
        **_SHARED,
    },
    _controls,
)
