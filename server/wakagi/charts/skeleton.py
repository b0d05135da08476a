"""A whole tree in a small space: branches as lines, leaves as marks, no words."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from wakagi.charts import marks
from wakagi.tree.fitted import Node, Tree

_MOST_NODES = 1200


@dataclass(frozen=True, slots=True)
class Skeleton:
    width: int
    height: int
    branches: list[tuple[bool, int, str]]  # whether fallen, stroke width, path
    leaves: list[tuple[bool, str, str]]  # whether fallen, colour, path
    size: int  # in leaves
    cut_at: int | None  # the depth below which it was too large to draw


def skeleton(
    tree: Tree, width: int, height: int, shade: Callable[[float], str], fallen: Container[Node] = ()
) -> Skeleton:
    """A small drawing of a tree. `fallen` nodes are being pruned; `shade` colours a regression leaf."""
    depths = sorted(node.depth for node in tree.nodes)
    deepest = depths[-1] if len(depths) <= _MOST_NODES else depths[_MOST_NODES] - 1
    nodes = [node for node in tree.nodes if node.depth <= deepest]
    ends = [node for node in nodes if not node.children or node.depth == deepest]
    across = min((width - 16) / len(ends), width / 4)
    down = min((height - 20) / max(deepest, 1), height / 2.5)
    xs = {node: width / 2 + (place - (len(ends) - 1) / 2) * across for place, node in enumerate(ends)}
    branches: dict[tuple[bool, int], list[str]] = {}
    leaves: dict[tuple[bool, str], list[str]] = {}
    for node in reversed(nodes):
        if node not in xs:
            xs[node] = (xs[node.children[0]] + xs[node.children[-1]]) / 2
    for node in nodes:
        parent = tree.parent_of(node)
        x, y, gone = round(xs[node]), round(10 + node.depth * down), parent in fallen
        if parent:
            thickness = 1 + round(8 * node.rows / tree.root.rows)
            from_x, from_y, middle = round(xs[parent]), round(y - down), round(y - down / 2)
            path = f"M{from_x} {from_y}C{from_x} {middle} {x} {middle} {x} {y}"
            branches.setdefault((gone, thickness), []).append(path)
        if not node.children or (node in fallen and not gone):
            label = int(node.prediction) if node.counts else 0
            colour = marks.colour(label) if node.counts else shade(node.prediction)
            leaves.setdefault((gone, colour), []).append(f"M{x} {y}{marks.shape(label)}")
    return Skeleton(
        width,
        height,
        [(*key, "".join(paths)) for key, paths in branches.items()],
        [(*key, "".join(paths)) for key, paths in leaves.items()],
        tree.root.leaves,
        deepest if deepest < depths[-1] else None,
    )
