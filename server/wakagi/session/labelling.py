"""Labels on leaves, and costs. Both name classes, so both must follow a change to the target."""

from collections.abc import Collection

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.commands import Label
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.table.kinds.cells import shorten
from wakagi.tree.fitted import Node, Tree


def check_classes(bench: Workbench, names: Collection[str]) -> None:
    for name in names:
        if not (classes := bench.problem.classes):
            raise UserError(Message("Costs and labels are for predicting a class. This target is a number."))
        if name not in classes:
            raise UserError(
                Message(
                    "The target has no class “%(name)s”. Its classes include %(classes)s.",
                    name=shorten(name),
                    classes=list(map(shorten, classes[:5])),
                )
            )


def label(bench: Workbench, command: Label) -> State:
    state, name = bench.state, command.class_name
    if bench.node(command.node).children:
        raise UserError(Message("Only a leaf can have a label. This node is split."))
    if name is None:
        return state.but(labels={path: kept for path, kept in state.labels.items() if path != command.node})
    check_classes(bench, [name])
    return state.but(labels=state.labels | {command.node: name}, target_floats=False)


def leaves_to_label(tree: Tree, start: Node) -> list[Node]:
    """The leaves without a label, going through the tree from `start` and round again."""
    return [node for node in tree.nodes[start.index :] + tree.nodes[: start.index] if node.lacks_label]


def carried(before: Workbench, after: Workbench, *, is_same_target: bool) -> Workbench:
    """`after`, with the costs and labels of the classes that are left, under their present names."""
    state = after.state
    if not state.labels and not state.settings.costs:
        return after
    if not (is_same_target and before.has_tree and after.has_tree):
        return after.but(state.by_majority())
    names = _present_names(before, after)
    labels = {path: names[name] for path, name in state.labels.items() if name in names}
    # A class that is merged into another takes that one's cost.
    costs = {
        names[name]: cost
        for name, cost in state.settings.costs.items()
        if name in names and (names[name] == name or names[name] not in names)
    }
    return after.but(state.but(labels=labels, settings=state.settings.but(costs=costs)))


def _present_names(before: Workbench, after: Workbench) -> dict[str, str]:
    """What each class is now called. One whose name has gone was renamed if its rows all have one class."""
    old, new = before.problem.classes or (), after.problem.classes or ()
    names = {name: name for name in old if name in new}
    if len(names) < len(old) and np.array_equal(before.table.row_ids, after.table.row_ids):
        for at, name in enumerate(old):
            now = np.unique(after.problem.data.target[before.problem.data.target == at])
            if len(now) == 1 and now[0] >= 0:
                names.setdefault(name, new[now[0]])
    return names
