"""From values to drawing units, and the ticks that label them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.charts.figures import measure
from wakagi.tree.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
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

    def value_at(self, position: float) -> float:
        share = (position - self.start) / (self.end - self.start)
        return self.least * (1 - share) + self.most * share

    def ticks(self, most_count: int) -> list[tuple[int, str]]:
        """Positions and labels at round values; fewer when the labels are long."""
        step = round_step((self.most / 2 - self.least / 2) / most_count * 2)
        if step < 1e-13 * max(abs(self.least), abs(self.most)) or not step:
            return [(round(self(self.least)), measure(self.least))]
        indexes = range(math.ceil(self.least / step - 1e-9), math.floor(self.most / step + 1e-9) + 1)
        ticks = [(round(self(index * step)), measure(index * step, step)) for index in indexes]
        longest = max((len(label) for _, label in ticks), default=0)
        return ticks[len(ticks) // 2 :][:1] if longest > 12 else ticks[:: 2 if longest > 7 else 1]


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    if not 1e-300 < least < 1e307:
        return 0.0
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def round_top(value: float) -> float:
    """A round number, not far above the value, whose half is round too."""
    if value < 1e-300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    factors = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)
    return next(factor * power for factor in factors if factor * power >= value * (1 - 1e-9))
