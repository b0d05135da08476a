"""Each leaf's if-then rule, with one condition for each variable."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wakagi.export.conditions import Condition, OneOf, Range, branches
from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node, Tree
from wakagi.tree.splits import Grouping


def rules_of(bench: Workbench) -> Iterator[tuple[Node, list[Condition]]]:
    """The conditions come in the order first asked. A leaf that no value can reach has no rule."""
    strays = _strays(bench.tree)

    def below(node: Node, known: dict[str, Condition]) -> Iterator[tuple[Node, list[Condition]]]:
        if node.split is None:
            conditions = [_widened(each, strays.get((node.index, name))) for name, each in known.items()]
            if all(map(_can_hold, conditions)):
                yield node, conditions
        for condition, child in sorted(branches(bench, node), key=lambda branch: branch[1].index):
            name = condition.column
            yield from below(child, known | {name: _narrowed(bench, child, condition, known.get(name))})

    return below(bench.tree.root, {})


def _narrowed(bench: Workbench, node: Node, own: Condition, known: Condition | None) -> Condition:
    """What is left of a node's own condition, given what is known of its variable from higher up."""
    cells = bench.table.column(own.column).cells
    if isinstance(own, Range):
        above = known if isinstance(known, Range) else Range(own.column, bool(cells.blanks))
        least, limit = max(own.least, above.least), min(own.limit, above.limit)
        return Range(own.column, own.blank and above.blank, least, limit)
    if cells.kind == "ordered":
        left = known.values if isinstance(known, OneOf) else (*cells.levels, *[None] * bool(cells.blanks))
        return OneOf(own.column, tuple(level for level in own.values if level in left))
    # A branch without rows keeps its old categories, which may now turn off higher up.
    return own if node.rows else _arriving(bench, node, own)


def _arriving(bench: Workbench, node: Node, condition: OneOf) -> OneOf:
    values = condition.values
    for above, below in pairwise(bench.tree.lineage(node)):
        ways = [(each, child) for each, child in branches(bench, above) if isinstance(each, OneOf)]
        if ways and ways[0][0].column == condition.column:
            child_of = {value: child for each, child in ways for value in each.values}
            values = tuple(value for value in values if child_of.get(value, ways[-1][1]) is below)
    return OneOf(condition.column, values)


def _strays(tree: Tree) -> dict[tuple[int, str], list[str | None]]:
    """By leaf and variable, the categories of rows that did not train, and so may be in no group."""
    data, found = tree.data, defaultdict(list)
    rows = np.setdiff1d(np.arange(data.rows), tree.rows)
    leaves = tree.leaves_for(data.values, rows)
    for name in {node.split.column for node in tree.nodes if isinstance(node.split, Grouping)}:
        variable = data.variables[data.index[name]]
        categories = variable.categories or ()
        for pair in np.unique(leaves * len(categories) + variable.values[rows].astype(np.int64)).tolist():
            leaf, code = divmod(pair, len(categories))
            found[leaf, name].append(categories[code])
    return found


def _widened(condition: Condition, more: list[str | None] | None) -> Condition:
    if isinstance(condition, OneOf) and more:
        return OneOf(condition.column, tuple(dict.fromkeys([*condition.values, *more])))
    return condition


def _can_hold(condition: Condition) -> bool:
    if isinstance(condition, OneOf):
        return bool(condition.values)
    return condition.blank or condition.least < condition.limit
