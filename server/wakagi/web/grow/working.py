"""How the split being tried compares with the best, and with itself under other criteria."""

from typing import Literal, NamedTuple

import numpy as np

from wakagi.session.workbench import Workbench
from wakagi.tree.evaluated_split import EvaluatedSplit, evaluate_split, place_blanks
from wakagi.tree.fitted import Node
from wakagi.tree.impurity import class_impurity, gain_of
from wakagi.tree.node_search import NodeSearch
from wakagi.tree.rules import Criterion
from wakagi.tree.splits import Cut, Split
from wakagi.web.grow.choice import Choice

CANDIDATES_PER_PAGE = 50
_MOST_GROUPINGS = 2047


class Verdict(NamedTuple):
    kind: Literal["best", "tied", "short", "passed_over"]  # the last: gain ratio does not consider it
    shortfall: float
    best_for_column: bool
    rivals: list[str]  # the other variables whose best is the best
    twin: float | None = None  # another threshold of the same variable that is just as good


def verdict_of(evaluated: EvaluatedSplit, search: NodeSearch) -> Verdict | None:
    best, own = search.best, search.by_column.get(evaluated.split.column)
    if best is None or own is None:
        return None
    best_for_column = evaluated.node.gain >= own.gain - search.tolerance
    rivals = [name for name in search.tied if name != evaluated.split.column]
    if evaluated.split == best.split:
        return Verdict("best", 0, True, rivals, search.twin(evaluated.split.column))
    shortfall = best.gain - evaluated.node.gain
    if best.ratio is not None:
        shortfall = best.ratio - evaluated.ratio
        if shortfall <= search.tolerance and not (own.competes and best_for_column):
            return Verdict("passed_over", 0, best_for_column, rivals)
    return Verdict("tied" if shortfall <= search.tolerance else "short", shortfall, best_for_column, rivals)


def under_each_criterion(node: Node) -> list[tuple[Criterion, float, float, float]]:
    """For a split of classes: the criterion, the impurity before and after, and the gain."""
    counts = np.array([node.counts, *(child.counts for child in node.children if child.rows)])
    sizes = [child.rows for child in node.children if child.rows]
    criteria: tuple[Criterion, ...] = ("gini", "entropy", "error")
    found = []
    for criterion in criteria:
        before, *children = class_impurity(counts, criterion).tolist()
        gain = gain_of(before, sizes, children)
        found.append((criterion, before, float(np.dot(sizes, children)) / node.rows, gain))
    return found


def candidate_page(bench: Workbench, choice: Choice, page: int) -> tuple[list[EvaluatedSplit], int, int]:
    """One page of the chosen variable's candidates, its number, and how many candidates there are."""
    search, column = choice.search, choice.column
    if search is None or column not in search.by_column or column is None:
        return [], 0, 0
    rows = bench.tree.rows_of(choice.node)
    splits: list[Split | float]
    if isinstance(search.by_column[column].split, Cut):
        splits = search.candidates(column).thresholds.tolist()
    else:
        splits = [grouping for grouping, _ in search.groupings(column, _MOST_GROUPINGS)]
    page = min(page, (len(splits) - 1) // CANDIDATES_PER_PAGE)
    shown = [
        place_blanks(search.data, search.rules, rows, column, split) if isinstance(split, float) else split
        for split in splits[page * CANDIDATES_PER_PAGE :][:CANDIDATES_PER_PAGE]
    ]
    return (
        [evaluate_split(search.data, search.rules.criterion, rows, split) for split in shown],
        page,
        len(splits),
    )
