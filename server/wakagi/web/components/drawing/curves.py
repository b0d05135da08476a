"""The gain curves of a node's variables, on one shared gain axis."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from wakagi.cache import derived
from wakagi.charts import clock, text
from wakagi.charts.curve import RIGHT, CurveChart, curve_charts, flat_spark, level_chart, spark
from wakagi.charts.figures import tick
from wakagi.charts.scales import Scale, round_top
from wakagi.charts.strips import Strip
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.tree.fitted import Node
from wakagi.tree.node_search import BestSplit, NodeSearch
from wakagi.tree.splits import Cut
from wakagi.web.components.rows import named_marks
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup

MOST_NAMED_LEVELS = 12
_TICK_SIZE = 12.5  # set lighter than the widths that `text` knows


class Drawn(NamedTuple):
    """A chart, and the parts of it that no choice changes. Its labels keep their size at any scale."""

    chart: CurveChart
    backdrop: Markup
    ticks: Sequence[tuple[float, str]]  # along the variable: a percentage, a label
    levels: Sequence[str]  # in place of ticks, for an ordered variable
    side_ticks: Sequence[tuple[int, str]]  # of the gain and of a number target: y, label


def _top_gain(search: NodeSearch) -> float:
    """One gain axis for every chart. The exact curve can rise above the grid's best."""
    gains = [best_split.gain for best_split in search.by_column.values()]
    if search.rules.cuts == "grid":
        gains += [
            search.curve(name).gains.max()
            for name, best_split in search.by_column.items()
            if isinstance(best_split.split, Cut)
        ]
    return round_top(float(max(gains)) or search.impurity)


def charts_of(
    bench: Workbench, labels: Labels, node: Node, shown: list[BestSplit], right: int = RIGHT
) -> dict[str, Drawn]:
    """The chart of each of these variables that is cut at a threshold."""
    columns = tuple(best_split.split.column for best_split in shown if isinstance(best_split.split, Cut))
    if not columns:
        return {}

    def draw() -> dict[str, Drawn]:
        search = bench.search(node)
        target, top = search.data.target, None if bench.hides_gains else _top_gain(search)
        charts = {
            name: level_chart(search.curve(name), target, top, right)
            for name in columns
            if bench.table.column(name).kind == "ordered"
        }
        rest = [name for name in columns if name not in charts]
        charts |= zip(rest, curve_charts(list(map(search.curve, rest)), target, top, right), strict=True)
        return {name: _drawn(bench, labels, bench.table.column(name), charts[name]) for name in columns}

    key = ("charts", labels.language.code, bench.key_of(node), columns, bench.counts_only, bench.hides_gains)
    return derived.get(
        (*key, bench.state.table, right),
        draw,
        lambda made: sum(2000 + 2 * len(drawn.backdrop) for drawn in made.values()),
    )


def sparks_of(bench: Workbench, node: Node, shown: list[BestSplit]) -> dict[str, str]:
    """The path of each variable's small curve."""
    columns = tuple(best_split.split.column for best_split in shown)

    def draw() -> dict[str, str]:
        search = bench.search(node)
        top = _top_gain(search)
        return {
            name: spark(search.curve(name), top) if isinstance(split, Cut) else flat_spark(gain, top)
            for name, (split, gain, _, _) in zip(columns, shown, strict=True)
        }

    return derived.get(("sparks", bench.key_of(node), columns), draw, lambda made: 600 * len(made))


def _drawn(bench: Workbench, labels: Labels, column: Column, chart: CurveChart) -> Drawn:
    gain, target, places = chart.gain, chart.strip.target, chart.strip.places
    named = named_marks(bench, labels, *places) if places and bench.table.row_name else []
    backdrop = markup("charts/curve.svg", chart=chart, named=named)
    # The backdrop holds the dots now, and the cache need not hold them twice.
    chart.strip = Strip([], target=target)
    side = [] if bench.counts_only else [(round(gain.end), tick(gain.most))]
    if target:
        is_time = bench.table.column(str(bench.state.target)).kind == "time"
        for y, end in ((target.end + 8, target.most), (target.start - 4, target.least)):
            side.append((round(y), labels.amount(bench, end) if is_time else tick(end)))
    elif side:
        side.append((round(gain.start), "0"))
    if column.kind != "ordered":
        return Drawn(chart, backdrop, _ticks(labels, column, chart.x), (), side)
    least, count = int(chart.x.least), int(chart.x.most - chart.x.least)
    shown = range(count) if count <= MOST_NAMED_LEVELS else (0, count - 1)
    return Drawn(chart, backdrop, (), [labels.number(column, least + at) for at in shown], side)


def _ticks(labels: Labels, column: Column, x: Scale) -> list[tuple[float, str]]:
    """As many as stay apart on the smallest screen that draws this chart."""
    ticks = clock.ticks(Scale(x.least, x.most, 0, 1000), column.cells, 6)
    ticks, pixels = ticks or [(0, labels.number(column, x.least))], 160 if x.end == RIGHT else 290
    if len(ticks) > 1:
        needed = max(text.width(label, _TICK_SIZE) for _, label in ticks) + 4
        ticks = ticks[:: 1 + int(needed * 1000 / pixels / max(ticks[1][0] - ticks[0][0], 1))]
    return [(place / 10, label) for place, label in ticks]
