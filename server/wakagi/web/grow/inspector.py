"""The charts of the selected node, one for each variable."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from wakagi.charts import marks
from wakagi.charts.curve import CurveChart
from wakagi.charts.scales import Scale
from wakagi.session.workbench import Workbench
from wakagi.tree.node_search import BestSplit, NodeSearch
from wakagi.tree.splits import Cut, Grouping
from wakagi.web.components.curves import CHARTS_PER_PAGE, charts_of
from wakagi.web.core.labels import Labels
from wakagi.web.grow.choice import Choice, right_side

# How many categories a chart lists: the chosen one has room for more.
_FEW, _MANY = 8, 120
_GROUPINGS = 3


@dataclass(frozen=True, slots=True)
class Category:
    name: str | None
    code: int
    rows: int
    bar: list[tuple[str, int, int]]
    mean: float | None
    moved: str | None  # the address with this one on the other side


@dataclass(slots=True)
class Card:
    best_split: BestSplit
    index: int
    chosen: bool
    leads: bool
    wrong: int | None = None  # after its best split, for the beginner's view
    chart: CurveChart | None = None
    backdrop: Markup | None = None
    tried: float = 0  # the threshold that the handle stands on
    cutter: float = 0  # its x
    peak: tuple[float, float] | None = None
    grid: str = ""  # its points, as a path
    means: Sequence[tuple[int, int, int]] = ()  # from x, to x, at y
    sides: Sequence[list[Category]] = ()
    unlisted: int = 0
    groupings: Sequence[tuple[Grouping, float, str]] = ()
    approximate: bool = False


class Cards(NamedTuple):
    cards: list[Card]
    page: int
    total: int
    idle: list[str]  # the variables that offer no split here
    has_curves: bool

    @property
    def pages(self) -> int:
        return -(-self.total // CHARTS_PER_PAGE)


def cards_of(bench: Workbench, labels: Labels, choice: Choice, page: int | None) -> Cards:
    search = choice.search
    assert search is not None
    ranked = list(search.by_column.values())
    if len(ranked) > CHARTS_PER_PAGE and not bench.hides_gains:
        unit = search.tolerance or 1
        ranked.sort(
            key=lambda best_split: (
                best_split.split.column not in search.tied,
                -round(best_split.gain / unit),
            )
        )
    names = [best_split.split.column for best_split in ranked]
    if page is None:
        page = names.index(choice.column) // CHARTS_PER_PAGE if choice.column in names else 0
    page = min(page, (len(ranked) - 1) // CHARTS_PER_PAGE)
    shown = ranked[page * CHARTS_PER_PAGE :][:CHARTS_PER_PAGE]
    charts, cards = charts_of(bench, labels, choice.node, shown), []
    for best_split in shown:
        name = best_split.split.column
        card = Card(
            best_split,
            search.data.index[name],
            name == choice.column,
            name in search.tied and not bench.hides_gains,
        )
        if bench.state.is_beginner and search.data.class_count and not bench.hides_gains:
            card.wrong = int(
                sum(child.loss for child in bench.evaluate(choice.node, best_split.split).node.children)
            )
        if name in charts:
            card.chart, card.backdrop = charts[name]
            _mark_curve(bench, choice, search, card)
        else:
            _list_categories(bench, choice, search, card)
        cards.append(card)
    return Cards(
        cards,
        page,
        len(ranked),
        [labels.column(name) for name in search.data.names if name not in search.by_column],
        bool(charts),
    )


def _mark_curve(bench: Workbench, choice: Choice, search: NodeSearch, card: Card) -> None:
    cut, chart = card.best_split.split, card.chart
    assert isinstance(cut, Cut) and chart
    own, x = choice.evaluated if card.chosen else None, chart.x
    if bench.hides_gains:
        card.tried = x.value_at(middle := (x.start + x.end) / 2)
        card.cutter = middle
    else:
        card.tried, card.cutter = cut.threshold, round(x(cut.threshold))
        card.peak = card.cutter, round(chart.gain(card.best_split.gain))
    if own and isinstance(own.split, Cut):
        card.tried = own.split.threshold
        card.cutter = round(min(max(x(card.tried), x.start), x.end))
    if search.rules.cuts == "grid" and not bench.hides_gains:
        points = search.candidates(cut.column)
        card.grid = marks.repeat("M%d %dh0", chart.x.whole(points.thresholds), chart.gain.whole(points.gains))
    if chart.strip.target and (own or not bench.hides_gains):
        evaluated = own or bench.evaluate(choice.node, cut)
        assert isinstance(evaluated.split, Cut)
        edges = [round(x) for x in (chart.x.start, chart.x(evaluated.split.threshold), chart.x.end)]
        card.means = [
            (edges[side], edges[side + 1], round(chart.strip.target(child.prediction)))
            for side, child in enumerate(evaluated.node.children)
        ]


def _list_categories(bench: Workbench, choice: Choice, search: NodeSearch, card: Card) -> None:
    name = card.best_split.split.column
    split = choice.split if card.chosen and choice.split else card.best_split.split
    assert isinstance(split, Grouping)
    data, rows = search.data, bench.tree.rows_of(choice.node)
    code_of = data.variables[card.index].code_of
    codes, target = data.values[card.index].take(rows).astype(np.int64), data.target.take(rows)
    sizes = np.bincount(codes, minlength=len(code_of))
    listed = set((-sizes).argsort(kind="stable")[: _MANY if card.chosen else _FEW].tolist())
    listed &= set(sizes.nonzero()[0].tolist())
    card.unlisted = int(np.count_nonzero(sizes)) - len(listed)
    two_sided = search.rules.categories == "subsets" and len(split.groups) == 2
    groups = split.groups if two_sided else (tuple(category for group in split.groups for category in group),)
    # Each address spells out one whole side, so very long ones are not offered.
    movable = two_sided and len(listed) + card.unlisted <= 4 * _MANY
    right = set(groups[-1])
    is_unsplit = card.chosen and choice.problem is not None
    if two_sided and (is_unsplit or (bench.hides_gains and not card.chosen)):
        asked = set((choice.parts.get("right") or "").split(".")) if is_unsplit else set()
        everything = sorted((category for group in groups for category in group), key=code_of.__getitem__)
        right = {category for category in everything if str(code_of[category]) in asked}
        groups = (tuple(category for category in everything if category not in right), tuple(right))
    spread = None if data.class_count else Scale(float(target.min()), float(target.max()), 20, marks.BAR)

    def describe(category: str | None) -> Category:
        code = code_of[category]
        own = target[codes == code]
        mean = float(own.mean()) if spread else None
        bar = [("plain", 0, round(spread(mean)))] if spread else marks.bar(np.bincount(own).tolist())
        moved = (
            choice.other(
                name, node=choice.node.path, right=right_side(bench, name, tuple(right ^ {category}))
            )
            if movable
            else None
        )
        return Category(category, code, len(own), bar, mean, moved)

    card.sides = [
        [describe(category) for category in group if code_of.get(category) in listed] for group in groups
    ]
    card.approximate = search.is_approximate(name) and not bench.hides_gains
    if card.chosen and movable and len(listed) > 2 and not bench.hides_gains:
        card.groupings = [
            (grouping, gain, choice.address_of(bench, grouping))
            for grouping, gain in search.groupings(name, _GROUPINGS)
        ]
