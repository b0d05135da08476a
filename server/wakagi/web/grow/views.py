"""The Grow screen."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from wakagi.cache import derived
from wakagi.classroom.checking import check
from wakagi.messages import Message, Refusal
from wakagi.session.growing import next_to_grow
from wakagi.session.splitting import why_stopped
from wakagi.session.workbench import Stop, Workbench
from wakagi.tree.fitted import Node
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import Cut, Split
from wakagi.web.components import rows
from wakagi.web.components.maps import Plane
from wakagi.web.components.scores import scores_of
from wakagi.web.components.tree import TreeArtist
from wakagi.web.core.labels import Words
from wakagi.web.core.rendering import markup, rendered
from wakagi.web.core.session_context import Visit
from wakagi.web.grow import working
from wakagi.web.grow.choice import GrowQuery, choose
from wakagi.web.grow.inspector import CHARTS_PER_PAGE, cards_of


class Stage(NamedTuple):
    markup: bytes
    query: str
    score: str = ""


def grow_stage(visit: Visit, query: GrowQuery) -> Stage:
    """Its links are relative, so everyone who looks at the same tree in the same way shares the markup."""
    if visit.bench.obstacle:
        return Stage(markup(visit.words.language, "components/obstacle.html", visit=visit).encode(), "")
    key = ("grow", visit.session.state.digest, query, visit.words.language.code, visit.allowed)
    return derived.get_reluctantly(key, lambda: _draw(visit, query), lambda stage: len(stage.markup))


def _draw(visit: Visit, query: GrowQuery) -> Stage:
    bench, words = visit.bench, visit.words
    choice = choose(bench, query if visit.allowed.grows else query.model_copy(update={"play": None}))
    node, trial = choice.node, choice.trial
    cards = cards_of(bench, words, choice, query.charts) if choice.offers else None
    stop = bench.stops([node])[0]
    artist = TreeArtist(bench, words, node, trial if choice.is_new else None, marks_outdated=True)
    plane = Plane(bench, words, bench.state.regions, node, (700, 640)) if bench.state.regions else None
    page = rows.row_page(
        bench,
        words,
        bench.tree.rows_of(node),
        query.rows,
        branches=trial.branches if trial else None,
        sort=query.sort,
        descending=query.order == "down",
        favoured=[card.offer.split.column for card in cards.cards] if cards else None,
    )
    scores = scores_of(bench, words)
    stage = rendered(
        words.language,
        "grow/stage.html",
        bench=bench,
        words=words,
        owner=visit.owner,
        allowed=visit.allowed,
        choice=choice,
        typed=query.cut,
        drawing=artist.draw(),
        scores=scores,
        classes=words.classes(bench),
        plane=plane,
        regions=plane and plane.of_tree(bench.tree, trial if choice.is_new else None),
        cards=cards,
        charts_per_page=CHARTS_PER_PAGE,
        menus=_menus(visit, node) if visit.owner else "",
        verdict=trial
        and choice.offers
        and not bench.hides_gains
        and working.verdict_of(trial, choice.offers),
        stop=stop and words.say(why_stopped(bench, stop)),
        lift=_lift(bench, node, stop) if visit.allowed.configures else None,
        outdated=bool(bench.outdated([node])),
        rows=page,
        branch_names=trial and _branch_names(words, trial.split),
        blanks=_blanks(bench, node, choice.split) if choice.offers else 0,
        next_leaf=None if cards else bench.next_leaf(node),
        play=query.play if query.play is not None and _can_play(visit) else None,
    )
    return Stage(stage.encode(), choice.link(rows=page.page or None), " · ".join(scores))


def _can_play(visit: Visit) -> bool:
    allowed = visit.allowed
    has_room = allowed.max_leaves is None or visit.bench.state.leaves < allowed.max_leaves
    return allowed.writes and allowed.grows and has_room and next_to_grow(visit.bench) is not None


def _menus(visit: Visit, node: Node) -> Markup:
    bench, words = visit.bench, visit.words
    data = bench.tree.data
    kinds = (bench.state.task, data.any_category, bool(data.is_category.all()))
    leaves = max(5, bench.tree.root.leaves + 1)
    return derived.get(
        (
            "menus",
            words.language.code,
            bench.rules,
            bench.state.settings.test_share > 0,
            bench.state.detail,
            bench.state.regions is None,
            kinds,
            node.path,
            leaves,
            visit.allowed,
        ),
        lambda: markup(
            words.language,
            "grow/menus.html",
            bench=bench,
            words=words,
            allowed=visit.allowed,
            path=node.path,
            leaves=leaves,
        ),
        len,
    )


def _branch_names(words: Words, split: Split) -> list[str]:
    if isinstance(split, Cut) or len(split.groups) == 2:
        return ["←", "→"]
    return rows.fitted(words, [words.group(split.column, group) for group in split.groups])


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


def candidate_list(visit: Visit, query: GrowQuery) -> Markup:
    """The chosen split under every criterion, then every candidate of its variable."""
    visit.allowed.require_gains()
    bench = visit.bench
    choice = choose(bench, query.model_copy(update={"play": None}))
    trials, page, total = working.candidate_page(bench, choice, query.candidates or 0)
    return markup(
        visit.words.language,
        "grow/candidates.html",
        bench=bench,
        words=visit.words,
        choice=choice,
        classes=visit.words.classes(bench),
        criteria=working.under_each_criterion(choice.trial.node)
        if choice.trial and choice.node.counts
        else [],
        trials=trials,
        page=page,
        total=total,
        per_page=working.CANDIDATES_PER_PAGE,
    )


def arithmetic_check(visit: Visit, query: GrowQuery) -> Markup:
    """The address holds the student's answers as `i0`, `i1`… and `gain`."""
    visit.allowed.require_gains()
    bench, typed = visit.bench, visit.request.query_params
    choice = choose(bench, query.model_copy(update={"play": None}))
    if choice.trial is None:
        raise Refusal(Message("Choose a split first."))
    node = choice.trial.node
    impurities = [typed.get(f"i{branch}", "")[:40] for branch in range(len(node.children))]
    return markup(
        visit.words.language,
        "grow/check.html",
        bench=bench,
        words=visit.words,
        choice=choice,
        classes=visit.words.classes(bench),
        answers=check(node, bench.rules.criterion, impurities, typed.get("gain", "")[:40]),
    )
