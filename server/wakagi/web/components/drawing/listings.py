"""The numbers behind a picture, as a table of bounded size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wakagi.charts.figures import whole
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, Floats, Ints, evenly
from wakagi.tree.fitted import Node, Tree
from wakagi.web.core.labels import Labels

MOST_LINES = 60
_NAMED_VARIABLES = 6


@dataclass(frozen=True, slots=True)
class Listing:
    headings: Sequence[str]
    lines: Sequence[Sequence[str]]
    note: str = ""


def largest_only(labels: Labels, total: int) -> str:
    """The note for a listing that stops at `MOST_LINES`."""
    if total <= MOST_LINES:
        return ""
    return labels.phrase("The largest %(count)s of %(total)s are listed.", count=MOST_LINES, total=total)


def _between(least: str, most: str) -> str:
    return least if least == most else f"{least} – {most}"


def _bands(bench: Workbench, labels: Labels, predictions: Array) -> list[tuple[str, Ints]]:
    """Each predicted value, or run of values if they are many, with the positions that have it."""
    order = predictions.argsort()
    levels, starts = np.unique(predictions[order], return_index=True)
    groups = np.split(order, starts[evenly(len(levels), MOST_LINES)][1:])
    return [
        (_between(*(labels.prediction(bench, predictions[group[end]].item()) for end in (0, -1))), group)
        for group in groups
    ]


def actual_by_prediction(bench: Workbench, labels: Labels, actual: Floats, predictions: Array) -> Listing:
    lines = []
    for band, group in _bands(bench, labels, predictions):
        values = actual[group]
        ends = _between(*(labels.actual(bench, float(end)) for end in (values.min(), values.max())))
        lines.append((band, whole(len(group)), ends, labels.amount(bench, float(values.mean()))))
    headings = (
        labels.phrase("predicted"),
        labels.phrase("rows"),
        labels.phrase("actual values"),
        labels.phrase("their mean"),
    )
    return Listing(headings, lines)


def trees_by_prediction(bench: Workbench, labels: Labels, votes: Array) -> Listing:
    lines = [(band, str(len(group))) for band, group in _bands(bench, labels, votes)]
    return Listing((labels.phrase("predicted"), labels.phrase("Trees")), lines)


def tree_shapes(labels: Labels, trees: dict[int, Tree]) -> Listing:
    lines = []
    for number, tree in trees.items():
        by_depth = sorted(tree.nodes, key=lambda node: node.depth)
        asked = list(dict.fromkeys(node.split.column for node in by_depth if node.split))
        names = labels.columns(asked[:_NAMED_VARIABLES]) + "…" * (len(asked) > _NAMED_VARIABLES)
        lines.append((str(number), whole(tree.root.leaves), str(by_depth[-1].depth), names or "–"))
    headings = (
        labels.phrase("Tree number"),
        labels.phrase("leaves"),
        labels.phrase("depth"),
        labels.phrase("variables, from the top down"),
    )
    return Listing(headings, lines)


def fallen_branches(labels: Labels, bench: Workbench, fallen: set[Node]) -> Listing:
    tops = sorted(
        (node for node in fallen if bench.tree.parent_of(node) not in fallen),
        key=lambda node: (-node.rows, node.index),
    )
    lines = [
        (labels.question(bench, node.split), str(node.depth), whole(node.rows), f"{whole(node.leaves)} → 1")
        for node in tops[:MOST_LINES]
        if node.split
    ]
    headings = (
        labels.phrase("branch that is pruned"),
        labels.phrase("depth"),
        labels.phrase("rows"),
        labels.phrase("leaves"),
    )
    return Listing(headings, lines, largest_only(labels, len(tops)))
