"""The Forest screen."""

from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import Field

from wakagi.charts import marks
from wakagi.charts.plot import frame, padded, score_plot
from wakagi.charts.skeleton import skeleton
from wakagi.classroom.rooms import Permissions
from wakagi.jobs.job import require
from wakagi.messages import Message
from wakagi.session.studies.forests import (
    MOST_TREES,
    PageForestRequest,
    forest_job,
    member,
    members_job,
    plan_of,
)
from wakagi.tree.ensembles.draws import draw_columns
from wakagi.tree.ensembles.forest import Plan, node_seed, usual_columns
from wakagi.tree.ensembles.voting import KEPT_ROWS, VoteCounter
from wakagi.tree.fitted import Tree
from wakagi.tree.splits import preorder_key
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.listings import tree_shapes, trees_by_prediction
from wakagi.web.components.drawing.maps import Plane, shading
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.rows import row_names
from wakagi.web.components.scores import ranked
from wakagi.web.components.study import Study, StudyQuery, View
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext

GALLERY = 12
_STEPPED_DEPTH = 6
_SHOWN_ROWS = 300


class ForestQuery(StudyQuery, PageForestRequest, frozen=True):
    step: int = Field(0, ge=0)
    page: int = Field(0, ge=0)
    row: int | None = None
    x: str | None = None
    y: str | None = None

    def kept(self) -> dict[str, Any]:
        return self.model_dump(
            include={"trees", "columns", "percent", "max_depth", "seed"}, exclude_defaults=True
        )


def plan_for(context: SessionContext, query: ForestQuery) -> Plan:
    return plan_of(context.bench, query.request())


def _controls(context: SessionContext, query: ForestQuery) -> Markup:
    bench = context.bench
    return markup(
        "ensembles/controls.html",
        query=query,
        beginner=bench.state.is_beginner,
        columns=query.columns or usual_columns(bench.tree.data),
        most_columns=len(bench.tree.data.names),
        most_trees=MOST_TREES,
        seed=bench.state.settings.seed if query.seed is None else query.seed,
    )


def _making(context: SessionContext, query: ForestQuery) -> dict[str, Any]:
    bench, labels, plan = context.bench, context.labels, plan_for(context, query)
    data, rows, index = bench.tree.data, bench.tree.rows, min(query.tree, plan.trees) - 1
    whole, drawn = member(bench, plan, index, 64 if len(rows) <= 2000 else _STEPPED_DEPTH)
    order = sorted((node for node in whole.tree.nodes if node.split), key=lambda node: node.depth)
    step = min(query.step, len(order))
    arguments: dict[str, Any] = {"plan": plan, "number": index + 1, "step": step, "steps": len(order)}
    if not step:
        shade, shown = shading(bench), rows[:: -(-len(rows) // _SHOWN_ROWS)]
        counts = drawn[rows.searchsorted(shown)].tolist()
        return arguments | {
            "chips": [
                (name or f"#{row + 1}", count, shade(y), labels.prediction(bench, y))
                for row, name, count, y in zip(
                    shown.tolist(),
                    row_names(bench, labels, shown),
                    counts,
                    data.target[shown].tolist(),
                    strict=True,
                )
            ],
            "draws": int(drawn.sum()),
            "left_out": int((drawn == 0).sum()),
            "repeated": int((drawn > 1).sum()),
            "rows": len(rows),
        }
    node = order[step - 1]
    assert node.split is not None
    seed = node_seed(plan.seeds(range(index, index + 1)), preorder_key(node.path))
    deck = draw_columns(seed, len(data.names), len(data.names))[:, 0].tolist()
    hand = deck[: max(plan.columns, deck.index(data.index[node.split.column]) + 1)]
    so_far = Tree(
        data,
        whole.tree.rows,
        bench.rules.criterion,
        {done.path: done.split for done in order[:step] if done.split},
    )
    return arguments | {
        "node": node,
        "variables": [
            (labels.column(name), column in hand, name == node.split.column)
            for column, name in enumerate(data.names)
            if column in hand or len(data.names) <= 40
        ],
        "drew_on": len(hand) > plan.columns,
        "drawing": TreeArtist(
            bench.showing(so_far),
            labels,
            so_far.by_path[node.path],
            own=False,
            canvas=canvas_of(context.request),
        ).draw(),
    }


def _gallery(context: SessionContext, query: ForestQuery) -> dict[str, Any]:
    bench, plan = context.bench, plan_for(context, query)
    first = min(query.page, (plan.trees - 1) // GALLERY) * GALLERY
    depth = 64 if len(bench.tree.rows) <= 500 else 5 if len(bench.tree.rows) <= 20_000 else 3
    members = require(members_job(bench, plan, range(first, min(first + GALLERY, plan.trees)), depth))
    trees = dict(enumerate(members.trees(bench), first + 1))
    shade = shading(bench)
    return {
        "plan": plan,
        "first": first,
        "size": GALLERY,
        "shapes": tree_shapes(context.labels, trees),
        "top_only": depth if depth < plan.max_depth else None,
        "trees": [(number, tree, skeleton(tree, 240, 130, shade)) for number, tree in trees.items()],
    }


def _vote(context: SessionContext, query: ForestQuery) -> dict[str, Any]:
    bench, plan = context.bench, plan_for(context, query)
    data, forest = bench.tree.data, require(forest_job(bench, plan))
    # Unless told, the row that the trees disagree on most.
    each = forest.each
    discord = (each != each[::-1]).mean(axis=0) if data.class_count else each.std(axis=0)
    row = int(discord.argmax()) if query.row is None else max(0, min(query.row, data.rows, KEPT_ROWS) - 1)
    votes, counter = forest.each[:, row], VoteCounter(1, data.class_count)
    counter.add(votes[:, None])
    arguments = {
        "number": row + 1,
        "row_name": row_names(bench, context.labels, np.array([row]))[0],
        "most": min(data.rows, KEPT_ROWS),
        "prediction": counter.result()[0].item(),
        "actual": data.target[row].item() if row in bench.problem.labelled else None,
        "plan": plan,
    }
    if data.class_count:
        places = np.arange(len(votes))
        across = max(10, int(np.sqrt(len(votes) * 4)))
        clouds = marks.clouds(places % across * 14 + 7, places // across * 14 + 7, np.sort(votes))
        return arguments | {
            "clouds": clouds,
            "box": (across * 14, -(-len(votes) // across) * 14),
            "counts": counter.totals[0].astype(int).tolist(),
            "tied": np.flatnonzero(counter.totals[0] == counter.totals[0].max()).tolist(),
        }
    ends = [votes.min(), votes.max(), *filter(None, [arguments["actual"]])]
    plot = frame(
        padded(float(min(ends)), float(max(ends))), (0, 1), height=420, cells=(bench.target.cells, None)
    )
    return arguments | {
        "plot": plot,
        "tally": trees_by_prediction(bench, context.labels, votes),
        "specks": plot.points(votes, 0.1 + 0.7 * (np.arange(len(votes)) * 0.618034 % 1)),
    }


def _regions(context: SessionContext, query: ForestQuery) -> dict[str, Any]:
    bench, plan = context.bench, plan_for(context, query)
    plane = Plane(bench, context.labels, (query.x, query.y), size=(900, 700))
    forest = require(forest_job(bench, plan, plane.probes()))
    number = min(query.tree, plan.trees)
    one = plane.of_tree(member(bench, plan, number - 1)[0].tree)
    return {
        "plan": plan,
        "plane": plane,
        "one": one,
        "all": plane.of_forest(forest),
        "number": number,
    }


def _size(context: SessionContext, query: ForestQuery) -> dict[str, Any]:
    forest = require(forest_job(context.bench, plan_for(context, query)))
    sizes, values = [size for size, _ in forest.by_size], [value for _, value in forest.by_size]
    shares, target = bool(context.bench.problem.classes), context.bench.target.cells
    plot = score_plot(sizes, values, shares=shares, target=target) if sizes else None
    return {"forest": forest, "plot": plot, "sizes": sizes, "values": values}


def _importance(context: SessionContext, query: ForestQuery) -> dict[str, Any]:
    return {
        "ranked": ranked(
            context.bench,
            context.labels,
            require(forest_job(context.bench, plan_for(context, query))).importance,
        )
    }


FOREST = Study(
    "forest",
    "ensembles",
    ForestQuery,
    {
        "making": View(
            Message("One tree"),
            Message("How is one tree of the forest made?"),
            _making,
            Permissions.require_growth,
        ),
        "gallery": View(
            Message("Gallery"), Message("How different are the trees?"), _gallery, Permissions.require_growth
        ),
        "vote": View(
            Message("The vote"), Message("How does the forest decide?"), _vote, Permissions.require_growth
        ),
        "regions": View(
            Message("Map"),
            Message("How does a forest’s map differ from one tree’s?"),
            _regions,
            Permissions.require_growth,
        ),
        "size": View(
            Message("Number of trees"),
            Message("How many trees are enough?"),
            _size,
            Permissions.require_growth,
        ),
        "importance": View(
            Message("Importance"),
            Message("Which variables does the forest rely on?"),
            _importance,
            Permissions.require_growth,
        ),
    },
    _controls,
)
