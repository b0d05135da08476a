"""From values to drawing units, and the ticks that label them."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.charts.figures import measure
from wakagi.tree.arrays import Floats, Ints


@dataclass(slots=True)
class Scale:
    least: float
    most: float
    start: float
    end: float

    def __call__(self, value: Any) -> Any:
        """Takes a number or an array."""
        span = self.most - self.least
        if span == math.inf:
            share = (value / 2 - self.least / 2) / (self.most / 2 - self.least / 2)
        else:
            share = (value - self.least) / span if span else value * 0 + 0.5
        return share * (self.end - self.start) + self.start

    def whole(self, values: Floats) -> Ints:
        return np.rint(self(values)).astype(np.int64)

    def value_at(self, position: Any) -> Any:
        share = (position - self.start) / (self.end - self.start)
        return self.least * (1 - share) + self.most * share

    def ticks(self, most_count: int) -> list[tuple[int, str]]:
        return [(round(position), label) for position, label in self.exact_ticks(most_count)]

    def exact_ticks(self, most_count: int) -> list[tuple[float, str]]:
        """Positions and labels at round values; fewer when the labels are long."""
        step = round_step((self.most / 2 - self.least / 2) / most_count * 2)
        if step < 1e-13 * max(abs(self.least), abs(self.most)) or not step:
            return [(self(self.least), measure(self.least))]
        values = [index * step for index in multiples(self.least, self.most, step)]
        ticks = [(self(value), measure(value, step)) for value in values]
        longest = max((len(label) for _, label in ticks), default=0)
        return ticks[len(ticks) // 2 :][:1] if longest > 12 else ticks[:: 2 if longest > 7 else 1]


def multiples(least: float, most: float, step: float) -> range:
    """Which multiples of the step lie in the range, its ends included despite rounding."""
    return range(math.ceil(least / step - 1e-9), math.floor(most / step + 1e-9) + 1)


def _rounded_up(value: float, factors: tuple[float, ...]) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return factors[bisect_left(factors, value / power * (1 - 1e-9))] * power


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    return _rounded_up(least, (1, 2, 5, 10)) if 1e-300 < least < 1e307 else 0.0


def round_top(value: float) -> float:
    """A round number, not far above the value, whose half is round too."""
    return 1.0 if value < 1e-300 else _rounded_up(value, (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
