"""One row's way down the tree, in words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.messages import Refusal
from wakagi.session.predicting import NewRow, traces_of, values_of
from wakagi.web.components.rows import cell_texts
from wakagi.web.components.tree import TreeArtist
from wakagi.web.core.session_context import Visit


@dataclass(frozen=True, slots=True)
class Turn:
    name: str
    value: str
    branch: str
    unseen: bool


def trace(visit: Visit, number: int | None) -> dict[str, Any]:
    """A row of the table or, if the address has fields `v0`, `v1`…, a new one typed over it."""
    bench, words, tree, data = visit.bench, visit.words, visit.bench.tree, visit.bench.tree.data
    usual = int((bench.test_rows if len(bench.test_rows) else tree.rows)[0])
    row = np.array([usual if number is None else max(0, min(number - 1, data.rows - 1))])
    asked = sorted({data.index[node.split.column] for node in tree.nodes if node.split})
    given = visit.request.query_params
    is_new = any(f"v{column}" in given for column in asked)
    texts = {
        column: given.get(f"v{column}", "")
        if is_new
        else cell_texts(words, bench.table.column(data.names[column]), row, "")[0]
        for column in asked
    }
    values, problem = data.values[:, row], None
    if is_new:
        typed: NewRow = {
            data.names[column]: words.sample.original(data.names[column], text)
            for column, text in texts.items()
        }
        try:
            values = values_of(bench, [typed])
        except Refusal as refusal:
            problem = words.say(refusal.message)
    (found,) = traces_of(bench, values)
    turns = [
        Turn(
            words.column(split.column),
            texts[data.index[split.column]].strip() or words.value(split.column, None),
            words.branch(bench, split, branch, node),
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
                words.column(data.names[column]),
                text,
                [
                    words.value(data.names[column], name)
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
        "drawing": TreeArtist(bench, words, None if problem else found.leaf, kinds=lit).draw(),
    }
