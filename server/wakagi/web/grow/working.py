"""How the split being tried compares with the best, and with itself under other criteria."""

from typing import Literal, NamedTuple

import numpy as np

from wakagi.session.workbench import Workbench
from wakagi.tree.evaluated_split import Trial, place_blanks, try_split
from wakagi.tree.fitted import Node
from wakagi.tree.impurity import class_impurity, gain_of
from wakagi.tree.node_search import Offers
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


def verdict_of(trial: Trial, offers: Offers) -> Verdict | None:
    best, own = offers.best, offers.by_column.get(trial.split.column)
    if best is None or own is None:
        return None
    best_for_column = trial.node.gain >= own.gain - offers.tolerance
    rivals = [name for name in offers.tied if name != trial.split.column]
    if trial.split == best.split:
        return Verdict("best", 0, True, rivals, offers.twin(trial.split.column))
    shortfall = best.gain - trial.node.gain
    if best.ratio is not None:
        shortfall = best.ratio - trial.ratio
        if shortfall <= offers.tolerance and not (own.competes and best_for_column):
            return Verdict("passed_over", 0, best_for_column, rivals)
    return Verdict("tied" if shortfall <= offers.tolerance else "short", shortfall, best_for_column, rivals)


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


def candidate_page(bench: Workbench, choice: Choice, page: int) -> tuple[list[Trial], int, int]:
    """One page of the chosen variable's candidates, its number, and how many candidates there are."""
    offers, column = choice.offers, choice.column
    if offers is None or column not in offers.by_column or column is None:
        return [], 0, 0
    rows = bench.tree.rows_of(choice.node)
    splits: list[Split | float]
    if isinstance(offers.by_column[column].split, Cut):
        splits = offers.candidates(column).thresholds.tolist()
    else:
        splits = [grouping for grouping, _ in offers.groupings(column, _MOST_GROUPINGS)]
    page = min(page, (len(splits) - 1) // CANDIDATES_PER_PAGE)
    shown = [
        place_blanks(offers.data, offers.rules, rows, column, split) if isinstance(split, float) else split
        for split in splits[page * CANDIDATES_PER_PAGE :][:CANDIDATES_PER_PAGE]
    ]
    return [try_split(offers.data, offers.rules.criterion, rows, split) for split in shown], page, len(splits)
