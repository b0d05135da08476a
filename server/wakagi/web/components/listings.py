"""The numbers behind a picture, as a table of bounded size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wakagi.charts.figures import measure
from wakagi.session.problem import plain_number
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.fitted import Node, Tree
from wakagi.web.core.labels import Words

MOST_LINES = 60
_NAMED_VARIABLES = 6


@dataclass(frozen=True, slots=True)
class Listing:
    headings: Sequence[str]
    lines: Sequence[Sequence[str]]
    note: str = ""


def largest_only(words: Words, total: int) -> str:
    """The note for a listing that stops at `MOST_LINES`."""
    if total <= MOST_LINES:
        return ""
    return words.phrase("The largest %(count)s of %(total)s are listed.", count=MOST_LINES, total=total)


def _between(least: str, most: str) -> str:
    return least if least == most else f"{least} – {most}"


def _bands(bench: Workbench, words: Words, predictions: Array) -> list[tuple[str, Ints]]:
    """Each predicted value, or run of values if they are many, with the positions that have it."""
    order = predictions.argsort()
    levels, starts = np.unique(predictions[order], return_index=True)
    groups = np.split(order, starts[:: -(-len(levels) // MOST_LINES)][1:])
    return [
        (_between(*(words.prediction(bench, predictions[group[end]].item()) for end in (0, -1))), group)
        for group in groups
    ]


def actual_by_prediction(bench: Workbench, words: Words, actual: Floats, predictions: Array) -> Listing:
    lines = []
    for band, group in _bands(bench, words, predictions):
        values = actual[group]
        ends = _between(plain_number(float(values.min())), plain_number(float(values.max())))
        lines.append((band, f"{len(group):,}", ends, measure(float(values.mean()))))
    headings = (
        words.phrase("predicted"),
        words.phrase("rows"),
        words.phrase("actual values"),
        words.phrase("their mean"),
    )
    return Listing(headings, lines)


def trees_by_prediction(bench: Workbench, words: Words, votes: Array) -> Listing:
    lines = [(band, str(len(group))) for band, group in _bands(bench, words, votes)]
    return Listing((words.phrase("predicted"), words.phrase("Trees")), lines)


def tree_shapes(words: Words, trees: dict[int, Tree]) -> Listing:
    lines = []
    for number, tree in trees.items():
        by_depth = sorted(tree.nodes, key=lambda node: node.depth)
        asked = list(dict.fromkeys(node.split.column for node in by_depth if node.split))
        names = words.columns(asked[:_NAMED_VARIABLES]) + "…" * (len(asked) > _NAMED_VARIABLES)
        lines.append((str(number), f"{tree.root.leaves:,}", str(by_depth[-1].depth), names or "–"))
    headings = (
        words.phrase("Tree number"),
        words.phrase("leaves"),
        words.phrase("depth"),
        words.phrase("variables, from the top down"),
    )
    return Listing(headings, lines)


def fallen_branches(words: Words, tree: Tree, fallen: set[Node]) -> Listing:
    tops = sorted(
        (node for node in fallen if tree.parent_of(node) not in fallen),
        key=lambda node: (-node.rows, node.index),
    )
    lines = [
        (words.question(node.split), str(node.depth), f"{node.rows:,}", f"{node.leaves:,} → 1")
        for node in tops[:MOST_LINES]
        if node.split
    ]
    headings = (
        words.phrase("branch that falls"),
        words.phrase("depth"),
        words.phrase("rows"),
        words.phrase("leaves"),
    )
    return Listing(headings, lines, largest_only(words, len(tops)))
