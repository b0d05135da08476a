"""A map of regions as text: a tree's exact rectangles, or a forest's answers on a coarse grid."""

import heapq
import math
from dataclasses import dataclass

from wakagi.charts.figures import brief, exact, percent
from wakagi.charts.regions import Axis, Spans
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array, Floats
from wakagi.web.components.drawing.listings import MOST_LINES, Listing, largest_only
from wakagi.web.core.labels import Labels

Cell = tuple[float, tuple[Spans, Spans]]  # a prediction, and where it is made


def value_label(bench: Workbench, labels: Labels, column: int, value: float) -> str:
    """A variable's value as the tree holds it, in words."""
    name, categories = bench.tree.data.names[column], bench.tree.data.variables[column].categories
    if categories:
        return labels.value(name, categories[int(value)])
    if math.isnan(value):
        return "–"
    own = bench.table.column(name)
    return brief(exact(value)) if own.kind == "number" else labels.number(own, value)


@dataclass(frozen=True)
class MapLister:
    bench: Workbench
    labels: Labels
    axes: tuple[Axis, Axis]

    @property
    def _columns(self) -> list[tuple[int, int]]:
        """Each axis that shows a variable, with the variable."""
        return [(side, axis.column) for side, axis in enumerate(self.axes) if axis.column is not None]

    def _headings(self) -> list[str]:
        names = self.bench.tree.data.names
        return [*(self.labels.column(names[at]) for _, at in self._columns), self.labels.phrase("prediction")]

    def _extent(self, side: int, column: int, spans: Spans) -> str:
        axis, labels = self.axes[side], self.labels
        if spans == axis.spans():
            return labels.phrase("any")
        if axis.codes:
            names = (value_label(self.bench, labels, column, axis.codes[int(low)]) for low, _ in spans)
            return labels.language.comma.join(names)
        ((low, high),), own = spans, self.bench.table.column(self.bench.tree.data.names[column])
        # The picture's own edges are no limits.
        limits = [labels.side(own, low, 1)] if low > axis.range[0] else []
        limits += [labels.side(own, high, 0)] if high < axis.range[1] else []
        return labels.language.comma.join(limits)

    def regions(self, cells: list[Cell]) -> Listing:
        def size(cell: Cell) -> float:
            return math.prod(sum(high - low for low, high in spans) for spans in cell[1])

        listed = sorted(heapq.nlargest(MOST_LINES, cells, key=size), key=lambda cell: cell[1])
        columns = self._columns
        lines = [
            [
                *(self._extent(side, column, area[side]) for side, column in columns),
                self.labels.prediction(self.bench, prediction),
            ]
            for prediction, area in listed
        ]
        return Listing(self._headings(), lines, largest_only(self.labels, len(cells)))

    def grid(self, probes: Floats, predictions: Array, shares: Floats | None) -> Listing:
        """`shares` are those of the votes that each prediction won; a mean has none."""
        labels, columns = self.labels, [column for _, column in self._columns]
        lines = [
            [
                *(value_label(self.bench, labels, column, probe[column].item()) for column in columns),
                labels.prediction(self.bench, predictions[at].item()),
                *([] if shares is None else [percent(shares[at].item())]),
            ]
            for at, probe in sorted(enumerate(probes.T), key=lambda pair: pair[1][columns].tolist())
        ]
        headings = self._headings() + ([] if shares is None else [labels.phrase("share of the votes")])
        note = labels.phrase(
            "These are the forest’s predictions at a few points. Between the points, it may predict "
            "something else."
        )
        return Listing(headings, lines, note)
