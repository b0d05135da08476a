"""The views of bagging and the random forest."""

from typing import Any

import numpy as np

from wakagi.charts import marks
from wakagi.charts.plot import frame, padded
from wakagi.charts.skeleton import skeleton
from wakagi.jobs.job import require
from wakagi.session.studies.forests import forest_job, member, members_job
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, evenly
from wakagi.tree.ensembles.draws import draw_columns, draw_rows
from wakagi.tree.ensembles.forest import node_seed
from wakagi.tree.ensembles.voting import KEPT_ROWS, VoteCounter
from wakagi.tree.fitted import Tree
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import preorder_key
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.listings import tree_shapes, trees_by_prediction
from wakagi.web.components.drawing.maps import Plane, shading
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.rows import row_names, row_page
from wakagi.web.core.session_context import SessionContext
from wakagi.web.ensembles.comparison import NAMES
from wakagi.web.ensembles.query import EnsembleQuery

GALLERY = 12
_STEPPED_SPLITS = 3
# A tree of many rows is grown only this deep for its walk.
_MANY_ROWS, _WALKED_DEPTH = 2000, 6
_SHOWN_ROWS, _SHOWN_DRAWS = 300, 12


def making(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, labels, plan = context.bench, context.labels, query.forest_plan(context.bench)
    data, rows, index = bench.tree.data, bench.tree.rows, query.number - 1
    whole, drawn = member(bench, plan, index, DEEPEST if len(rows) <= _MANY_ROWS else _WALKED_DEPTH)
    order = sorted((node for node in whole.tree.nodes if node.split), key=lambda node: node.depth)
    # The sample, then the first few splits, then the finished tree.
    last = min(len(order), _STEPPED_SPLITS) + 1
    step, seeds = min(query.step, last), plan.seeds(range(index, index + 1))
    arguments: dict[str, Any] = {"plan": plan, "number": index + 1, "step": step, "steps": last}
    if not step:
        shade, shown = shading(bench), rows[evenly(len(rows), _SHOWN_ROWS)]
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
            "first_draws": (rows[draw_rows(seeds, len(rows), _SHOWN_DRAWS)[0, : drawn.sum()]] + 1).tolist(),
            "draws": int(drawn.sum()),
            "left_out": int((drawn == 0).sum()),
            "repeated": int((drawn > 1).sum()),
            "rows": len(rows),
        }
    if step == last:
        is_cut = len(rows) > _MANY_ROWS and plan.max_depth > _WALKED_DEPTH
        is_cut &= any(node.depth == _WALKED_DEPTH and node.impurity for node in whole.tree.nodes)
        return arguments | {
            "outlined": skeleton(whole.tree, 620, 330, shading(bench)),
            "top_only": _WALKED_DEPTH if is_cut else None,
        }
    node = order[step - 1]
    assert node.split is not None
    seed = node_seed(seeds, preorder_key(node.path))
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


def gallery(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, plan = context.bench, query.forest_plan(context.bench)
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
        "trees": [(number, tree, skeleton(tree, 240, 170, shade)) for number, tree in trees.items()],
    }


def _disputed_row(bench: Workbench, each: Array) -> int:
    """The row that the trees disagree on most. Test rows come first, and rows with no target last."""
    kept = np.arange(each.shape[1])
    spread = (each != each[::-1]).mean(axis=0) if bench.problem.classes else each.std(axis=0)
    return int(np.lexsort((-spread, ~np.isin(kept, bench.problem.labelled), ~bench.is_test[kept]))[0])


def _counted(votes: Array, class_count: int | None) -> VoteCounter:
    counter = VoteCounter(1, class_count)
    counter.add(votes[:, None])
    return counter


def vote(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, plan = context.bench, query.forest_plan(context.bench)
    data, row = bench.tree.data, query.row_in(bench.tree.data.rows)
    forest = require(forest_job(bench, plan, row=row or 0))
    if row is None:
        row = _disputed_row(bench, forest.each)
    votes, in_sample = forest.each[:, row % KEPT_ROWS], forest.in_sample[:, row % KEPT_ROWS]
    counter, left_out = _counted(votes, data.class_count), _counted(votes[~in_sample], data.class_count)
    actual = data.target[row].item() if row in bench.problem.labelled else None
    arguments = {
        "index": row,
        "values": row_page(bench, context.labels, np.array([row]), 0),
        "prediction": counter.result()[0].item(),
        "actual": actual,
        "plan": plan,
        "learners": int(in_sample.sum()),
        "out_of_bag": left_out.result()[0].item(),
    }
    if data.class_count:
        places = np.arange(len(votes))
        across = max(10, 5 * round(np.sqrt(len(votes) * 2) / 5))
        clouds = marks.clouds(places % across * 14 + 7, places // across * 14 + 7, np.sort(votes))
        return arguments | {
            "clouds": clouds,
            "box": (across * 14, -(-len(votes) // across) * 14),
            "counts": counter.totals[0].astype(int).tolist(),
            "tied": np.flatnonzero(counter.totals[0] == counter.totals[0].max()).tolist(),
        }
    ends = np.append(votes, [] if actual is None else actual)
    plot = frame(
        padded(float(ends.min()), float(ends.max())), (0, 1), 1100, 600, cells=(bench.target.cells, None)
    )
    return arguments | {
        "plot": plot,
        "tally": trees_by_prediction(bench, context.labels, votes),
        "specks": plot.points(votes, 0.05 + 0.75 * (np.arange(len(votes)) * 0.618034 % 1)),
    }


def regions(context: SessionContext, query: EnsembleQuery) -> dict[str, Any]:
    bench, plan = context.bench, query.forest_plan(context.bench)
    plane = Plane(bench, context.labels, (query.x, query.y), size=(900, 700))
    forest = require(forest_job(bench, plan, plane.probes()))
    number = query.number
    one = plane.of_tree(member(bench, plan, number - 1)[0].tree)
    return {
        "plan": plan,
        "method_name": NAMES[query.method],
        "plane": plane,
        "one": one,
        "all": plane.of_forest(forest),
        "number": number,
    }
