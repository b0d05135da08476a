"""Splits made and removed by hand."""

import math
from collections.abc import Sequence

import numpy as np

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message
from wakagi.session.commands import SplitNode, SplitRequest
from wakagi.session.state import State
from wakagi.session.workbench import ADVISORY, Stop, Workbench
from wakagi.table.kinds.cells import Cells
from wakagi.tree.arrays import Floats
from wakagi.tree.evaluated_split import place_blanks
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut, Grouping, Split, branch_count

MOST_NODES = 20_000


def why_stopped(bench: Workbench, stop: Stop) -> Message:
    rules = bench.rules
    if stop in ADVISORY and bench.state.is_beginner:
        return Message("No question helps enough here. “Grow for me” stops, but you may still split.")
    reasons = {
        "empty": Message("No training row reaches this node, so it predicts what its parent does."),
        "pure": Message(
            "Every row here has the same value of the target, so there is nothing left to separate."
        ),
        "depth": Message("This node is at the depth limit of %(depth)s.", depth=rules.max_depth),
        "rows": Message("A node needs at least %(count)s rows to be split.", count=rules.min_rows_split),
        "leaf_rows": Message(
            "No split leaves at least %(count)s rows in every branch.", count=rules.min_rows_leaf
        ),
        "constant": Message(
            "These rows have the same value for every variable, so no question can tell them apart."
        ),
        "no_gain": Message("No split has any gain here. “Grow for me” stops, but you may still split."),
        "min_gain": Message(
            "No split has a gain above %(gain)s. “Grow for me” stops, but you may still split.",
            gain=rules.min_gain,
        ),
    }
    return reasons[stop]


def split_node(bench: Workbench, command: SplitNode) -> State:
    bench.require_growable()
    node = bench.node(command.node)
    stop = bench.stops([node])[0]
    if stop and stop not in ADVISORY:
        raise UserError(why_stopped(bench, stop))
    best = bench.bests([node])[0].split
    assert best is not None
    split = resolve(bench, node, command.split) if command.split else best
    if split == node.split:
        return bench.state
    state = without_splits(bench.state, node.path) if node.split else bench.state
    check_size(len(bench.tree.nodes) - (node.end - node.index - 1) + branch_count(split))
    passed_over = state.passed_over | {node.path: best}
    return state.but(splits=state.splits | {node.path: split}, passed_over=passed_over, target_floats=False)


def unsplit(bench: Workbench, path: str) -> State:
    if bench.node(path).split is None:
        raise UserError(Message("This node has no split to remove."))
    return without_splits(bench.state, path)


def without_splits(state: State, *paths: str) -> State:
    """Makes leaves of these nodes."""
    gone = set(paths)
    # Sorted by length, a parent comes before its children.
    for path in sorted(state.splits, key=len):
        if path.rpartition("-")[0] in gone:
            gone.add(path)
    splits = {path: split for path, split in state.splits.items() if path not in gone}
    passed_over = {path: split for path, split in state.passed_over.items() if path not in gone}
    return state.but(splits=splits, passed_over=passed_over, shifted=state.shifted and bool(splits))


def too_many_nodes() -> TooLarge:
    return TooLarge(
        Message(
            "That tree would pass the limit of %(limit)s nodes. Lower the depth limit first.",
            limit=MOST_NODES,
        )
    )


def check_size(nodes: int) -> None:
    if nodes > MOST_NODES:
        raise too_many_nodes()


def resolve(bench: Workbench, node: Node, request: SplitRequest) -> Split:
    """The split that a request means at this node, once checked."""
    data = bench.tree.data
    if request.column not in data.index:
        raise UserError(Message("“%(name)s” is not one of this tree’s variables.", name=request.column))
    split: Split
    if data.is_category[data.index[request.column]]:
        split = _grouping(bench, node, request)
    else:
        split = _cut(bench, node, request)
    least = bench.rules.min_rows_leaf
    if least > 1 and bench.evaluate(node, split).fewest_rows < least:
        raise UserError(
            Message(
                "Every branch needs at least %(count)s rows, and this split would leave one with fewer.",
                count=least,
            )
        )
    return split


def _cut(bench: Workbench, node: Node, request: SplitRequest) -> Cut:
    name, blank_branch = request.column, request.blank_branch
    data, rows, cells = bench.tree.data, bench.tree.rows_of(node), bench.table.column(name).cells
    values = data.values[data.index[name]].take(rows)
    if cells.kind == "ordered" and request.groups is not None and request.threshold is None:
        threshold, blank_branch = _between_levels(cells, request, values)
    else:
        threshold = _threshold(cells, request)
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    if not least < most:
        raise UserError(Message("“%(name)s” does not vary in this node, so it cannot be cut.", name=name))
    if not least < threshold <= most:
        raise UserError(
            Message(
                "That cut leaves one side empty. Choose a value above %(least)s and at most %(most)s.",
                least=float(least) if cells.kind == "number" else cells.text_of(least),
                most=float(most) if cells.kind == "number" else cells.text_of(most),
            )
        )
    if blank_branch is None:
        return place_blanks(data, bench.rules, rows, name, threshold + 0.0)
    return Cut(name, threshold + 0.0, blank_branch)


def _threshold(cells: Cells, request: SplitRequest) -> float:
    given = request.threshold
    threshold = cells.number_of(given) if isinstance(given, str) else given
    if threshold is None or request.groups is not None:
        if cells.kind == "number":
            raise UserError(
                Message("“%(name)s” holds numbers, so its split takes a threshold.", name=request.column)
            )
        raise UserError(Message("A split on “%(name)s” takes one threshold.", name=request.column))
    return -(-threshold // cells.step) * cells.step if cells.step else threshold


def _between_levels(cells: Cells, request: SplitRequest, values: Floats) -> tuple[float, int | None]:
    """The threshold and the branch for blanks that two groups of levels stand for."""
    groups, blank_branch = request.groups or [], request.blank_branch
    sides = [cells.numbers_of([name for name in group if name is not None]).tolist() for group in groups]
    if len(sides) == 2 and np.isin(values[~np.isnan(values)], sides[0] + sides[1]).all():
        blank_branch = next((at for at, group in enumerate(groups) if None in group), blank_branch)
        for low in (0, 1):
            if (threshold := threshold_between(sides[low], sides[1 - low])) is not None:
                return threshold, None if blank_branch is None else blank_branch ^ low
    raise UserError(
        Message(
            "“%(name)s” is ordered, so its split takes two groups: the lower levels and the higher.",
            name=request.column,
        )
    )


def threshold_between(below: Sequence[float], above: Sequence[float]) -> float | None:
    """The cut that parts two sets of level indexes, or None if no cut does."""
    if not (below and above and np.max(below) < np.min(above)):
        return None
    return float(math.ceil((max(below) + min(above)) / 2))


def _grouping(bench: Workbench, node: Node, request: SplitRequest) -> Grouping:
    name = request.column
    if request.groups is None or request.threshold is not None:
        raise UserError(Message("“%(name)s” holds categories, so its split takes groups of them.", name=name))
    data = bench.tree.data
    variable = data.variables[data.index[name]]
    listed = [category for group in request.groups for category in group]
    if strangers := [str(category) for category in listed if category not in variable.code_of]:
        raise UserError(Message("“%(name)s” has no category %(labels)s.", name=name, labels=strangers[:5]))
    present = set(variable.present(bench.tree.rows_of(node)))
    if listed and (len(set(listed)) < len(listed) or not present.issubset(listed)):
        raise UserError(Message("Put each category of this node into exactly one group."))
    groups = [
        tuple(sorted(present.intersection(group), key=variable.code_of.__getitem__))
        for group in request.groups
    ]
    if len(groups) < 2 or not all(groups):
        raise UserError(Message("Each side needs at least one category. Move one across."))
    return Grouping(name, tuple(sorted(groups, key=lambda group: variable.code_of[group[0]])))
