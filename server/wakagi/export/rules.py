"""The conditions of a leaf's if-then rule."""

from dataclasses import dataclass

from wakagi.tree.fitted import Node, Tree
from wakagi.tree.splits import Cut


@dataclass(frozen=True, slots=True)
class Side:
    cut: Cut
    branch: int


@dataclass(frozen=True, slots=True)
class OneOf:
    column: str
    values: tuple[str | None, ...]


def conditions_of(tree: Tree, leaf: Node) -> list[Side | OneOf]:
    """In the order asked. A category variable that is asked again narrows its first condition."""
    conditions: list[Side | OneOf] = []
    places: dict[str, int] = {}
    gone: dict[str, set[str | None]] = {}  # the values that took another branch
    for _, split, branch in tree.way_to(leaf):
        if isinstance(split, Cut):
            conditions.append(Side(split, branch))
            continue
        group, elsewhere = split.groups[branch], gone.setdefault(split.column, set())
        left = tuple(value for value in group if value not in elsewhere)
        elsewhere.update(*(other for at, other in enumerate(split.groups) if at != branch))
        if left and split.column in places:
            conditions[places[split.column]] = OneOf(split.column, left)
        else:
            places[split.column] = len(conditions)
            conditions.append(OneOf(split.column, group))
    return conditions
