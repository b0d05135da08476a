"""The Forest screen."""

from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import Field

from wakagi.charts import marks
from wakagi.charts.plot import frame, padded, score_plot
from wakagi.charts.skeleton import skeleton
from wakagi.classroom.rooms import Allowance
from wakagi.jobs.pending import require
from wakagi.messages import Message
from wakagi.session.forests import MOST_TREES, PageForestRequest, forest_task, member, members_task, plan_of
from wakagi.tree.ensembles.draws import draw_columns
from wakagi.tree.ensembles.forest import Plan, node_seed, usual_columns
from wakagi.tree.ensembles.voting import KEPT_ROWS, Ballot
from wakagi.tree.fitted import Tree
from wakagi.tree.splits import preorder_key
from wakagi.web.components.listings import tree_shapes, trees_by_prediction
from wakagi.web.components.maps import Plane, shading
from wakagi.web.components.study import Study, StudyQuery, View
from wakagi.web.components.tree import TreeArtist
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import Visit
from wakagi.web.evaluate.views import ranked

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


def plan_for(visit: Visit, query: ForestQuery) -> Plan:
    return plan_of(visit.bench, query.request())


def _controls(visit: Visit, query: ForestQuery) -> Markup:
    bench = visit.bench
    return markup(
        visit.words.language,
        "ensembles/controls.html",
        query=query,
        beginner=bench.state.is_beginner,
        columns=query.columns or usual_columns(bench.tree.data),
        most_columns=len(bench.tree.data.names),
        most_trees=MOST_TREES,
        seed=bench.state.settings.seed if query.seed is None else query.seed,
    )


def _making(visit: Visit, query: ForestQuery) -> dict[str, Any]:
    bench, words, plan = visit.bench, visit.words, plan_for(visit, query)
    data, rows, index = bench.tree.data, bench.tree.rows, min(query.tree, plan.trees) - 1
    whole, drawn = member(bench, plan, index, 64 if len(rows) <= 2000 else _STEPPED_DEPTH)
    order = sorted((node for node in whole.tree.nodes if node.split), key=lambda node: node.depth)
    step = min(query.step, len(order))
    context: dict[str, Any] = {"plan": plan, "number": index + 1, "step": step, "steps": len(order)}
    if not step:
        shade, shown = shading(bench), rows[:: -(-len(rows) // _SHOWN_ROWS)]
        counts = drawn[rows.searchsorted(shown)].tolist()
        return context | {
            "chips": [
                (row + 1, count, shade(y), words.prediction(bench, y))
                for row, count, y in zip(shown.tolist(), counts, data.target[shown].tolist(), strict=True)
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
    return context | {
        "node": node,
        "variables": [
            (words.column(name), column in hand, name == node.split.column)
            for column, name in enumerate(data.names)
            if column in hand or len(data.names) <= 40
        ],
        "drew_on": len(hand) > plan.columns,
        "drawing": TreeArtist(bench.showing(so_far), words, so_far.by_path[node.path], own=False).draw(),
    }


def _gallery(visit: Visit, query: ForestQuery) -> dict[str, Any]:
    bench, plan = visit.bench, plan_for(visit, query)
    first = min(query.page, (plan.trees - 1) // GALLERY) * GALLERY
    depth = 64 if len(bench.tree.rows) <= 500 else 5 if len(bench.tree.rows) <= 20_000 else 3
    members = require(members_task(bench, plan, range(first, min(first + GALLERY, plan.trees)), depth))
    trees = dict(enumerate(members.trees(bench), first + 1))
    shade = shading(bench)
    return {
        "plan": plan,
        "first": first,
        "size": GALLERY,
        "shapes": tree_shapes(visit.words, trees),
        "top_only": depth if depth < plan.max_depth else None,
        "trees": [(number, tree, skeleton(tree, 240, 130, shade)) for number, tree in trees.items()],
    }


def _vote(visit: Visit, query: ForestQuery) -> dict[str, Any]:
    bench, plan = visit.bench, plan_for(visit, query)
    data, verdicts = bench.tree.data, require(forest_task(bench, plan))
    # Unless told, the row that the trees disagree on most.
    each = verdicts.each
    discord = (each != each[::-1]).mean(axis=0) if data.class_count else each.std(axis=0)
    row = int(discord.argmax()) if query.row is None else max(0, min(query.row, data.rows, KEPT_ROWS) - 1)
    votes, ballot = verdicts.each[:, row], Ballot(1, data.class_count)
    ballot.add(votes[:, None])
    context = {
        "number": row + 1,
        "most": min(data.rows, KEPT_ROWS),
        "prediction": ballot.result()[0].item(),
        "actual": data.target[row].item() if row in bench.problem.labelled else None,
        "plan": plan,
    }
    if data.class_count:
        places = np.arange(len(votes))
        across = max(10, int(np.sqrt(len(votes) * 4)))
        clouds = marks.clouds(places % across * 14 + 7, places // across * 14 + 7, np.sort(votes))
        return context | {
            "clouds": clouds,
            "box": (across * 14, -(-len(votes) // across) * 14),
            "counts": ballot.totals[0].astype(int).tolist(),
            "tied": np.flatnonzero(ballot.totals[0] == ballot.totals[0].max()).tolist(),
        }
    ends = [votes.min(), votes.max(), *filter(None, [context["actual"]])]
    plot = frame(padded(float(min(ends)), float(max(ends))), (0, 1), height=420)
    return context | {
        "plot": plot,
        "tally": trees_by_prediction(bench, visit.words, votes),
        "specks": plot.points(votes, 0.1 + 0.7 * (np.arange(len(votes)) * 0.618034 % 1)),
    }


def _regions(visit: Visit, query: ForestQuery) -> dict[str, Any]:
    bench, plan = visit.bench, plan_for(visit, query)
    plane = Plane(bench, visit.words, (query.x, query.y), size=(900, 700))
    verdicts = require(forest_task(bench, plan, plane.probes()))
    number = min(query.tree, plan.trees)
    one = plane.of_tree(member(bench, plan, number - 1)[0].tree)
    return {
        "plan": plan,
        "plane": plane,
        "one": one,
        "all": plane.of_forest(verdicts),
        "number": number,
    }


def _size(visit: Visit, query: ForestQuery) -> dict[str, Any]:
    verdicts = require(forest_task(visit.bench, plan_for(visit, query)))
    sizes, values = [size for size, _ in verdicts.by_size], [value for _, value in verdicts.by_size]
    plot = score_plot(sizes, values, shares=bool(visit.bench.problem.classes)) if sizes else None
    return {"verdicts": verdicts, "plot": plot, "sizes": sizes, "values": values}


def _importance(visit: Visit, query: ForestQuery) -> dict[str, Any]:
    return {"ranked": ranked(visit, require(forest_task(visit.bench, plan_for(visit, query))).importance)}


FOREST = Study(
    "forest",
    "ensembles",
    ForestQuery,
    {
        "making": View(
            Message("One tree"),
            Message("How is one tree of the forest made?"),
            _making,
            Allowance.require_growth,
        ),
        "gallery": View(
            Message("Gallery"), Message("How different are the trees?"), _gallery, Allowance.require_growth
        ),
        "vote": View(
            Message("The vote"), Message("How does the forest decide?"), _vote, Allowance.require_growth
        ),
        "regions": View(
            Message("Regions"),
            Message("What does a forest draw that one tree cannot?"),
            _regions,
            Allowance.require_growth,
        ),
        "size": View(
            Message("Number of trees"), Message("How many trees are enough?"), _size, Allowance.require_growth
        ),
        "importance": View(
            Message("Importance"),
            Message("Which variables does the forest rely on?"),
            _importance,
            Allowance.require_growth,
        ),
    },
    _controls,
)
