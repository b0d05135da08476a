"""How the screen rounds an impurity or a gain, and what a calculator makes of the rounded terms."""

import math

from wakagi.tree.fitted import Node
from wakagi.tree.rules import TIE

# One value worked out in two ways differs in its last bits, and both must fall on the same side of an edge.
NUDGE = 1 + 1e-9


def places(value: float) -> int:
    """Three decimals, as textbooks give them; more for a small number and fewer for a large one."""
    size = abs(value) * NUDGE
    if size == 0:
        return 3
    if size < 1e-5 or size >= 1e15:
        return 2 - math.floor(math.log10(size))
    if size < 0.01:
        return 1 - math.floor(math.log10(size))
    return 3 if size < 100 else 2 if size < 1000 else 1 if size < 1e5 else 0


def rounded(value: float, decimals: int | None = None) -> float:
    """The value as it is shown. A half is rounded away from zero, as it is at school."""
    decimals = places(value) if decimals is None else decimals
    return round(value + math.copysign(10.0 ** (-6 - decimals), value), decimals)


def gain_by_calculator(node: Node) -> float:
    """The gain worked out from the rounded impurities, which can even be negative."""
    left_over = sum([child.rows * rounded(child.impurity) for child in node.children]) / node.rows
    gain = rounded(node.impurity) - left_over
    return gain if abs(gain) > TIE * node.impurity else 0.0
