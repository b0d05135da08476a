"""The gain curves of a node's number variables, on one shared gain axis."""

from markupsafe import Markup

from wakagi.cache import derived
from wakagi.charts.curve import RIGHT, CurveChart, curve_charts
from wakagi.charts.figures import tick
from wakagi.charts.scales import round_top
from wakagi.charts.strips import Strip
from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node
from wakagi.tree.node_search import BestSplit, NodeSearch
from wakagi.tree.splits import Cut
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup

CHARTS_PER_PAGE = 8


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
) -> dict[str, tuple[CurveChart, Markup]]:
    """Each number variable's chart, and the markup for the part of it that no choice changes."""
    columns = tuple(best_split.split.column for best_split in shown if isinstance(best_split.split, Cut))
    if not columns:
        return {}

    def draw() -> dict[str, tuple[CurveChart, Markup]]:
        search = bench.search(node)
        top = None if bench.hides_gains else _top_gain(search)
        charts = curve_charts([search.curve(name) for name in columns], search.data.target, top, right)
        gain = charts[0].gain
        levels = () if bench.counts_only else (0, gain.most)
        ticks = [(round(gain(level)) + 7, tick(level)) for level in levels]
        drawn = {
            name: (chart, markup("charts/curve.svg", chart=chart, gain_ticks=ticks))
            for name, chart in zip(columns, charts, strict=True)
        }
        # The backdrops hold the dots now, and the cache need not hold them twice.
        for chart in charts:
            chart.strip = Strip([], target=chart.strip.target)
        return drawn

    return derived.get(
        (
            "charts",
            labels.language.code,
            bench.key_of(node),
            columns,
            bench.counts_only,
            bench.hides_gains,
            right,
        ),
        draw,
        lambda made: sum(1000 + 2 * len(backdrop) for _, backdrop in made.values()),
    )
