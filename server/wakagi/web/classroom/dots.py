"""Students as dots on a chart. Dots that would touch become one, which carries their number."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

# In pixels: a dot for one student, then room for two digits, three and four.
SINGLE, _NUMBERED = 6, (11, 11, 15, 19)
AIR = 1.5


@dataclass(frozen=True, slots=True)
class Dot(Generic[T]):
    x: int
    y: int
    members: list[T]

    @property
    def radius(self) -> int:
        count = len(self.members)
        return SINGLE if count == 1 else _NUMBERED[len(str(count)) - 1]


def kept_apart(points: Iterable[tuple[int, int, T]], across: float, up: float) -> list[Dot[T]]:
    """`across` and `up` are the pixels in one unit of x and of y, when the chart is at its smallest."""

    def touch(one: Dot[T], other: Dot[T]) -> bool:
        apart = math.hypot((one.x - other.x) * across, (one.y - other.y) * up)
        return apart < one.radius + other.radius + AIR

    spots: dict[tuple[int, int], list[T]] = {}
    for x, y, member in points:
        spots.setdefault((x, y), []).append(member)
    dots: list[Dot[T]] = []
    for (x, y), members in sorted(spots.items(), key=lambda spot: -len(spot[1])):
        dot = Dot(x, y, members)
        # It stands where most of its students do. As it grows, it may reach further dots.
        while other := next((each for each in dots if touch(each, dot)), None):
            dots.remove(other)
            larger, smaller = sorted((other, dot), key=lambda each: -len(each.members))
            dot = Dot(larger.x, larger.y, larger.members + smaller.members)
        dots.append(dot)
    return sorted(dots, key=lambda dot: (dot.x, dot.y))
