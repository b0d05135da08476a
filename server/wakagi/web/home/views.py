"""The cards on the home page."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import numpy as np
from babel.dates import format_timedelta

from wakagi.charts import marks
from wakagi.charts.scales import Scale
from wakagi.i18n import SampleText, language
from wakagi.session.apply import start
from wakagi.session.sources.samples import sample_source
from wakagi.store.records import Session
from wakagi.table.limits import Limits
from wakagi.table.samples import SAMPLES
from wakagi.web.core import urls
from wakagi.web.core.labels import Labels

_DOTS = 130


@dataclass(frozen=True, slots=True)
class SampleCard:
    name: str
    text: SampleText
    rows: str
    picture: list[tuple[str, str]]


def sample_cards() -> list[SampleCard]:
    labels = Labels()
    return [
        SampleCard(name, language().sample(name), labels.rows(sample_source(name).table.rows), _picture(name))
        for name in SAMPLES
    ]


@cache
def _picture(name: str) -> list[tuple[str, str]]:
    """The sample's two most telling variables, or for regression the best one against the target."""
    bench = start(sample_source(name), Limits()).bench
    data = bench.tree.data
    search = sorted(bench.search(bench.tree.root).by_column.values(), key=lambda best_split: -best_split.gain)
    columns = [data.index[best_split.split.column] for best_split in search]
    columns = ([column for column in columns if not data.is_category[column]] or columns)[:2]
    rows = np.arange(0, data.rows, -(-data.rows // _DOTS))
    axes = (
        data.values[columns][:, rows]
        if data.class_count
        else np.stack([data.values[columns[0]], data.target])[:, rows]
    )
    if data.is_category[columns[0]]:
        axes = axes + np.random.default_rng(0).normal(0, 0.13, axes.shape)
    filled = ~np.isnan(axes).any(axis=0)
    (xs, ys), rows = axes[:, filled], rows[filled]
    x, y = Scale(xs.min(), xs.max(), 24, 196), Scale(ys.min(), ys.max(), 196, 24)
    return marks.clouds(x.whole(xs), y.whole(ys), data.target[rows] if data.class_count else rows * 0)


def owned_trees(sessions: list[Session]) -> list[tuple[str, str, str]]:
    """Each one's address, title and description."""
    found = []
    for session in sessions:
        labels = Labels(session.state.sample)
        age = datetime.fromtimestamp(session.updated - 1, UTC) - datetime.now(UTC)
        when = format_timedelta(age, granularity="minute", add_direction=True, locale=language().code)
        size = labels.phrase("Room") if session.is_room else labels.leaves(session.state.leaves)
        found.append((urls.session(session), labels.name_of(session), f"{size} · {when}"))
    return found
