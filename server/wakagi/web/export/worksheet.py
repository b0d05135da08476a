"""A worksheet on a few of the table's rows and variables, few enough to work by hand."""

from typing import Any

import numpy as np

from wakagi.charts.figures import measure
from wakagi.export.cards import deal_cards
from wakagi.session.evaluation import greedy
from wakagi.session.state import State
from wakagi.table.model import Table
from wakagi.tree.arrays import Array
from wakagi.web.components.rows import cell_texts
from wakagi.web.components.scores import score_line
from wakagi.web.components.tree import TreeArtist
from wakagi.web.core.session_context import Visit
from wakagi.web.export.formats import Subject

DEPTH = 2


def _misses(values: Array, piles: Array) -> list[float]:
    """For each pile, how far its values lie from their mean, added up. A beginner can do that by hand."""
    groups = (values[piles == pile] for pile in np.unique(piles))
    return [float(np.abs(group - group.mean()).sum()) for group in groups]


def dealt(subject: Subject) -> tuple[State, Table]:
    cards = deal_cards(subject.bench)
    return cards.state, cards.table


def worksheet(visit: Visit, state: State, table: Table) -> dict[str, Any]:
    """`state` and `table` are those of the cards."""
    cards = visit.bench.but(state, table)
    if cards.obstacle:
        raise cards.obstacle
    bench, words = greedy(cards, depth=DEPTH), visit.words
    tree, offers = bench.tree, bench.offers(bench.tree.root)
    names = [*tree.data.names, str(bench.state.target)]
    cells = [cell_texts(words, bench.table.column(name), tree.rows) for name in names]
    target = tree.data.target.take(tree.rows)
    trials = [bench.trial(tree.root, offer.split) for offer in offers.by_column.values()]
    # By node, what the beginner's sheet counts against it.
    nodes = [tree.root, *(child for trial in trials for child in trial.node.children)]
    faults, score = [node.loss for node in nodes], score_line(bench, words)
    if bench.counts_only and not bench.problem.classes:
        pilings = [np.zeros(len(target)), *(trial.branches for trial in trials)]
        faults = [miss for piles in pilings for miss in _misses(target, piles)]
        total = words.phrase("misses add up to %(total)s", total=measure(sum(_misses(target, tree.leaf_of))))
        score = f"{words.leaves(tree.root.leaves)} · {total}"
    return {
        "visit": visit,
        "bench": bench,
        "words": words,
        "classes": words.classes(bench),
        "names": list(map(words.column, names)),
        "cards": list(zip(zip(*cells, strict=True), target.tolist(), strict=True)),
        "trials": trials,
        "faults": dict(zip(nodes, faults, strict=True)),
        "best": offers.tied,
        "drawing": TreeArtist(bench, words).draw(),
        "score": score,
        "depth": DEPTH,
    }
