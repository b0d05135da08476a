"""A few of a table's rows and variables, few enough to work by hand, that teach what the whole does."""

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.apply import apply, copy
from wakagi.session.state import Settings
from wakagi.session.workbench import Workbench
from wakagi.table.edits.apply import SetColumn
from wakagi.tree.arrays import Array, Ints

CARDS, VARIABLES = 20, 4
_MOST_BRANCHES = 4
# For each draw, the power of a class's size that sets its share. Below 1, rare classes get more.
_POWERS = (0.5,) * 20 + (1,) * 40 + (0,) * 20


def _simplified(bench: Workbench) -> Workbench:
    """Without splits or stopping rules, which were meant for many more rows."""
    state, settings = bench.state, bench.state.settings
    widest = max(len(variable.categories or ()) - 1 for variable in bench.tree.data.variables)
    # Gain ratio's second stage does not fit the sheet, so it is worked as information gain.
    simple = Settings(
        criterion="entropy" if settings.criterion == "gain_ratio" else settings.criterion,
        categories=settings.categories if widest <= _MOST_BRANCHES else "subsets",
    )
    detail = "beginner" if state.is_beginner else "standard"
    return bench.but(state.but(settings=simple, detail=detail, splits={}, passed_over={}, shifted=False))


def _shares(sizes: Ints, total: int, power: float) -> list[int]:
    """Deals out `total`: one to each group as far as they go, then in proportion to size ** power."""
    given = np.zeros(len(sizes), np.int64)
    for _ in range(total):
        claims = np.where(given == 0, sizes * float(sizes.max()), sizes**power / (given + 0.5))
        given[np.where(given < sizes, claims, -1).argmax()] += 1
    return list(given.tolist())


def _draw(classes: Array, branches: Ints, power: float, random: np.random.Generator) -> Ints:
    """Positions, sorted. Within each class they follow its own spread over the branches."""
    drawn = []
    for label, count in enumerate(_shares(np.bincount(classes), CARDS, power)):
        members = np.flatnonzero(classes == label)
        for branch, share in enumerate(_shares(np.bincount(branches[members]), count, 1)):
            drawn.append(random.choice(members[branches[members] == branch], share, replace=False))
    return np.sort(np.concatenate(drawn))


def _merit(cards: Workbench, column: str) -> tuple[bool, bool, bool]:
    """Whether a tree can grow, its first question lowers the loss, and that question is about `column`."""
    best = None if cards.obstacle else cards.search(cards.tree.root).best
    if best is None:
        return False, False, False
    root = cards.tree.root
    loss = sum(child.loss for child in cards.evaluate(root, best.split).node.children)
    return True, loss < root.loss, best.split.column == column


def deal_cards(bench: Workbench) -> Workbench:
    """The same for the same table and seed."""
    if bench.obstacle:
        raise bench.obstacle
    whole = _simplified(bench)
    tree, search = whole.tree, whole.search(whole.tree.root)
    if search.best is None:
        raise UserError(
            Message("No question divides the training rows, so there is nothing to put on a worksheet.")
        )
    column = search.best.split.column
    branches = whole.evaluate(tree.root, search.best.split).branches.astype(np.int64)
    classes = tree.data.target[tree.rows] if tree.data.class_count else np.zeros(len(tree.rows), np.int64)
    kept = sorted(search.by_column, key=lambda name: (name != column, -search.by_column[name].gain))
    if others := [name for name in tree.data.names if name not in kept[:VARIABLES]]:
        whole = apply(whole, SetColumn(column=others[0], also=tuple(others[1:]), use=False)).bench
    if len(tree.rows) <= CARDS:
        return copy(whole, tree.rows).bench
    random, tried = np.random.default_rng(bench.state.settings.seed), []
    # With many classes each has a card or two, and more draws would find nothing better.
    for power in _POWERS[:: 1 if classes.max() < CARDS // 4 else 8]:
        cards = copy(whole, tree.rows[_draw(classes, branches, power, random)]).bench
        if all(merit := _merit(cards, column)):
            return cards
        tried.append((merit, cards))
    return max(tried, key=lambda pair: pair[0])[1]
