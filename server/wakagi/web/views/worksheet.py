"""A worksheet on a few of the table's rows and variables, few enough to work by hand."""

from typing import Any

from wakagi.session.apply import apply, copy
from wakagi.session.judging import greedy
from wakagi.session.state import Settings
from wakagi.session.workbench import Workbench
from wakagi.table.edits import SetColumn
from wakagi.tree.validation import deal_folds
from wakagi.web.views.rows import cell_texts
from wakagi.web.views.scores import score_line
from wakagi.web.views.tree import TreeArtist
from wakagi.web.visit import Visit

CARDS, VARIABLES, DEPTH = 20, 4, 2
_MOST_BRANCHES = 4


def _handful(bench: Workbench) -> Workbench:
    tree, settings = bench.tree, bench.state.settings
    rows = tree.rows[deal_folds(tree.data, tree.rows, -(-len(tree.rows) // CARDS), settings.seed) == 0]
    small = copy(bench, rows).bench
    offers = small.offers(small.tree.root).by_column
    kept = sorted(offers, key=lambda name: -offers[name].gain)[:VARIABLES]
    if others := [name for name in small.tree.data.names if name not in kept]:
        small = apply(small, SetColumn(column=others[0], also=tuple(others[1:]), use=False)).bench
    widest = max((len(variable.categories or ()) - 1 for variable in small.tree.data.variables), default=0)
    # Gain ratio's second stage does not fit the sheet, so it is worked as information gain.
    simple = Settings(
        criterion="entropy" if settings.criterion == "gain_ratio" else settings.criterion,
        categories=settings.categories if widest <= _MOST_BRANCHES else "subsets",
    )
    detail = "beginner" if small.state.detail == "beginner" else "standard"
    return greedy(small.but(small.state.but(settings=simple, detail=detail)), depth=DEPTH)


def worksheet(visit: Visit) -> dict[str, Any]:
    visit.allowed.require_growth()
    if visit.bench.obstacle:
        raise visit.bench.obstacle
    bench, words = _handful(visit.bench), visit.words
    if bench.obstacle:
        raise bench.obstacle
    tree, offers = bench.tree, bench.offers(bench.tree.root)
    names = [*tree.data.names, str(bench.state.target)]
    cells = [cell_texts(words, bench.table.column(name), tree.rows) for name in names]
    labels = tree.data.target.take(tree.rows).tolist()
    return {
        "visit": visit,
        "bench": bench,
        "words": words,
        "classes": words.classes(bench),
        "names": list(map(words.column, names)),
        "cards": list(zip(zip(*cells, strict=True), labels, strict=True)),
        "trials": [bench.trial(tree.root, offer.split) for offer in offers.by_column.values()],
        "best": offers.tied,
        "drawing": TreeArtist(bench, words).draw(),
        "score": score_line(bench, words),
        "depth": DEPTH,
    }
