"""One row's way down the tree, in words."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.charts.figures import brief, exact
from wakagi.errors import UserError
from wakagi.session.studies.predicting import NewRow, traces_of, values_of
from wakagi.session.workbench import Workbench
from wakagi.table.kinds.dates import DAY
from wakagi.table.model import Column
from wakagi.tree.arrays import Ints
from wakagi.tree.splits import Cut
from wakagi.web.components.drawing.canvas import canvas_of
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.rows import cell_texts, row_names
from wakagi.web.core.labels import Labels
from wakagi.web.core.session_context import SessionContext

_MOST_SUGGESTED = 200


@dataclass(frozen=True, slots=True)
class Turn:
    name: str
    value: str
    branch: str
    unseen: bool


@dataclass(frozen=True, slots=True)
class Field:
    """Where to type one variable of a new row."""

    id: str
    name: str
    text: str
    choices: list[str]  # an ordered variable's levels, or some categories to suggest
    is_closed: bool  # whether only the choices will do
    attributes: dict[str, str]


def _field(bench: Workbench, labels: Labels, at: int, text: str) -> Field:
    column = bench.table.column(bench.tree.data.names[at])
    cells, attributes = column.cells, {}
    choices = cells.categories[:_MOST_SUGGESTED] if column.kind == "category" else cells.levels
    if column.kind == "date":
        attributes = (
            {"type": "date"} if cells.step == DAY else {"type": "datetime-local", "step": str(cells.step)}
        )
    elif column.kind == "time":
        # A time field stops at 24 hours, and shows a running time as a time of day.
        attributes = {"placeholder": cells.text_of(0)}
    elif column.kind == "number" and not (cells.numbers < 0).any():
        # A tablet's decimal keypad may have no minus key.
        attributes = {"inputmode": "decimal"}
    shown = [labels.value(column.name, choice) for choice in choices]
    return Field(f"v{at}", labels.column(column.name), text, shown, column.kind == "ordered", attributes)


def _as_typed(bench: Workbench, labels: Labels, column: Column, row: Ints) -> str:
    """A cell as its field holds it. A long number is rounded, as far as its way down the tree allows."""
    (text,), (value,) = cell_texts(labels, column, row, ""), column.cells.values(row)
    if column.kind == "date":
        return str(value or "")
    if not isinstance(value, float):
        return text
    if brief(written := exact(value)) == written:
        return written
    splits = (node.split for node in bench.tree.nodes)
    cuts = [split.threshold for split in splits if isinstance(split, Cut) and split.column == column.name]
    rounded = (float(f"{value:.{digits}g}") for digits in range(len(str(int(value))) + 5, 18))
    near = next((near for near in rounded if all((near < cut) == (value < cut) for cut in cuts)), value)
    return exact(near)


def _as_meant(labels: Labels, column: Column, text: str) -> str | float:
    """A field is in the reader's language, whose words and decimal mark may not be the table's."""
    number = labels.language.typed_number(text) if column.kind == "number" else None
    return labels.sample.original(column.name, text) if number is None else number


def _as_read(labels: Labels, column: Column, text: str, value: float) -> str:
    if column.kind == "category":
        return text.strip() or labels.value(column.name, None)
    if math.isnan(value):
        return labels.value(column.name, None)
    return brief(text.strip()) if column.kind == "number" else labels.number(column, value)


def trace(context: SessionContext, number: int | None) -> dict[str, Any]:
    """A row of the table or, if the address has fields `v0`, `v1`…, a new one typed over it."""
    bench, labels, tree, data = context.bench, context.labels, context.bench.tree, context.bench.tree.data
    usual = int((bench.test_rows if len(bench.test_rows) else tree.rows)[0])
    row = np.array([usual if number is None else max(0, min(number - 1, data.rows - 1))])
    asked = sorted(data.index[name] for name in tree.split_columns)
    given = context.request.query_params
    is_new = any(f"v{column}" in given for column in asked)
    texts = {
        column: given.get(f"v{column}", "")
        if is_new
        else _as_typed(bench, labels, bench.table.column(data.names[column]), row)
        for column in asked
    }
    values, problem = data.values[:, row], None
    if is_new:
        typed: NewRow = {
            data.names[column]: _as_meant(labels, bench.table.column(data.names[column]), text)
            for column, text in texts.items()
        }
        try:
            values = values_of(bench, [typed])
        except UserError as refusal:
            problem = labels.say(refusal.message)
    (found,) = traces_of(bench, values)
    turns = [
        Turn(
            labels.subject(split.column),
            _as_read(labels, bench.table.column(split.column), texts[at], values[at, 0].item()),
            labels.branch(bench, split, branch, node),
            node in found.unseen,
        )
        for node, split, branch in bench.tree.way_to(found.leaf)
        for at in [data.index[split.column]]
    ]
    lit = {} if problem else {node.path: "lit" for node in bench.tree.lineage(found.leaf)}
    is_known = not is_new and row[0] in bench.problem.labelled
    return {
        "number": int(row[0]) + 1,
        "row_name": "" if is_new else row_names(bench, labels, row)[0],
        "is_new": is_new,
        "is_test": bool(bench.is_test[row[0]]),
        "fields": [_field(bench, labels, column, text) for column, text in texts.items()],
        "problem": problem,
        "turns": turns,
        "leaf": found.leaf,
        "actual": data.target[row[0]].item() if is_known else None,
        "drawing": TreeArtist(
            bench,
            labels,
            None if problem else found.leaf,
            kinds=lit,
            must_label=context.permissions.must_label,
            canvas=canvas_of(context.request),
        ).draw(),
    }
