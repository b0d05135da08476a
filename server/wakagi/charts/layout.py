"""Where a tree's boxes go: each parent over its children, subtrees as close as their outlines allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wakagi.charts.marks import colour


@dataclass(eq=False, slots=True)
class Box:
    width: float
    height: float
    headroom: float  # the gap above it that its branch needs
    children: Sequence["Box"] = ()
    x: float = 0.0  # its centre
    y: float = 0.0  # its top


def lay_out(root: Box, gap: float, margin: float, drop: float = 0) -> tuple[int, int]:
    """Places every box, and gives the size of the whole. `drop` is added to each level's headroom."""
    outline = _pack(root, gap)
    left, right = min(low for low, _ in outline), max(high for _, high in outline)
    root.x = margin - left
    bottom = margin - drop
    for level in levels_of(root):
        top = bottom + drop + max(box.headroom for box in level)
        for box in level:
            box.x, box.y = round(box.x), top
            for child in box.children:
                child.x += box.x
        bottom = top + max(box.height for box in level)
    return round(right - left + 2 * margin), round(bottom + margin)


def levels_of(root: Box) -> Iterator[list[Box]]:
    level = [root]
    while level:
        yield level
        level = [child for box in level for child in box.children]


def _pack(box: Box, gap: float) -> list[tuple[float, float]]:
    """Sets the children's x relative to the box; gives the subtree's left and right edge at each level."""
    if not box.children:
        return [(-box.width / 2, box.width / 2)]
    outline: list[tuple[float, float]] = []
    for child in box.children:
        own = _pack(child, gap)
        child.x = max(
            (high + gap - low for (_, high), (low, _) in zip(outline, own, strict=False)), default=0
        )
        moved = [(low + child.x, high + child.x) for low, high in own]
        shared = [(low, high) for (low, _), (_, high) in zip(outline, moved, strict=False)]
        outline = shared + outline[len(shared) :] + moved[len(shared) :]
    middle = (box.children[0].x + box.children[-1].x) / 2
    for child in box.children:
        child.x -= middle
    return [(-box.width / 2, box.width / 2), *((low - middle, high - middle) for low, high in outline)]


def strands(
    start: tuple[float, float], end: tuple[float, float], counts: Sequence[int], width: float
) -> list[tuple[str, float, str]]:
    """A branch as parallel curves, one for each class: colour, stroke width and path."""
    (x0, y0), (x1, y1) = start, end
    total = sum(counts)
    parts = [(colour(label), count / total * width) for label, count in enumerate(counts) if count]
    if not parts or len(parts) > 6:
        parts = [("plain", width)]
    # Where the curve lies flat, a strand's sideways offset has to become an upward one.
    lean = 4 / 3 * max(-1, min(1, (x1 - x0) / (2.2 * (y1 - y0))))
    across, down = round(x1 - x0), round(y1 - y0)
    offset, found = -width / 2, []
    for name, part in parts:
        shift = offset + part / 2
        bend = int(down / 2 - lean * shift + 0.5)
        found.append(
            (name, round(part * 10) / 10, f"M{x0 + shift:.1f} {y0}c0 {bend} {across} {bend} {across} {down}")
        )
        offset += part
    return found
