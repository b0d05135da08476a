"""Which nodes of a large tree are drawn: those nearest the selected one."""

from collections import deque
from itertools import pairwise

from wakagi.tree.fitted import Node

MOST_SIBLINGS = 50


def unfold(selected: Node, budget: int) -> dict[Node, list[Node]]:
    """The drawn children of each node that is drawn open. The way to the selected node always is."""
    lineage = selected.lineage()
    opened = {node: _window(node, child) for node, child in pairwise(lineage)}
    opened[selected] = _window(selected, None)
    budget -= sum(map(len, opened.values()))
    waiting = deque(child for node in reversed(lineage) for child in opened[node] if child not in opened)
    while waiting and budget > 0:
        node = waiting.popleft()
        if 0 < len(node.children) <= min(budget, MOST_SIBLINGS):
            opened[node] = node.children
            budget -= len(node.children)
            waiting += node.children
    return opened


def _window(node: Node, around: Node | None) -> list[Node]:
    if len(node.children) <= MOST_SIBLINGS:
        return node.children
    middle = node.children.index(around) if around else 0
    first = max(0, min(middle - MOST_SIBLINGS // 2, len(node.children) - MOST_SIBLINGS))
    return node.children[first : first + MOST_SIBLINGS]
