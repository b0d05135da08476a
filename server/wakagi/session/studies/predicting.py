"""Rows that are not in the table, sent down the tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Grouping

NewRow: TypeAlias = dict[str, str | float | bool | None]


@dataclass(frozen=True, slots=True)
class Trace:
    leaf: Node
    unseen: list[Node]  # the nodes on its way that had never seen its category


def values_of(bench: Workbench, rows: Sequence[NewRow]) -> Floats:
    """A variables × rows matrix of new rows, read as the table's cells are. A missing value is blank."""
    data = bench.tree.data
    given = {name for row in rows for name in row}
    # A misspelt name would otherwise pass for a blank. Other extra names do no harm.
    strangers = sorted(given - {column.name for column in bench.table.columns if not column.is_private})
    if strangers and (missing := sorted(bench.tree.split_columns - given)):
        raise UserError(
            Message(
                "The tree asks about %(missing)s, but the rows have %(given)s instead. Check the names.",
                missing=missing[:5],
                given=strangers[:5],
            )
        )
    values = np.empty((len(data.names), len(rows)))
    for index, (name, variable) in enumerate(zip(data.names, data.variables, strict=True)):
        cells = bench.table.column(name).cells
        typed = [str(value) if isinstance(value := row.get(name), bool) else value for row in rows]
        if cells.has_thresholds:
            values[index] = cells.numbers_of(typed)
        else:
            read: list[Any] = [cells.parse(value) for value in typed]
            values[index] = np.array([variable.code_of.get(value) for value in read], float)
    return values


def traces_of(bench: Workbench, values: Floats) -> list[Trace]:
    tree, data = bench.tree, bench.tree.data

    @cache
    def seen_codes(node: Node) -> set[int]:
        assert isinstance(node.split, Grouping)
        code_of = data.variables[data.index[node.split.column]].code_of
        return {code_of[name] for group in node.split.groups for name in group if name in code_of}

    @cache
    def groupings_above(leaf: Node) -> list[tuple[Node, int]]:
        way = tree.way_to(leaf)
        return [(node, data.index[split.column]) for node, split, _ in way if isinstance(split, Grouping)]

    leaves = [tree.nodes[index] for index in tree.leaves_for(values, np.arange(values.shape[1])).tolist()]
    return [
        Trace(leaf, [node for node, column in groupings_above(leaf) if row[column] not in seen_codes(node)])
        for leaf, row in zip(leaves, values.T, strict=True)
    ]


def predict(bench: Workbench, rows: Sequence[NewRow]) -> list[Trace]:
    return traces_of(bench, values_of(bench, rows))
