"""A forest's random draws. Each is a hash of the seed and its place, so that a tree is the same whether it
grows alone or among others, on any machine."""

import numpy as np

from wakagi.tree.arrays import Array, Ints

_STEP, _FIRST_FACTOR, _SECOND_FACTOR = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64
)


def derive(seeds: Array, places: Array | int) -> Array:
    """A new seed for each seed and place, by SplitMix64."""
    mixed = seeds + np.array(places + 1, np.uint64, ndmin=1) * _STEP
    mixed ^= mixed >> 30
    mixed *= _FIRST_FACTOR
    mixed ^= mixed >> 27
    mixed *= _SECOND_FACTOR
    mixed ^= mixed >> 31
    return mixed


def below(seeds: Array, bound: Array | int) -> Ints:
    """A random index below the bound for each seed."""
    return ((seeds >> 32).view(np.int64) * bound >> 32).astype(np.intp, copy=False)


def draw_rows(seeds: Array, rows: int, draws: int) -> Ints:
    """The rows that each tree draws, in order: trees × draws."""
    return below(derive(seeds[:, None], np.arange(draws)), rows)


def bootstrap(seeds: Array, rows: int, draws: int) -> Ints:
    """How many times each tree draws each row: trees × rows."""
    drawn = draw_rows(seeds, rows, draws)
    drawn += np.arange(len(seeds))[:, None] * rows
    return np.bincount(drawn.ravel(), minlength=len(seeds) * rows).reshape(len(seeds), rows)


def draw_columns(seeds: Array, columns: int, count: int) -> Ints:
    """The variables that each node draws, count × nodes. A larger count begins with the same draws."""
    steps = np.arange(count)[:, None]
    picks = (below(derive(~seeds, steps), columns - steps) + steps) * len(seeds) + np.arange(len(seeds))
    deck = np.arange(columns, dtype=np.int32).repeat(len(seeds))
    drawn = np.empty((count, len(seeds)), np.intp)
    for step, pick in enumerate(picks):
        drawn[step] = deck.take(pick)
        deck[pick] = deck[step * len(seeds) : (step + 1) * len(seeds)].copy()
    return drawn
