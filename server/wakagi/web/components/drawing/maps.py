"""Decision regions over a scatter of the rows, for a tree or a forest."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wakagi.charts import marks, text
from wakagi.charts.clock import round_moments
from wakagi.charts.plot import BOTTOM, LEFT, Plot, Ticks, frame, padded
from wakagi.charts.regions import Axis, Spans, areas, divide, typical_row
from wakagi.charts.scales import Scale
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats, Ints, evenly
from wakagi.tree.ensembles.voting import ForestResult
from wakagi.tree.evaluated_split import EvaluatedSplit
from wakagi.tree.evaluation.scores import importance
from wakagi.tree.fitted import Node, Tree
from wakagi.web.components.drawing.listings import Listing
from wakagi.web.components.drawing.map_listings import Cell, MapLister, value_label
from wakagi.web.components.rows import named_marks
from wakagi.web.core.labels import Labels

SHADES = 7
_MOST_CATEGORIES = 16
_MOST_DOTS = 1200
_PROBES = (72, 48)
_LANDMARKS = 7
_LABEL_SIZE = 28  # on a small screen, where labels are largest beside their plot
_LABEL_GAP = 10
_UP_ROOM = 80  # for a label in the usual margin


def shading(bench: Workbench) -> Callable[[float], str]:
    """The style class for a prediction: its class's colour, or one of a few shades."""
    if bench.problem.classes:
        return lambda prediction: marks.colour(int(prediction))
    scale = target_scale(bench, SHADES)
    return lambda prediction: f"s{max(0, min(int(scale(prediction)), SHADES - 1))}"


def target_scale(bench: Workbench, size: float) -> Scale:
    target = bench.tree.data.target.take(bench.tree.rows)
    return Scale(float(target.min()), float(target.max()), 0, size)


def _stride(axis: Axis) -> int:
    """Of many levels, only every so many is named."""
    return max(1, -(-len(axis.codes) // (_MOST_CATEGORIES + 1)))


@dataclass(frozen=True, slots=True)
class Regions:
    fills: list[tuple[str, str]]
    listing: Listing
    steps: str = ""  # the prediction as a line, when the target is the upward axis
    outline: str = ""  # the selected node
    tried: str = ""  # the split being tried


class Plane:
    """Two axes, and the rows on them. Several trees can be drawn on one plane."""

    def __init__(
        self,
        bench: Workbench,
        labels: Labels,
        names: tuple[str | None, str | None],
        node: Node | None = None,
        size: tuple[int, int] = (1100, 760),
    ) -> None:
        self.bench, self.labels, self.node = bench, labels, node if node and node.rows else bench.tree.root
        tree, data, target = bench.tree, bench.tree.data, str(bench.state.target)
        self.choices = [
            name
            for name, variable in zip(data.names, data.variables, strict=True)
            if len(variable.categories or ()) <= _MOST_CATEGORIES + 1
        ]
        across, up = names
        if across not in self.choices or up not in (*self.choices, target) or across == up:
            across, up = self._usual(across, up)
        self.shows_target = not data.class_count and up in (target, None)
        self.names = (across, target if self.shows_target else up if up in data.index else None)
        blank = Axis(None, (0, 1))
        cells = [bench.table.column(name).cells if name else None for name in self.names]
        first, second = (
            Axis.of(data, data.index[name], tree.rows, len(own.levels))
            if own is not None and name in data.index
            else blank
            for name, own in zip(self.names, cells, strict=True)
        )
        self.axes = (first, second)
        scale = target_scale(bench, 1) if self.shows_target else None
        upward = padded(scale.least, scale.most) if scale else second.range
        widest = max((text.width(name, _LABEL_SIZE) for name in self._slot_names(second)), default=0)
        up_room = min(max(math.ceil(widest), _UP_ROOM), size[0] // 5)
        plot = frame(first.range, upward, *size, cells=(cells[0], cells[1]), left=LEFT - _UP_ROOM + up_room)
        room = (plot.x.end - plot.x.start) / max(len(first.codes[:: _stride(first)]), 1) - _LABEL_GAP
        x_ticks = self._ticks(first, plot.x, plot.x_ticks, room, most_lines=2)
        if any("\n" in label for _, label in x_ticks):
            bottom = BOTTOM + _LABEL_SIZE
            plot = frame(
                first.range, upward, *size, cells=(cells[0], cells[1]), left=int(plot.x.start), bottom=bottom
            )
        y_ticks = plot.y_ticks if scale else self._ticks(second, plot.y, plot.y_ticks, up_room, most_lines=1)
        self.plot: Plot = replace(plot, x_ticks=x_ticks, y_ticks=y_ticks)
        self.held = typical_row(data, tree.rows_of(self.node))
        self.shade = shading(bench)
        self._lister = MapLister(bench, labels, self.axes)

    def _usual(self, *wanted: str | None) -> tuple[str | None, str | None]:
        """What was asked for, then the variables that the tree uses most, then those that it might."""
        tree = self.bench.tree
        hidden = self.bench.hides_gains
        used = (
            dict.fromkeys(tree.data.names, 0.0)
            if hidden
            else dict(zip(tree.data.names, importance(tree).tolist(), strict=True))
        )
        search = (
            self.bench.search(tree.root).by_column if not hidden and sum(map(bool, used.values())) < 2 else {}
        )
        ranked = sorted(
            self.choices, key=lambda name: (-used[name], -search[name].gain if name in search else 0)
        )
        kept = [name for name in dict.fromkeys(wanted) if name in self.choices]
        pair = kept + sorted(
            [name for name in ranked if name not in kept][: 2 - len(kept)], key=self.choices.index
        )
        across, up, *_ = (*pair, None, None)
        return across, up

    def _slot_names(self, axis: Axis) -> list[str]:
        column = axis.column
        return (
            []
            if column is None
            else [value_label(self.bench, self.labels, column, code) for code in axis.codes]
        )

    def _ticks(self, axis: Axis, scale: Scale, numbered: Ticks, room: float, most_lines: int) -> Ticks:
        if not axis.codes:
            return [] if axis.column is None else numbered
        slots = list(enumerate(self._slot_names(axis)))[:: _stride(axis)]
        return [
            (round(scale(slot + 0.5)), "\n".join(text.wrap_evenly(name, room, _LABEL_SIZE, most_lines)))
            for slot, name in slots
        ]

    @cached_property
    def _places(self) -> tuple[Ints, Floats, Floats]:
        """The rows that are drawn, and their values along each axis."""
        tree, data = self.bench.tree, self.bench.tree.data
        rows = tree.rows[evenly(len(tree.rows), _MOST_DOTS)]
        xs = self.axes[0].places(data, rows, 0.618034)
        ys = data.target.take(rows) if self.shows_target else self.axes[1].places(data, rows, 0.754878)
        drawn = ~np.isnan(xs + ys)
        return rows[drawn], xs[drawn], ys[drawn]

    @cached_property
    def named(self) -> list[tuple[int, int, str]]:
        rows, xs, ys = self._places
        return named_marks(self.bench, self.labels, rows, self.plot.x.whole(xs), self.plot.y.whole(ys))

    @cached_property
    def dots(self) -> list[tuple[bool, str, str]]:
        """Whether they lie outside the selected node, their colour, and their path."""
        tree, data = self.bench.tree, self.bench.tree.data
        rows, xs, ys = self._places
        target = data.target.take(rows)
        inside, found = np.isin(rows, tree.rows_of(self.node)), []
        shades = (
            target
            if data.class_count
            else np.minimum(target_scale(self.bench, SHADES)(target), SHADES - 1).astype(int)
        )
        for faint in (True, False):
            own = inside != faint
            # The template enlarges the marks by half, and their places with them.
            x, y = self.plot.x.whole(xs[own]) * 2 // 3, self.plot.y.whole(ys[own]) * 2 // 3
            for shade in np.unique(shades[own]).tolist():
                path = marks.repeat(
                    "M%d %d" + marks.shape(shade if data.class_count else 0),
                    x[shades[own] == shade],
                    y[shades[own] == shade],
                )
                found.append(
                    (
                        faint,
                        marks.colour(shade)
                        if data.class_count
                        else "s3"
                        if self.shows_target
                        else f"s{shade}",
                        path,
                    )
                )
        return found

    @property
    def target_range(self) -> list[str]:
        scale = target_scale(self.bench, 1)
        return [self.labels.amount(self.bench, end) for end in (scale.least, scale.most)]

    def held_values(self, tree: Tree | None = None) -> list[str]:
        """The other variables that the tree asks about, or all others, as "name = value"."""
        data = self.bench.tree.data
        asked = tree.split_columns if tree else set(data.names)
        return [
            f"{self.labels.column(name)} = {value_label(self.bench, self.labels, column, value)}"
            for column, (name, value) in enumerate(zip(data.names, self.held.tolist(), strict=True))
            if name in asked and name not in self.names
        ]

    def _rectangles(self, area: tuple[Spans, Spans]) -> str:
        x, y = self.plot.x, self.plot.y
        ups = [(y.least, y.most)] if self.shows_target else area[1]
        return "".join(
            f"M{x(left):.0f} {y(low):.0f}H{x(right):.0f}V{y(high):.0f}H{x(left):.0f}z"
            for left, right in area[0]
            for low, high in ups
        )

    def _regions(self, cells: list[Cell], listing: Listing) -> Regions:
        if self.shows_target:
            steps = sorted((left, right, prediction) for prediction, area in cells for left, right in area[0])
            x, y = self.plot.x, self.plot.y
            points = "".join(
                f" {x(left):.0f} {y(level):.0f} {x(right):.0f} {y(level):.0f}" for left, right, level in steps
            )
            return Regions([], listing, "M" + points)
        fills: dict[str, list[str]] = {}
        for prediction, area in cells:
            fills.setdefault(self.shade(prediction), []).append(self._rectangles(area))
        return Regions([(colour, "".join(paths)) for colour, paths in fills.items()], listing)

    def of_tree(
        self, tree: Tree, evaluated: EvaluatedSplit | None = None, *, must_label: bool = False
    ) -> Regions:
        found = areas(tree, self.axes, self.held)
        leaves = [node for node in found if not node.children and (node.is_labelled or not must_label)]
        cells = [(leaf.prediction, found[leaf]) for leaf in leaves]
        regions = self._regions(cells, self._lister.regions(cells))
        if self.node not in found:
            return regions
        tried = divide(tree.data, evaluated.node, self.axes, self.held, found[self.node]) if evaluated else []
        outline = self._rectangles(found[self.node]) if self.node.depth else ""
        return replace(regions, outline=outline, tried="".join(self._rectangles(area) for _, area in tried))

    def _grid(self, across: Floats, up: Floats) -> Floats:
        """Made-up rows at every pair of these values, across first."""
        values = self.held[:, None].repeat(len(across) * len(up), axis=1)
        for axis, along in zip(self.axes, (np.tile(across, len(up)), up.repeat(len(across))), strict=True):
            if axis.column is not None:
                values[axis.column] = along
        return values

    @cached_property
    def _landmarks(self) -> Floats:
        return self._grid(*map(self._landmarks_along, self.axes))

    def _landmarks_along(self, axis: Axis) -> Floats:
        if axis.column is not None:
            cells = self.bench.table.column(self.bench.tree.data.names[axis.column]).cells
            if cells.kind in ("date", "time"):
                return np.array([at for at, _ in round_moments(cells, *axis.range, _LANDMARKS)], float)
        return axis.landmarks(_LANDMARKS)[:: _stride(axis)]

    def probes(self) -> Floats:
        """Where to ask a forest: a few rows to list, then many that tile the plane."""
        tiles = self._grid(*(axis.probes(count)[1] for axis, count in zip(self.axes, _PROBES, strict=True)))
        return np.concatenate([self._landmarks, tiles], axis=1)

    def of_forest(self, forest: ForestResult) -> Regions:
        predictions = forest.probed[self._landmarks.shape[1] :]
        across, up = (axis.probes(count)[0].tolist() for axis, count in zip(self.axes, _PROBES, strict=True))
        cells: list[Cell] = []
        for line, row in enumerate(predictions.reshape(len(up) - 1, -1).tolist()):
            looks = row if self.shows_target else list(map(self.shade, row))
            starts = [at for at, look in enumerate(looks) if not at or look != looks[at - 1]]
            for start, stop in zip(starts, [*starts[1:], len(row)], strict=True):
                cells.append((row[start], ([(across[start], across[stop])], [(up[line], up[line + 1])])))
        return self._regions(cells, self._lister.grid(self._landmarks, forest.probed, forest.majorities))
