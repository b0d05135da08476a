"""A tree's conditions, in the one form from which its rules, its code and its formula are all written."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut


@dataclass(frozen=True, slots=True)
class Range:
    """`least ≤ x < limit`, for a number, a date or a time; or a blank, if `blank` says so."""

    column: str
    blank: bool
    least: float = -math.inf
    limit: float = math.inf


@dataclass(frozen=True, slots=True)
class OneOf:
    """One of these categories or levels. None is the blank."""

    column: str
    values: tuple[str | None, ...]


Condition = Range | OneOf


def branches(bench: Workbench, node: Node) -> list[tuple[Condition, Node]]:
    """Each child with its condition, in the order to test them; none at a leaf.

    The last takes whatever the others do not, such as a category that the node never saw, so a program
    does not test it. Any other Range has only a `limit`.
    """
    split = node.split
    if split is None:
        return []
    if not isinstance(split, Cut):
        last = node.largest_branch
        order = sorted(range(len(split.groups)), key=lambda at: at == last)
        return [(OneOf(split.column, split.groups[at]), node.children[at]) for at in order]
    name, cells = split.column, bench.table.column(split.column).cells
    sides: list[Condition]
    if cells.kind == "ordered":
        levels = enumerate(cells.sides(split.threshold))
        sides = [OneOf(name, (*side, *[None] * (at == split.blank_branch))) for at, side in levels]
    else:
        sides = [
            Range(name, split.blank_branch == 0, limit=split.threshold),
            Range(name, split.blank_branch == 1, least=split.threshold),
        ]
    return list(zip(sides, node.children, strict=True))


def decision_list(bench: Workbench) -> Iterator[tuple[tuple[Condition, ...], Node]]:
    """The leaves, such that a row ends in the first whose conditions all hold. The last has none.

    This is for languages that cannot nest as deeply as a tree may grow.
    """

    def below(node: Node, tested: tuple[Condition, ...]) -> Iterator[tuple[tuple[Condition, ...], Node]]:
        if node.split is None:
            yield tested, node
            return
        *others, (_, last) = branches(bench, node)
        for condition, child in others:
            yield from below(child, (*tested, condition))
        yield from below(last, tested)

    return below(bench.tree.root, ())
