"""Each leaf's if-then rule, with one condition for each variable."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wakagi.tree.fitted import Node, Tree
from wakagi.tree.splits import Cut, Grouping


@dataclass(frozen=True, slots=True)
class Range:
    """`least ≤ x < limit`, or a blank."""

    column: str
    blank: bool
    least: float = -math.inf
    limit: float = math.inf


@dataclass(frozen=True, slots=True)
class OneOf:
    column: str
    values: tuple[str | None, ...]


Condition = Range | OneOf


def rules_of(tree: Tree) -> Iterator[tuple[Node, list[Condition]]]:
    """The conditions come in the order first asked. A leaf that no value can reach has no rule."""
    strays = _strays(tree)

    def below(node: Node, known: dict[str, Condition]) -> Iterator[tuple[Node, list[Condition]]]:
        if node.split is None:
            conditions = [_widened(each, strays.get((node.index, name))) for name, each in known.items()]
            if all(map(_can_hold, conditions)):
                yield node, conditions
            return
        name = node.split.column
        for branch, child in enumerate(node.children):
            condition: Condition
            if isinstance(node.split, Cut):
                so_far = known.get(name) or Range(name, bool(tree.data.has_blanks[tree.data.index[name]]))
                assert isinstance(so_far, Range)
                condition = _narrowed(so_far, node.split, branch)
            else:
                group = node.split.groups[branch]
                # A branch without rows keeps its old categories, which may now turn off higher up.
                condition = OneOf(name, group if child.rows else _arriving(tree, node, name, group))
            yield from below(child, known | {name: condition})

    return below(tree.root, {})


def _narrowed(known: Range, cut: Cut, branch: int) -> Range:
    blank = known.blank and branch == cut.blank_branch
    if branch:
        return replace(known, blank=blank, least=max(known.least, cut.threshold))
    return replace(known, blank=blank, limit=min(known.limit, cut.threshold))


def _arriving(tree: Tree, node: Node, column: str, values: tuple[str | None, ...]) -> tuple[str | None, ...]:
    for above, split, branch in tree.way_to(node):
        if isinstance(split, Grouping) and split.column == column:
            branch_of = {value: at for at, group in enumerate(split.groups) for value in group}
            largest = above.largest_branch
            values = tuple(value for value in values if branch_of.get(value, largest) == branch)
    return values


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
