"""Many SVG paths at once. Each step, such as `H120`, is looked up, which is quicker than formatting it."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

import numpy as np

from wakagi.tree.arrays import Array

# Coordinates lie below this, so that a step fits in four bytes.
EXTENT = 1000


def _steps(command: str) -> Array:
    return np.array([f"{command}{number}" for number in range(EXTENT)], "S4").view(np.uint32)


ACROSS, DOWN, MOVE_X, MOVE_Y = map(_steps, "HVM ")


def spell(steps: list[Array], counts: Iterable[int]) -> list[str]:
    """Each point takes one step from each array, where 0 is none; each path takes its count of points."""
    table = np.empty((len(steps[0]), len(steps)), np.uint32)
    for index, step in enumerate(steps):
        table[:, index] = step
    text, size = table.tobytes(), 4 * len(steps)
    return [
        text[size * start : size * stop].translate(None, b"\0").decode()
        for start, stop in pairwise(accumulate(counts, initial=0))
    ]
