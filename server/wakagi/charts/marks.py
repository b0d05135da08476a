"""The shape and colour of each class, and whole clouds of marks as single paths."""

from collections.abc import Sequence

import numpy as np

from wakagi.tree.arrays import Array, Ints

# Twelve colours and seven shapes make 84 different pairs. The stylesheet holds the colours.
COLOURS = 12
# The units across a bar that stretches to fit.
BAR = 1000
# About ten units across, drawn from the centre.
SHAPES = (
    "m0-4.5a4.5 4.5 0 1 0 .1 0z",
    "m-4-4h8v8h-8z",
    "m0-5 5 9h-10z",
    "m0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z",
    "m0 5 5-9h-10z",
    "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
    "m-5-5h10l-10 10h10z",
)


def shape(label: int) -> str:
    return SHAPES[label % len(SHAPES)]


def colour(label: int) -> str:
    return f"c{label % COLOURS}"


def repeat(pattern: str, *coordinates: Array) -> str:
    """The pattern once for each point, filled in one operation."""
    numbers = np.empty((len(coordinates[0]), len(coordinates)), np.intp)
    for index, part in enumerate(coordinates):
        numbers[:, index] = part
    return pattern * len(numbers) % tuple(numbers.ravel().tolist())


def clouds(xs: Ints, ys: Ints, labels: Ints) -> list[tuple[str, str]]:
    """A colour and a path for each class present."""
    found = []
    for label in np.bincount(labels).nonzero()[0].tolist():
        own = labels == label
        found.append((colour(label), repeat("M%d %d" + shape(label), xs[own], ys[own])))
    return found


def specks(xs: Ints, ys: Ints, grain: int) -> str:
    """A path of dots, with at most one in each square of this size when they are many."""
    if len(xs) > 400:
        across = int(xs.max()) // grain + 1
        rows, columns = np.divmod(np.bincount(ys // grain * across + xs // grain).nonzero()[0], across)
        xs, ys = columns * grain + grain // 2, rows * grain + grain // 2
    return repeat("M%d %dh0", xs, ys)


def bar(counts: Sequence[int], width: int = BAR) -> list[tuple[str, int, int]]:
    """The colour, start and width of each class's part. The rarest still shows."""
    unit, so_far, start, parts = width / (sum(counts) or 1), 0, 0, []
    for label, count in enumerate(counts):
        if count:
            so_far += count
            end = max(round(so_far * unit), start + 1)
            parts.append((colour(label), start, end - start))
            start = min(end, width - 1)
    return parts


def largest(counts: Sequence[int], most: int) -> tuple[list[tuple[int, int]], bool]:
    """The classes present, with their counts, and whether the smallest were dropped to make room."""
    present = [pair for pair in enumerate(counts) if pair[1]]
    if len(present) <= most:
        return present, False
    return sorted(sorted(present, key=lambda pair: -pair[1])[: most - 1]), True


def histogram(heights: Array, left: int, step: int, floor: int) -> str:
    """The path of one outline round adjoining bars."""
    tops = floor - np.ceil(heights)
    return f"M{left} {floor}" + repeat(f"V%dh{step}", tops) + f"V{floor}z"


def spread_of(values: Array, least: float, most: float, bins: int, step: int, height: int) -> str:
    """A small histogram of values that lie within a range, standing on y = `height`."""
    shares = (values / 2 - least / 2) / (most / 2 - least / 2) if most / 2 > least / 2 else values * 0 + 0.5
    counts = np.bincount(np.minimum((shares * bins).astype(np.intp), bins - 1), minlength=bins)
    return histogram(counts * (height / max(counts.max(), 1)), 0, step, height)
