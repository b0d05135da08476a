"""Every way to split a few rows in two."""

from wakagi.tree.node_search import NodeSearch
from wakagi.tree.splits import Cut, Split

# More would give too many groupings to try by hand.
MOST_CATEGORIES = 5


def candidates_of(search: NodeSearch) -> dict[Split, float]:
    """Each split and its gain, in an order that says nothing about the gains."""
    found: dict[Split, float] = {}
    for column, best in search.by_column.items():
        if isinstance(best.split, Cut):
            cuts = search.candidates(column)
            found |= zip(
                (Cut(column, at, 0) for at in cuts.thresholds.tolist()), cuts.gains.tolist(), strict=True
            )
        else:
            groupings = search.groupings(column, 2**MOST_CATEGORIES)
            found |= sorted(groupings, key=lambda pair: str(pair[0].groups))
    return found
