"""The JSON that the API sends."""

from typing import Any

from pydantic_core import to_json
from starlette.responses import Response

from wakagi.session.notices import notices_of
from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut
from wakagi.web.core.identity import public_base
from wakagi.web.core.session_context import SessionContext


def json_response(document: Any, status: int = 200) -> Response:
    return Response(to_json(document, inf_nan_mode="null"), status, media_type="application/json")


def prediction_of(bench: Workbench, prediction: float) -> str | float:
    return bench.problem.classes[int(prediction)] if bench.problem.classes else prediction


def session_document(context: SessionContext) -> dict[str, Any]:
    bench, session = context.bench, context.session
    state, say = bench.state, context.labels.language.say
    messages = [notice.message for notice in notices_of(bench, owner=context.owner)]
    return {
        "id": session.id,
        "url": public_base(context.request) + context.path,
        "title": context.labels.title(session.title),
        "revision": session.revision,
        "shared": session.shared,
        "table": {
            "rows": bench.table.rows,
            "target": state.target,
            "task": state.task,
            "classes": bench.problem.classes if bench.has_tree else None,
            "columns": [
                {"name": column.name, "kind": column.kind, "use": column.use, "blanks": column.cells.blanks}
                for column in context.columns
            ],
            "notices": [
                say(message) for message in ([bench.obstacle.message] if bench.obstacle else []) + messages
            ],
        },
        "settings": state.settings,
        "nodes": [_node_document(bench, node) for node in bench.tree.nodes] if bench.has_tree else [],
    }


def _node_document(bench: Workbench, node: Node) -> dict[str, Any]:
    return {
        "id": node.path,
        "rows": node.rows,
        "counts": node.counts or None,
        "impurity": node.impurity,
        "prediction": prediction_of(bench, node.prediction),
        "split": node.split,
        "gain": node.gain if node.split and not bench.hides_gains else None,
    }


def candidates_document(bench: Workbench, node: Node, *, curves: bool) -> dict[str, Any]:
    stop = bench.stops([node])[0]
    if not bench.can_split(node):
        return {"best": None, "tied": [], "columns": [], "stop": stop}
    search = bench.search(node)
    columns = []
    for name, best_split in search.by_column.items():
        curve = None
        if curves and isinstance(best_split.split, Cut):
            candidates = search.candidates(name)
            curve = {"thresholds": candidates.thresholds.tolist(), "gains": candidates.gains.tolist()}
        figures = {
            "gain": best_split.gain,
            "ratio": best_split.ratio,
            "approximate": search.is_approximate(name),
        }
        columns.append({"column": name, "split": best_split.split, **figures, "curve": curve})
    return {"best": search.best and search.best.split, "tied": search.tied, "columns": columns, "stop": stop}
