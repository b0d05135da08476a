"""Which nodes of a large tree are drawn: those nearest the selected one."""

from collections import Counter, deque
from itertools import pairwise

from wakagi.tree.fitted import Node, Tree

MOST_SIBLINGS = 50
# A larger tree is folded until it is about this many boxes wide and this many in all.
_ABREAST, _NEARBY = 4, 20


def unfold(tree: Tree, selected: Node, whole_up_to: int) -> dict[Node, list[Node]]:
    """The drawn children of each node that is drawn open. The way to the selected node always is."""
    lineage = tree.lineage(selected)
    opened = {node: _window(node, child) for node, child in pairwise(lineage)}
    opened[selected] = _window(selected, None)
    is_small = lineage[0].end <= whole_up_to
    budget, abreast = (whole_up_to, whole_up_to) if is_small else (_NEARBY, _ABREAST)
    per_level = Counter({node.depth: len(children) for node, children in opened.items()})
    waiting = deque(child for node in reversed(lineage) for child in opened[node] if child not in opened)
    while waiting:
        node = waiting.popleft()
        is_near = is_small or abs(node.depth - selected.depth) <= 2
        if is_near and 0 < len(node.children) <= min(budget, abreast - per_level[node.depth]):
            opened[node] = node.children
            budget -= len(node.children)
            per_level[node.depth] += len(node.children)
            waiting += node.children
    return opened


def _window(node: Node, around: Node | None) -> list[Node]:
    if len(node.children) <= MOST_SIBLINGS:
        return node.children
    middle = node.children.index(around) if around else 0
    first = max(0, min(middle - MOST_SIBLINGS // 2, len(node.children) - MOST_SIBLINGS))
    return node.children[first : first + MOST_SIBLINGS]
