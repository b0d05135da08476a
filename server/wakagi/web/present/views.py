"""What Present shows: the tree or its map after any number of splits, or a node's gain curve."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup
from pydantic import Field

from wakagi.session.workbench import Workbench
from wakagi.web.components.drawing.canvas import Canvas, canvas_of
from wakagi.web.components.drawing.maps import Plane, shading
from wakagi.web.components.drawing.node_boxes import FORMS, ROOMY_FORM, Form
from wakagi.web.components.drawing.tree import Drawing, TreeArtist
from wakagi.web.components.scores import awaiting_labels, score_line
from wakagi.web.core import urls
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.grow.choice import GrowQuery, choose
from wakagi.web.grow.inspector import cards_of
from wakagi.web.grow.views import inspection, requires_labels

_MAP_SIZE = (1100, 700)
# Questions and predictions alone: roomy if they can be, and else as tight as on Grow.
_PLAIN_FORMS = (
    ROOMY_FORM,
    Form("bare", 170, 420, is_terse=True, least_width=76, ease=6),
    Form("bare", 110, 200, is_terse=True, least_width=76, ease=6),
    Form("bare", 170, 420, is_terse=True, least_width=60, ease=4),
    *(form._replace(is_terse=True) for form in FORMS if form.detail == "bare"),
    Form("bare", 170, 420, is_terse=True, is_flat=True, ease=6),
    Form("bare", 100, 200, is_terse=True, is_flat=True),
    *(form for form in FORMS if form.detail == "mark"),
)


class PresentQuery(GrowQuery, frozen=True):
    """A `node` asks for its gain curve."""

    splits: int | None = Field(None, ge=0)  # how many have been replayed, if not all
    numbers: bool = False
    map: bool = False
    x: str | None = None
    y: str | None = None


def present_stage(context: SessionContext, query: PresentQuery) -> tuple[Markup, str]:
    """The markup, and the address that shows it again."""
    bench, labels = context.bench, context.labels
    if bench.obstacle:
        return markup("components/obstacle.html", context=context), ""
    made = [path for path in bench.state.splits if path in bench.tree.by_path]
    count = len(made) if query.splits is None else min(query.splits, len(made))
    replayed = bench.but(bench.state.but(splits={path: bench.state.splits[path] for path in made[:count]}))
    splits = count if count < len(made) else None
    kept = {"splits": splits, "numbers": 1 if query.numbers else None}
    here = kept | ({"map": 1, "x": query.x, "y": query.y} if query.map else {})
    address = urls.query(**here)
    must_label = requires_labels(bench, context.permissions)
    if query.map:
        view, drawn = "map", _map(bench, replayed, labels, query, must_label)
    elif query.node is None:
        view, drawn = "tree", _tree(replayed, labels, canvas_of(context.request), query.numbers, must_label)
    else:
        view, drawn = "curve", _curve(context, query, kept)
        address = drawn["choice"].link()
    coming = (bench.next_leaf(bench.tree.root) or bench.tree.root).path if splits is None else made[count]
    arguments = {
        "context": context,
        "bench": bench,
        "labels": labels,
        "classes": labels.classes(bench),
        "view": view,
        "address": address,
        "views": {
            "tree": urls.query(**kept),
            "curve": urls.query(**kept, node=query.node or coming),
            "map": urls.query(**kept, map=1),
        },
        "count": count,
        "total": len(made),
        "previous": count and urls.query(**here | {"splits": count - 1}),
        "next": splits is not None and urls.query(**here | {"splits": count + 1}),
        "numbers": query.numbers,
        "toggled": urls.query(splits=splits, numbers=None if query.numbers else 1),
        # Leaves that a later split replaces were never the student's to label.
        "score": labels.leaves(replayed.state.leaves)
        if splits is not None and awaiting_labels(replayed, must_label=must_label)
        else score_line(replayed, labels, must_label=must_label),
    }
    return markup("present/stage.html", **arguments | drawn), address


def _tree(
    replayed: Workbench, labels: Labels, canvas: Canvas, numbers: bool, must_label: bool
) -> dict[str, Any]:
    tree, shade = replayed.tree, shading(replayed)
    # A tree too large to draw whole stays open around the latest split.
    latest = tree.by_path.get(next(reversed(replayed.state.splits), ""))
    leaves = [node for node in tree.leaf_nodes if node.is_labelled or not must_label]
    colours = {leaf.path: shade(leaf.prediction) for leaf in leaves}

    def draw(forms: Sequence[Form]) -> Drawing:
        return TreeArtist(
            replayed, labels, latest, kinds=colours, must_label=must_label, canvas=canvas, forms=forms
        ).draw()

    numbered = draw(FORMS)
    has_numbers = numbered.form.detail == "full" and numbered.scale_in(canvas) >= 1
    drawing = numbered if numbers and has_numbers else draw(_PLAIN_FORMS)
    return {"drawing": drawing, "has_numbers": has_numbers}


def _map(
    bench: Workbench, replayed: Workbench, labels: Labels, query: PresentQuery, must_label: bool
) -> dict[str, Any]:
    # The whole tree picks the axes, so that they stay put during a replay.
    axes = (query.x, query.y) if query.x else bench.state.regions or (None, None)
    plane = Plane(bench, labels, axes, size=_MAP_SIZE)
    regions = plane.of_tree(replayed.tree, must_label=must_label)
    return {"plane": plane, "regions": regions, "held": plane.held_values(replayed.tree)}


def _curve(context: SessionContext, query: PresentQuery, kept: dict[str, Any]) -> dict[str, Any]:
    bench, labels = context.bench, context.labels
    choice = choose(bench, query.model_copy(update={"play": None, "charts": None}))
    choice = choice._replace(parts=choice.parts | kept | {"node": choice.node.path})
    cards = cards_of(bench, labels, choice, None, may_pair=False) if choice.search else None
    card = next(card for card in cards.cards if card.is_open) if cards else None
    return inspection(bench, labels, context.permissions, choice) | {"cards": cards, "card": card}
