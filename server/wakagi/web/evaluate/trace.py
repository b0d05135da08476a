"""One row's way down the tree, in words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.errors import UserError
from wakagi.session.predicting import NewRow, traces_of, values_of
from wakagi.web.components.rows import cell_texts
from wakagi.web.components.tree import TreeArtist
from wakagi.web.core.session_context import SessionContext


@dataclass(frozen=True, slots=True)
class Turn:
    name: str
    value: str
    branch: str
    unseen: bool


def trace(context: SessionContext, number: int | None) -> dict[str, Any]:
    """A row of the table or, if the address has fields `v0`, `v1`…, a new one typed over it."""
    bench, labels, tree, data = context.bench, context.labels, context.bench.tree, context.bench.tree.data
    usual = int((bench.test_rows if len(bench.test_rows) else tree.rows)[0])
    row = np.array([usual if number is None else max(0, min(number - 1, data.rows - 1))])
    asked = sorted({data.index[node.split.column] for node in tree.nodes if node.split})
    given = context.request.query_params
    is_new = any(f"v{column}" in given for column in asked)
    texts = {
        column: given.get(f"v{column}", "")
        if is_new
        else cell_texts(labels, bench.table.column(data.names[column]), row, "")[0]
        for column in asked
    }
    values, problem = data.values[:, row], None
    if is_new:
        typed: NewRow = {
            data.names[column]: labels.sample.original(data.names[column], text)
            for column, text in texts.items()
        }
        try:
            values = values_of(bench, [typed])
        except UserError as refusal:
            problem = labels.say(refusal.message)
    (found,) = traces_of(bench, values)
    turns = [
        Turn(
            labels.column(split.column),
            texts[data.index[split.column]].strip() or labels.value(split.column, None),
            labels.branch(bench, split, branch, node),
            node in found.unseen,
        )
        for node, split, branch in bench.tree.way_to(found.leaf)
    ]
    lit = {} if problem else {node.path: "lit" for node in bench.tree.lineage(found.leaf)}
    is_known = not is_new and row[0] in bench.problem.labelled
    return {
        "number": int(row[0]) + 1,
        "is_new": is_new,
        "is_test": bool(bench.is_test[row[0]]),
        "fields": [
            (
                column,
                labels.column(data.names[column]),
                text,
                [
                    labels.value(data.names[column], name)
                    for name in (data.variables[column].categories or ())[:-1][:200]
                ],
                # A tablet's decimal keypad may have no minus key.
                not data.variables[column].categories and not (data.values[column] < 0).any(),
            )
            for column, text in texts.items()
        ],
        "problem": problem,
        "turns": turns,
        "leaf": found.leaf,
        "actual": data.target[row[0]].item() if is_known else None,
        "drawing": TreeArtist(bench, labels, None if problem else found.leaf, kinds=lit).draw(),
    }
