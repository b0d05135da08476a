"""What a tree predicts across a plane of two variables, as exact rectangles."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wakagi.charts.plot import padded
from wakagi.charts.scales import round_step
from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.fitted import Node, Tree
from wakagi.tree.splits import Cut, Split

Spans = list[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Axis:
    column: int | None  # None when it shows no variable
    range: tuple[float, float]
    codes: tuple[int, ...] = ()  # of categories or levels; the nth has the span from n to n + 1

    @classmethod
    def of(cls, data: Dataset, column: int, rows: Ints, levels: int = 0) -> "Axis":
        """`levels` is how many an ordered variable has. Each gets a span, so that thresholds fall between."""
        if levels:
            return cls(column, (0, levels), tuple(range(levels)))
        values = data.values[column].take(rows)
        if data.is_category[column]:
            codes = tuple(np.unique(values).astype(int).tolist())
            return cls(column, (0, len(codes)), codes)
        values = values[~np.isnan(values)]
        return cls(column, padded(float(values.min()), float(values.max())) if len(values) else (0, 1))

    def spans(self) -> Spans:
        return [(slot, slot + 1) for slot in range(len(self.codes))] or [self.range]

    def places(self, data: Dataset, rows: Ints, jitter: float) -> Floats:
        """Where the rows lie along the axis; NaN for a blank number or a category that it lacks."""
        scatter = 0.15 + 0.7 * (rows * jitter % 1)
        if self.column is None:
            return scatter
        values = data.values[self.column].take(rows)
        if not self.codes:
            return values
        return np.where(np.isin(values, self.codes), np.searchsorted(self.codes, values) + scatter, np.nan)

    def probes(self, count: int) -> tuple[Floats, Floats]:
        """The edges of about this many cells along the axis, and the value that stands for each cell."""
        if self.codes or self.column is None:
            return np.arange(len(self.spans()) + 1.0), np.array(self.codes or (0,), float)
        shares = np.linspace(0, 1, count + 1)
        edges = self.range[0] * (1 - shares) + self.range[1] * shares
        return edges, edges[:-1] / 2 + edges[1:] / 2

    def landmarks(self, most_count: int) -> Floats:
        """Round values along the axis, which can be printed exactly; or every category."""
        low, high = self.range
        step = round_step((high / 2 - low / 2) / most_count * 2)
        if self.codes or self.column is None or step <= 1e-13 * max(abs(low), abs(high)):
            return self.probes(1)[1]
        indexes = range(math.ceil(low / step), math.floor(high / step) + 1)
        return np.array([float(f"{index * step:.15g}") for index in indexes])


def typical_row(data: Dataset, rows: Ints) -> Floats:
    """Each variable's middle value, or commonest category, among these rows."""
    typical = np.full(len(data.names), np.nan)
    for column, values in enumerate(data.values[:, rows[:: 1 + len(rows) // 5000]]):
        values = values[~np.isnan(values)]
        if data.is_category[column]:
            typical[column] = np.bincount(values.astype(np.intp)).argmax()
        elif len(values):
            typical[column] = np.partition(values, len(values) // 2)[len(values) // 2]
    return typical


def branch_for(data: Dataset, split: Split, value: float, sizes: list[int]) -> int:
    if isinstance(split, Cut):
        return split.blank_branch if np.isnan(value) else int(value >= split.threshold)
    category = (data.variables[data.index[split.column]].categories or ())[int(value)]
    return next((at for at, group in enumerate(split.groups) if category in group), sizes.index(max(sizes)))


def divide(
    data: Dataset, node: Node, axes: tuple[Axis, Axis], held: Floats, area: tuple[Spans, Spans]
) -> Iterator[tuple[Node, tuple[Spans, Spans]]]:
    """The children that get part of the node's area, with their parts."""
    split, sizes = node.split, [child.rows for child in node.children]
    assert split is not None
    column = data.index[split.column]
    if column not in (axes[0].column, axes[1].column):
        yield node.children[branch_for(data, split, held[column], sizes)], area
        return
    side = int(column != axes[0].column)
    parts: list[Spans] = [[] for _ in sizes]
    for low, high in area[side]:
        if isinstance(split, Cut):
            parts[0] += [(low, min(high, split.threshold))] * (low < split.threshold)
            parts[1] += [(max(low, split.threshold), high)] * (high > split.threshold)
        else:
            parts[branch_for(data, split, axes[side].codes[int(low)], sizes)].append((low, high))
    for child, part in zip(node.children, parts, strict=True):
        if part:
            yield child, (area[0], part) if side else (part, area[1])


def areas(tree: Tree, axes: tuple[Axis, Axis], held: Floats) -> dict[Node, tuple[Spans, Spans]]:
    """Each node's part of the plane, with every other variable held at its value in `held`."""
    found = {tree.root: (axes[0].spans(), axes[1].spans())}
    for node in tree.nodes:
        if node.split and node in found:
            found.update(divide(tree.data, node, axes, held, found[node]))
    return found
