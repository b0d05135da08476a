"""Where things go in the story's pictures. Places are percentages, so text and marks keep their size."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from wakagi.charts.regions import Axis, areas
from wakagi.charts.scales import Scale
from wakagi.lessons.story import BILL, FLIPPER, Story
from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.fitted import Node, Tree

# Marks that are closer than this, across a dot plot, are stacked.
_MARK_WIDTH = 3.2
# Taller stacks are pressed down to this level.
_TOP_LEVEL = 7


class Mark(NamedTuple):
    """One penguin."""

    row: int
    species: int
    is_wrong: bool
    x: float = 0
    y: float = 0
    level: float = 0  # in a stack


class Region(NamedTuple):
    """A node's part of the map."""

    node: Node
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Map:
    across: Scale
    up: Scale
    regions: list[Region]  # of every node, in pre-order
    marks: list[Mark]


def scale_of(values: Floats, start: float = 0, end: float = 100) -> Scale:
    margin = 0.05 * float(np.ptp(values))
    return Scale(float(values.min()) - margin, float(values.max()) + margin, start, end)


def marks_of(tree: Tree, rows: Ints) -> list[Mark]:
    actual = tree.data.target[rows]
    wrong = tree.predictions(tree.leaves_for(tree.data.values, rows)) != actual
    return [Mark(*fields) for fields in zip(rows.tolist(), actual.tolist(), wrong.tolist(), strict=True)]


def leaf_marks(tree: Tree) -> dict[Node, list[Mark]]:
    """Each leaf's penguins, those of the species that it predicts first."""
    return {
        node: sorted(marks_of(tree, tree.rows_of(node)), key=lambda mark: (mark.is_wrong, mark.species))
        for node in tree.leaf_nodes
    }


def dot_plot(tree: Tree, values: Floats, scale: Scale) -> list[Mark]:
    """The training rows along one axis, each on the lowest level where it covers no other."""
    last_on_level: dict[int, float] = {}
    placed = []
    for mark in sorted(marks_of(tree, tree.rows), key=lambda mark: values[mark.row]):
        x = float(scale(values[mark.row]))
        level = next(level for level in count() if x - last_on_level.get(level, -100) >= _MARK_WIDTH)
        last_on_level[level] = x
        placed.append(mark._replace(x=x, y=100, level=level))
    squeeze = _TOP_LEVEL / max(_TOP_LEVEL, *last_on_level)
    return [mark._replace(level=mark.level * squeeze) for mark in placed]


def map_of(story: Story, tree: Tree, rows: Ints) -> Map:
    flippers, bills = story.values(FLIPPER), story.values(BILL)
    across, up = scale_of(flippers), scale_of(bills, 100, 0)
    axes = (
        Axis(tree.data.index[FLIPPER], (across.least, across.most)),
        Axis(tree.data.index[BILL], (up.least, up.most)),
    )
    parts, regions = areas(tree, axes, np.zeros(2)), []
    for node in tree.nodes:
        [(left, right)], [(low, high)] = parts[node]
        regions.append(Region(node, across(left), up(high), across(right) - across(left), up(low) - up(high)))
    marks = [
        mark._replace(x=float(across(flippers[mark.row])), y=float(up(bills[mark.row])))
        for mark in marks_of(tree, rows)
    ]
    return Map(across, up, regions, marks)
