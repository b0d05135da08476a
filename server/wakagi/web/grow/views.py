"""The Grow screen."""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from wakagi.cache import derived
from wakagi.classroom.checking import check
from wakagi.classroom.permissions import Permissions
from wakagi.errors import UserError
from wakagi.i18n import language
from wakagi.messages import Message
from wakagi.session.growing import next_to_grow
from wakagi.session.labelling import leaves_to_label
from wakagi.session.splitting import why_stopped
from wakagi.session.workbench import Stop, Workbench
from wakagi.tree.fitted import Node
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import Cut, Split
from wakagi.web.components import rows
from wakagi.web.components.drawing.canvas import Canvas, canvas_of
from wakagi.web.components.drawing.maps import Plane
from wakagi.web.components.drawing.node_boxes import hides_loss
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.scores import scores_of
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.grow import working
from wakagi.web.grow.choice import Choice, GrowQuery, choose, led_to_labels
from wakagi.web.grow.inspector import CARDS_PER_PAGE, cards_of


class Stage(NamedTuple):
    markup: Markup
    query: str
    score: str = ""
    is_playing: bool = False


def grow_stage(context: SessionContext, query: GrowQuery) -> Stage:
    if context.bench.obstacle:
        return Stage(markup("components/obstacle.html", context=context), "")
    # Its links are relative, so everyone who looks at the same tree in the same way shares the markup.
    bench, permissions, canvas = context.bench, context.permissions, canvas_of(context.request)
    key = ("grow", language().code, bench.state.digest, permissions, query, canvas)
    return derived.get(key, lambda: _draw(bench, permissions, query, canvas), lambda stage: len(stage.markup))


def _draw(bench: Workbench, permissions: Permissions, query: GrowQuery, canvas: Canvas) -> Stage:
    labels = Labels(bench.state.sample)
    must_label = requires_labels(bench, permissions)
    query = query if permissions.grows else query.model_copy(update={"play": None})
    choice = choose(bench, led_to_labels(bench, query) if must_label else query)
    node, evaluated = choice.node, choice.evaluated
    cards = cards_of(bench, labels, choice, query.charts) if choice.search else None
    artist = TreeArtist(
        bench,
        labels,
        node,
        evaluated if choice.is_new else None,
        marks_outdated=True,
        must_label=must_label,
        canvas=canvas,
    )
    plane = Plane(bench, labels, bench.state.regions, node, (700, 640)) if bench.state.regions else None
    page = rows.row_page(
        bench,
        labels,
        bench.tree.rows_of(node),
        query.rows,
        branches=evaluated.branches if evaluated else None,
        sort=query.sort,
        descending=query.order == "down",
        favoured=[card.best_split.split.column for card in cards.cards] if cards else None,
    )
    scores, is_playing = scores_of(bench, labels), query.play is not None and _can_play(bench, permissions)
    unlabelled = leaves_to_label(bench.tree, node) if must_label else []
    if unlabelled:
        # There is no score until every leaf predicts something.
        scores[1:] = [labels.phrase("%(count)s still to label", count=len(unlabelled))]
    stage = markup(
        "grow/stage.html",
        bench=bench,
        labels=labels,
        **inspection(bench, labels, permissions, choice),
        drawing=artist.draw(),
        scores=scores,
        unlabelled=unlabelled,
        classes=labels.classes(bench),
        plane=plane,
        regions=plane
        and plane.of_tree(bench.tree, evaluated if choice.is_new else None, must_label=must_label),
        cards=cards,
        charts_per_page=CARDS_PER_PAGE,
        outdated=bool(bench.outdated([node])),
        rows=page,
        branch_names=evaluated and _branch_names(labels, evaluated.split),
        play=query.play if is_playing else None,
    )
    return Stage(stage, choice.link(rows=page.page or None), " · ".join(scores), is_playing)


def requires_labels(bench: Workbench, permissions: Permissions) -> bool:
    return permissions.must_label and bench.state.task == "classification"


def inspection(bench: Workbench, labels: Labels, permissions: Permissions, choice: Choice) -> dict[str, Any]:
    """What the templates of a node and its cut need, here and in Present."""
    node, evaluated, search = choice.node, choice.evaluated, choice.search
    stop = bench.stops([node])[0]
    return {
        "owner": permissions.writes,
        "permissions": permissions,
        "must_label": requires_labels(bench, permissions),
        "hides_loss": hides_loss,
        "choice": choice,
        "verdict": evaluated and search and not bench.hides_gains and working.verdict_of(evaluated, search),
        "stop": stop and labels.say(why_stopped(bench, stop)),
        "lift": _lift(bench, node, stop) if permissions.configures else None,
        "blanks": _blanks(bench, node, choice.split) if search else 0,
        "next_leaf": None if search else bench.next_leaf(node),
    }


def _can_play(bench: Workbench, permissions: Permissions) -> bool:
    has_room = permissions.max_leaves is None or bench.state.leaves < permissions.max_leaves
    return permissions.writes and permissions.grows and has_room and next_to_grow(bench) is not None


def _branch_names(labels: Labels, split: Split) -> list[str]:
    if isinstance(split, Cut):
        return ["←", "→"]
    return [labels.group(split.column, group) for group in split.groups]


def _blanks(bench: Workbench, node: Node, split: Split | None) -> int:
    """How many of the node's rows a cut has no number for."""
    data = bench.tree.data
    if not isinstance(split, Cut) or not data.has_blanks[data.index[split.column]]:
        return 0
    return int(np.isnan(data.values[data.index[split.column]].take(bench.tree.rows_of(node))).sum())


def _lift(bench: Workbench, node: Node, stop: Stop | None) -> dict[str, float] | None:
    """The least change of settings that lets the node be split."""
    lifts: dict[Stop | None, dict[str, float]] = {
        "rows": {"min_rows_split": max(2, node.rows)},
        "leaf_rows": {"min_rows_leaf": 1},
        "min_gain": {"min_gain": 0},
    }
    if node.depth < DEEPEST:
        lifts["depth"] = {"max_depth": node.depth + 1}
    return lifts.get(stop)


def candidate_list(context: SessionContext, query: GrowQuery) -> Markup:
    """The chosen split under every criterion, then every candidate of its variable."""
    context.permissions.require_gains()
    bench = context.bench
    choice = choose(bench, query.model_copy(update={"play": None}))
    evaluated_splits, page, total = working.candidate_page(bench, choice, query.candidates or 0)
    return markup(
        "grow/candidates.html",
        bench=bench,
        labels=context.labels,
        choice=choice,
        classes=context.labels.classes(bench),
        criteria=working.under_each_criterion(choice.evaluated.node)
        if choice.evaluated and choice.node.counts
        else [],
        evaluated_splits=evaluated_splits,
        page=page,
        total=total,
        per_page=working.CANDIDATES_PER_PAGE,
    )


def arithmetic_check(context: SessionContext, query: GrowQuery) -> Markup:
    """The address holds the student's answers as `i0`, `i1`… and `gain`."""
    context.permissions.require_gains()
    bench, typed = context.bench, context.request.query_params
    choice = choose(bench, query.model_copy(update={"play": None}))
    if choice.evaluated is None:
        raise UserError(Message("Choose a split first."))
    node = choice.evaluated.node
    impurities = [typed.get(f"i{branch}", "")[:40] for branch in range(len(node.children))]
    return markup(
        "grow/check.html",
        bench=bench,
        labels=context.labels,
        choice=choice,
        classes=context.labels.classes(bench),
        answers=check(node, bench.rules.criterion, impurities, typed.get("gain", "")[:40]),
    )
