"""The pictures and cards on the home page."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import numpy as np
from babel.dates import format_timedelta

from wakagi.charts.skeleton import Skeleton, skeleton
from wakagi.i18n import SampleText, language, speaking
from wakagi.session.apply import apply, start
from wakagi.session.commands import Grow, SplitNode
from wakagi.session.sources.samples import sample_source
from wakagi.session.workbench import Workbench
from wakagi.store.records import Session
from wakagi.table.edits.types import DeleteRows
from wakagi.table.limits import Limits
from wakagi.table.samples import SAMPLES
from wakagi.tree.splits import ROOT
from wakagi.web.components.drawing.canvas import Canvas
from wakagi.web.components.drawing.maps import shading
from wakagi.web.components.drawing.node_boxes import ROOMY_FORM
from wakagi.web.components.drawing.tree import Drawing, TreeArtist
from wakagi.web.components.progress import Progress, progress_of
from wakagi.web.core import urls
from wakagi.web.core.labels import Labels

_FEATURED = ("penguins", "iris", "animals", "titanic", "health_check", "cars")


@dataclass(frozen=True, slots=True)
class SampleCard:
    name: str
    text: SampleText
    tree: Skeleton


@dataclass(frozen=True, slots=True)
class OwnedCard:
    address: str
    title: str
    about: str
    progress: Progress | None


def sample_cards() -> tuple[list[SampleCard], list[SampleCard]]:
    """Those that are always shown, and the rest."""
    cards = {name: SampleCard(name, language().sample(name), _thumbnail(name)) for name in SAMPLES}
    return [cards.pop(name) for name in _FEATURED], list(cards.values())


@cache
def _thumbnail(sample: str) -> Skeleton:
    # The first split is asked for, as automatic growth makes none on XOR.
    bench = apply(start(sample_source(sample), Limits()).bench, SplitNode(node=ROOT)).bench
    bench = apply(bench, Grow()).bench
    return skeleton(bench.tree, 150, 70, shading(bench))


@cache
def _penguins() -> Workbench:
    """Without the two that were not measured, so that no branch needs to mention blanks."""
    bench = start(sample_source("penguins"), Limits()).bench
    unmeasured = np.flatnonzero(np.isnan(bench.table.column("flipper_length_mm").cells.numbers))
    return apply(apply(bench, DeleteRows(rows=unmeasured.tolist())).bench, Grow(max_leaves=3)).bench


@cache
def pictured_tree(code: str) -> Drawing:
    """It is drawn once for each language."""
    with speaking(code):
        labels, canvas = Labels("penguins"), Canvas(440, 205)
        return TreeArtist(_penguins(), labels, own=False, canvas=canvas, forms=[ROOMY_FORM]).draw()


def owned_cards(sessions: list[Session]) -> list[OwnedCard]:
    found = []
    for session in sessions:
        labels, progress = Labels(session.state.sample), progress_of(session)
        age = datetime.fromtimestamp(session.updated - 1, UTC) - datetime.now(UTC)
        when = format_timedelta(age, granularity="minute", add_direction=True, locale=language().code)
        size = labels.phrase("Room") if session.is_room else labels.leaves(session.state.leaves)
        address = progress.address if progress else urls.session(session)
        if session.sheet:
            size, address = labels.phrase("Homework"), address + "/homework"
        found.append(OwnedCard(address, labels.name_of(session), f"{size} · {when}", progress))
    return found
