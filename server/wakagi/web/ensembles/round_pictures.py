"""The two pictures of one round of boosting: what is predicted so far, and what is left over."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from wakagi.charts import marks
from wakagi.charts.clock import round_moments
from wakagi.charts.figures import measure, percent, whole
from wakagi.charts.plot import Plot, padded
from wakagi.charts.scales import Scale
from wakagi.session.studies.boosting import scores_after
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats, Ints, evenly
from wakagi.tree.ensembles.boosting import Boosted, BoostingPlan
from wakagi.tree.ensembles.losses import LogLoss
from wakagi.web.components.drawing.listings import Listing
from wakagi.web.components.drawing.maps import Plane
from wakagi.web.core.labels import Labels

_MOST_ROWS, _LISTED_ROWS = 1200, 20
# The cells in which the prediction is worked out: along a line, and across and up a map.
_LINE_CELLS, _MAP_CELLS = (300, 1), (72, 48)
# How many strengths of colour, and sizes of mark, there are. The stylesheet has a class for each strength.
_GRADES = 8
_JITTERS = (0.618034, 0.754878)


def amount(bench: Workbench, labels: Labels, value: float) -> str:
    """A score, or a part of one: log-odds for classes, and else in the target's own form."""
    size = measure(round(abs(value), 3)) if bench.problem.classes else labels.prediction(bench, abs(value))
    return "−" + size if value < 0 else size


def signed(bench: Workbench, labels: Labels, value: float) -> str:
    return ("+" if value > 0 else "") + amount(bench, labels, value)


def _grades(shares: Floats) -> Ints:
    return np.clip(shares * _GRADES, 0, _GRADES - 1).astype(np.intp)


class RoundPictures:
    """The round that adds tree `number`, for one output. May raise `Pending`."""

    def __init__(
        self, plane: Plane, plan: BoostingPlan, model: Boosted, number: int, output: int, followed: int
    ) -> None:
        self.plane, self.model, self.output = plane, model, output
        bench, data, axes = plane.bench, plane.bench.tree.data, plane.axes
        rows = bench.tree.rows[evenly(len(bench.tree.rows), _MOST_ROWS)]
        counts = _MAP_CELLS if data.class_count else _LINE_CELLS
        (across, xs), (up, ys) = (axis.probes(count) for axis, count in zip(axes, counts, strict=True))
        self._edges = plane.plot.x.whole(across), plane.plot.y.whole(up)
        cells = plane.held[:, None].repeat(len(xs) * len(ys), axis=1)
        for axis, along in zip(axes, np.meshgrid(xs, ys), strict=True):
            if axis.column is not None:
                cells[axis.column] = along.ravel()
        values = np.concatenate([data.values.take(rows, axis=1), cells], axis=1)
        scores = scores_after(bench, plan, number - 1, values)
        said = model.values_of(slice(number - 1, number), values)[0, output]
        self._rows, self._target = rows, data.target.take(rows)
        self._row_scores, self._cell_scores = np.split(scores, [len(rows)], axis=1)
        self._row_said, self._cell_said = np.split(said, [len(rows)])
        self._residuals = model.loss.residuals(self._target, self._row_scores)[output]
        self._xs, self._ys = self._places(rows)
        self._placed = ~np.isnan(self._xs + self._ys)
        self._followed = followed

    def _places(self, rows: Ints) -> tuple[Floats, Floats]:
        data = self.plane.bench.tree.data
        xs, ys = (axis.places(data, rows, step) for axis, step in zip(self.plane.axes, _JITTERS, strict=True))
        return xs, ys if data.class_count else data.target.take(rows)

    def ring(self, plot: Plot, height: float | None = None) -> tuple[int, int] | None:
        """Where the followed row is, at its own height unless given one; None if it is off the plot."""
        xs, ys = self._places(np.array([self._followed]))
        x, y = plot.x(xs.item()), plot.y(ys.item() if height is None else height)
        is_inside = plot.x.start <= x <= plot.x.end and plot.y.end <= y <= plot.y.start
        return (round(x), round(y)) if is_inside else None

    # A number target

    @cached_property
    def residual_plot(self) -> Plot:
        """Its scale is the same in every round, so that the residuals can be seen to shrink."""
        plot, reach = self.plane.plot, float(np.abs(self._target - self.model.start[0]).max())
        up = Scale(*padded(-reach, reach), plot.y.start, plot.y.end)
        bench, labels = self.plane.bench, self.plane.labels
        if bench.target.kind != "time":
            return replace(plot, y=up, y_ticks=up.ticks(5))
        sizes = [at for at, _ in round_moments(bench.target.cells, 0, up.most, 3)]
        marked = sorted({*sizes, *(-size for size in sizes)})
        return replace(plot, y=up, y_ticks=[(round(up(at)), amount(bench, labels, at)) for at in marked])

    def _steps(self, plot: Plot, heights: Floats) -> str:
        levels, edges = plot.y.whole(heights).clip(plot.y.end, plot.y.start), self._edges[0]
        changes = np.diff(levels).nonzero()[0] + 1
        return f"M{edges[0]} {levels[0]}{marks.repeat('H%dV%d', edges[changes], levels[changes])}H{edges[-1]}"

    def _at_rows(self, plot: Plot, heights: Floats, pattern: str) -> str:
        heights = heights.clip(plot.y.least, plot.y.most)
        return plot.line(self._xs[self._placed], heights[self._placed], pattern)

    def lines(self) -> tuple[str, str, str]:
        """The prediction before and after this round, and the round's tree, for a model of the axis alone."""
        before, plot = self._cell_scores[0], self.plane.plot
        after = before + self.model.learning_rate * self._cell_said
        return (
            self._steps(plot, before),
            self._steps(plot, after),
            self._steps(self.residual_plot, self._cell_said),
        )

    def dashes(self) -> tuple[str, str]:
        """Each row's prediction so far, and what the round's tree says for it."""
        dash = "M%d %dm-6 0h12"
        so_far = self._at_rows(self.plane.plot, self._row_scores[0], dash)
        return so_far, self._at_rows(self.residual_plot, self._row_said, dash)

    def specks(self) -> tuple[str, str, str]:
        """The rows, their residuals, and a stem from each residual to zero."""
        plot, stem = self.residual_plot, f"M%d %dV{round(self.residual_plot.y(0))}"
        rows = self._at_rows(self.plane.plot, self._target, "M%d %dh0")
        return (
            rows,
            self._at_rows(plot, self._residuals, "M%d %dh0"),
            self._at_rows(plot, self._residuals, stem),
        )

    # Classes

    def _fills(self, colours: list[str], strengths: Floats) -> list[tuple[str, int, str]]:
        """A colour, a grade and a path for each look that the cells have."""
        across, up = (edges.tolist() for edges in self._edges)
        looks, width = list(zip(colours, _grades(strengths).tolist(), strict=True)), len(across) - 1
        paths: dict[tuple[str, int], list[str]] = {}
        for line in range(len(up) - 1):
            start = 0
            for look, run in groupby(looks[line * width : (line + 1) * width]):
                stop = start + len(list(run))
                corner = f"M{across[start]} {up[line]}"
                paths.setdefault(look, []).append(f"{corner}H{across[stop]}V{up[line + 1]}H{across[start]}z")
                start = stop
        return [(*look, "".join(parts)) for look, parts in paths.items()]

    def likeliest(self) -> list[tuple[str, int, str]]:
        """The map so far: the likeliest class, coloured more strongly the likelier it is."""
        assert isinstance(self.model.loss, LogLoss)
        shares = self.model.loss.probabilities(self._cell_scores)
        even = 1 / len(shares)
        colours = list(map(marks.colour, shares.argmax(axis=0).tolist()))
        return self._fills(colours, (shares.max(axis=0) - even) / (1 - even))

    def pushes(self, label: int) -> list[tuple[str, int, str]]:
        """The round's tree, in the colour of its class where it raises that class's score."""
        other = marks.colour(0) if self.model.loss.outputs == 1 else "plain"
        colours = [marks.colour(label) if said > 0 else other for said in self._cell_said.tolist()]
        return self._fills(colours, np.abs(self._cell_said) / 3)

    def sized_marks(self) -> list[tuple[float, list[tuple[str, str]]]]:
        """The rows' marks at each scale, which grows with the residual."""
        plot, found = self.plane.plot, []
        grades = _grades(np.abs(self._residuals))
        for grade in np.unique(grades[self._placed]).tolist():
            own, scale = self._placed & (grades == grade), round(0.6 + grade * 0.3, 1)
            xs, ys = np.rint(plot.x(self._xs[own]) / scale), np.rint(plot.y(self._ys[own]) / scale)
            found.append((scale, marks.clouds(xs.astype(np.intp), ys.astype(np.intp), self._target[own])))
        return found

    def listings(self, label: int) -> tuple[Listing, Listing]:
        """Both pictures' figures, for some of the rows."""
        bench, labels, loss = self.plane.bench, self.plane.labels, self.model.loss
        some = evenly(len(self._rows), _LISTED_ROWS)
        numbers = [whole(row + 1) for row in self._rows[some].tolist()]
        if isinstance(loss, LogLoss):
            actual = [labels.prediction(bench, value) for value in self._target[some].tolist()]
            so_far = list(map(percent, loss.probabilities(self._row_scores)[label, some].tolist()))
            heading = labels.phrase("probability of “%(label)s”", label=labels.prediction(bench, label))
        else:
            actual = [labels.actual(bench, value) for value in self._target[some].tolist()]
            so_far = [amount(bench, labels, score) for score in self._row_scores[0, some].tolist()]
            heading = labels.phrase("predicted")
        residuals, said = (
            [signed(bench, labels, value) for value in part[some].tolist()]
            for part in (self._residuals, self._row_said)
        )
        row = labels.phrase("Row of the table")
        is_whole = len(numbers) == len(bench.tree.rows)
        note = "" if is_whole else labels.phrase("Only some of the training rows are listed.")
        return (
            Listing(
                (row, labels.phrase("actual"), heading), list(zip(numbers, actual, so_far, strict=True)), note
            ),
            Listing(
                (row, labels.phrase("residual"), labels.phrase("the tree’s value")),
                list(zip(numbers, residuals, said, strict=True)),
                note,
            ),
        )
