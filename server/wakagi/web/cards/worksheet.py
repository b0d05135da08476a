"""A worksheet on a few of the table's rows and variables, few enough to work by hand."""

from typing import Any

import numpy as np

from wakagi.export.cards import deal_cards
from wakagi.session.state import State
from wakagi.session.studies.evaluation import greedy
from wakagi.table.model import Table
from wakagi.tree.arrays import Array
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.rows import brief_texts, row_names
from wakagi.web.components.scores import score_line
from wakagi.web.components.subject import Subject
from wakagi.web.core.session_context import SessionContext

DEPTH = 2


def _misses(values: Array, piles: Array) -> list[float]:
    """For each pile, how far its values lie from their mean, added up. A beginner can do that by hand."""
    groups = (values[piles == pile] for pile in np.unique(piles))
    return [float(np.abs(group - group.mean()).sum()) for group in groups]


def dealt(subject: Subject) -> tuple[State, Table]:
    cards = deal_cards(subject.bench)
    return cards.state, cards.table


def worksheet(context: SessionContext, state: State, table: Table) -> dict[str, Any]:
    """`state` and `table` are those of the cards."""
    cards = context.bench.but(state, table)
    if cards.obstacle:
        raise cards.obstacle
    bench, labels = greedy(cards, depth=DEPTH), context.labels
    tree, search = bench.tree, bench.search(bench.tree.root)
    names = [*tree.data.names, str(bench.state.target)]
    cells = [brief_texts(labels, bench.table.column(name), tree.rows) for name in names]
    target = tree.data.target.take(tree.rows)
    evaluated_splits = [
        bench.evaluate(tree.root, best_split.split) for best_split in search.by_column.values()
    ]
    # By node, what the beginner's sheet counts against it.
    nodes = [tree.root, *(child for evaluated in evaluated_splits for child in evaluated.node.children)]
    faults, score = [node.loss for node in nodes], score_line(bench, labels)
    if bench.counts_only and not bench.problem.classes:
        pilings = [np.zeros(len(target)), *(evaluated.branches for evaluated in evaluated_splits)]
        faults = [miss for piles in pilings for miss in _misses(target, piles)]
        total = labels.phrase(
            "errors add up to %(total)s", total=labels.amount(bench, sum(_misses(target, tree.leaf_of)))
        )
        score = f"{labels.leaves(tree.root.leaves)} · {total}"
    return {
        "context": context,
        "bench": bench,
        "labels": labels,
        "classes": labels.classes(bench),
        "names": list(map(labels.column, names)),
        "cards": list(
            zip(row_names(bench, labels, tree.rows), zip(*cells, strict=True), target.tolist(), strict=True)
        ),
        "evaluated_splits": evaluated_splits,
        "faults": dict(zip(nodes, faults, strict=True)),
        "best": search.tied,
        "drawing": TreeArtist(bench, labels).draw(),
        "score": score,
        "depth": DEPTH,
    }
