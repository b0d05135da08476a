"""A worksheet on a few of the table's rows and variables, few enough to work by hand."""

from typing import Any

from wakagi.export.cards import deal_cards
from wakagi.session.judging import greedy
from wakagi.web.views.rows import cell_texts
from wakagi.web.views.scores import score_line
from wakagi.web.views.tree import TreeArtist
from wakagi.web.visit import Visit

DEPTH = 2


def worksheet(visit: Visit) -> dict[str, Any]:
    visit.allowed.require_growth()
    cards = deal_cards(visit.bench)
    if cards.obstacle:
        raise cards.obstacle
    bench, words = greedy(cards, depth=DEPTH), visit.words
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
