"""The charts of the selected node, one for each variable."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wakagi.charts import marks, text
from wakagi.charts.curve import RIGHT, WIDE_RIGHT
from wakagi.charts.scales import Scale
from wakagi.session.workbench import Workbench
from wakagi.tree.node_search import BestSplit, NodeSearch
from wakagi.tree.splits import Cut, Grouping
from wakagi.web.components.drawing.categories import category_bars
from wakagi.web.components.drawing.curves import Drawn, charts_of, sparks_of
from wakagi.web.core.labels import Labels
from wakagi.web.grow.choice import Choice, cut_text, right_side

# How many categories a chart lists: the chosen one has room for more.
_FEW, _MANY = 8, 120
_GROUPINGS = 3
CARDS_PER_PAGE = 20
# The grid takes this many variables, if their names, and the levels of each, fit these widths in ems.
_GRID, _SHORT_NAME, _SHORT_LEVELS = 4, 10, 10
# Any more or longer, and the labels of the bars would meet on a phone.
_MOST_LABELLED_BARS, _LARGEST_LABEL = 6, 100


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
    is_open: bool = True  # or else it is one line
    spark: str = ""
    drawn: Drawn | None = None
    tried: float = 0  # the threshold that the handle stands on
    cut: str = ""  # the same, as it is typed
    cutter: float = 0  # its x
    bar: str = ""  # its gain, for an ordered variable
    bar_labels: Sequence[tuple[float, int, float, bool]] = ()  # percent across, y, gain, whether tried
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
    is_grid: bool

    @property
    def has_only_bars(self) -> bool:
        return all(card.drawn.levels for card in self.cards if card.drawn)

    @property
    def pages(self) -> int:
        return -(-self.total // CARDS_PER_PAGE)


def cards_of(
    bench: Workbench, labels: Labels, choice: Choice, page: int | None, *, may_pair: bool = True
) -> Cards:
    search = choice.search
    assert search is not None
    ranked, is_grid = list(search.by_column.values()), may_pair and _suits_grid(bench, labels)
    if not is_grid and not bench.hides_gains:
        unit = search.tolerance or 1
        ranked.sort(
            key=lambda best_split: (
                best_split.split.column not in search.tied,
                -round(best_split.gain / unit),
            )
        )
    names = [best_split.split.column for best_split in ranked]
    if page is None:
        page = names.index(choice.column) // CARDS_PER_PAGE if choice.column in names else 0
    page = min(page, (len(ranked) - 1) // CARDS_PER_PAGE)
    shown = ranked[page * CARDS_PER_PAGE :][:CARDS_PER_PAGE]
    opened = shown if is_grid else [each for each in shown if each.split.column == choice.column] or shown[:1]
    charts = charts_of(bench, labels, choice.node, opened, RIGHT if is_grid else WIDE_RIGHT)
    sparks = {} if is_grid or bench.hides_gains else sparks_of(bench, choice.node, shown)
    cards = []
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
        if best_split not in opened:
            card.is_open, card.spark = False, sparks.get(name, "")
        elif name in charts:
            card.drawn = charts[name]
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
        is_grid,
    )


def _suits_grid(bench: Workbench, labels: Labels) -> bool:
    names = bench.tree.data.names
    return 1 < len(names) <= _GRID and all(
        text.width(labels.column(name), 1) <= _SHORT_NAME
        and text.width("".join(bench.table.column(name).cells.levels), 1) <= _SHORT_LEVELS
        for name in names
    )


def _mark_curve(bench: Workbench, choice: Choice, search: NodeSearch, card: Card) -> None:
    cut = card.best_split.split
    assert isinstance(cut, Cut) and card.drawn
    own, chart = choice.evaluated if card.chosen else None, card.drawn.chart
    x, step = chart.x, bench.table.column(cut.column).cells.step
    if own and isinstance(own.split, Cut):
        card.tried = own.split.threshold
    elif bench.hides_gains:
        middle = x.least / 2 + x.most / 2
        card.tried = round(middle / step) * step if step else middle
    else:
        card.tried = cut.threshold
    card.cut = cut_text(bench, cut.column, card.tried)
    card.cutter = round(min(max(x(card.tried), x.start), x.end))
    if chart.bars:
        card.bar = chart.bar(card.tried, own.node.gain) if own else ""
        if x.end == WIDE_RIGHT and len(chart.bars) <= _MOST_LABELLED_BARS and not bench.counts_only:
            across = Scale(x.least, x.most, 0, 100)
            card.bar_labels = [
                (
                    round(across(at), 1),
                    round(chart.gain(gain)),
                    gain * (gain > search.tolerance),
                    at == card.tried,
                )
                for at, gain in chart.bars
                if chart.gain.most <= _LARGEST_LABEL or at == card.tried
            ]
    elif not bench.hides_gains:
        card.peak = round(x(cut.threshold)), round(chart.gain(card.best_split.gain))
    if search.rules.cuts == "grid" and not (bench.hides_gains or chart.bars):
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
    listed, card.unlisted = category_bars(data, rows, name, _MANY if card.chosen else _FEW)
    two_sided = search.rules.categories == "subsets" and len(split.groups) == 2
    groups = split.groups if two_sided else (tuple(category for group in split.groups for category in group),)
    # Each address spells out one whole side, so very long ones are not offered.
    movable = two_sided and len(listed) + card.unlisted <= 4 * _MANY
    right = set(groups[-1])
    sent = choice.parts.get("right") if card.chosen else "" if bench.hides_gains else None
    if two_sided and sent is not None:
        asked = set(sent.split("."))
        everything = sorted((category for group in groups for category in group), key=code_of.__getitem__)
        right = {category for category in everything if str(code_of[category]) in asked}
        groups = (
            tuple(category for category in everything if category not in right),
            tuple(category for category in everything if category in right),
        )

    def describe(category: str | None) -> Category:
        code = code_of[category]
        bar = listed[code]
        moved = (
            choice.other(
                name, node=choice.node.path, right=right_side(bench, name, tuple(right ^ {category}))
            )
            if movable
            else None
        )
        return Category(category, code, bar.rows, bar.parts, bar.mean, moved)

    card.sides = [
        [describe(category) for category in group if code_of.get(category) in listed] for group in groups
    ]
    card.approximate = search.is_approximate(name) and not bench.hides_gains
    if card.chosen and movable and len(listed) > 2 and not bench.hides_gains:
        card.groupings = [
            (grouping, gain, choice.address_of(bench, grouping))
            for grouping, gain in search.groupings(name, _GROUPINGS)
        ]
