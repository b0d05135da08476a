"""The rows that become cards: all of them, or a hand of a few that teaches what the whole table does."""

from typing import NamedTuple

import numpy as np

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message
from wakagi.session.apply import apply, copy
from wakagi.session.commands import Configure
from wakagi.session.state import Settings, State
from wakagi.session.workbench import Workbench
from wakagi.table.edits.apply import SetColumn
from wakagi.table.model import Table
from wakagi.tree.arrays import Array, Ints

MOST_CARDS, MOST_VARIABLES = 360, 16
# A hand. The worksheet also asks about this many variables, whatever the cards hold.
CARDS, TEST_CARDS, VARIABLES = 20, 8, 4
TEST_SHARE = 0.25
_MOST_BRANCHES = 4
# For each draw, the power of a class's size that sets its share. Below 1, rare classes get more.
_POWERS = (0.5,) * 20 + (1,) * 40 + (0,) * 20


class Deck(NamedTuple):
    """Each row with a target is a card, and the test rows are the test deck."""

    state: State  # with no splits
    table: Table
    is_trees_own: bool  # whether the training cards are just the rows that the session's tree grew from


def fits_on_cards(bench: Workbench) -> bool:
    return len(bench.problem.labelled) <= MOST_CARDS and len(bench.tree.data.names) <= MOST_VARIABLES


def too_many_cards() -> TooLarge:
    return TooLarge(
        Message(
            "Cards for every row can be made for up to %(rows)s rows and %(variables)s variables. "
            "This table is larger, so only a selection can be printed.",
            rows=MOST_CARDS,
            variables=MOST_VARIABLES,
        )
    )


def deal(bench: Workbench, *, is_whole: bool, sets_aside: bool) -> Deck:
    """The cards: every row if `is_whole`, or else a hand. The same seed gives the same deck.

    If there are no test rows, `sets_aside` draws some as the setting would.
    """
    cards = _simplified(bench)
    if sets_aside and not len(bench.test_rows):
        cards = apply(cards, Configure(settings={"test_share": TEST_SHARE})).bench
    if cards.obstacle or cards.search(cards.tree.root).best is None:
        raise UserError(
            Message("No question divides the training rows, so there is nothing to put on a worksheet.")
        )
    is_trees_own = is_whole and cards.state.test_rows == bench.state.test_rows
    cards = cards if is_whole else _hand(cards)
    return Deck(cards.state, cards.table, is_trees_own)


def best_variables(cards: Workbench) -> list[str]:
    """The few that divide the cards best, in the table's order."""
    search = cards.search(cards.tree.root)
    first = search.best and search.best.split.column
    ranked = sorted(search.by_column, key=lambda name: (name != first, -search.by_column[name].gain))
    return [name for name in cards.tree.data.names if name in ranked[:VARIABLES]]


def _simplified(bench: Workbench) -> Workbench:
    """Without splits or stopping rules, which were meant for many more rows."""
    state, settings = bench.state, bench.state.settings
    widest = max(len(variable.categories or ()) - 1 for variable in bench.tree.data.variables)
    # Gain ratio's second stage does not fit the sheet, so it is worked as information gain.
    simple = Settings(
        criterion="entropy" if settings.criterion == "gain_ratio" else settings.criterion,
        categories=settings.categories if widest <= _MOST_BRANCHES else "subsets",
        test_share=settings.test_share,
        seed=settings.seed,
        costs=settings.costs,
    )
    detail = "beginner" if state.is_beginner else "standard"
    return bench.but(state.with_tree({}).but(settings=simple, detail=detail))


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
    """Whether a tree can grow, its first question lowers the cost, and that question is about `column`."""
    best = None if cards.obstacle else cards.search(cards.tree.root).best
    if best is None:
        return False, False, False
    root = cards.tree.root
    cost = sum(child.cost for child in cards.evaluate(root, best.split).node.children)
    return True, cost < root.cost, best.split.column == column


def _hand(whole: Workbench) -> Workbench:
    tree, search = whole.tree, whole.search(whole.tree.root)
    assert search.best
    column = search.best.split.column
    branches = whole.evaluate(tree.root, search.best.split).branches.astype(np.int64)
    classes = tree.data.target[tree.rows] if tree.data.class_count else np.zeros(len(tree.rows), np.int64)
    kept = best_variables(whole)
    if others := [name for name in tree.data.names if name not in kept]:
        whole = apply(whole, SetColumn(column=others[0], also=tuple(others[1:]), use=False)).bench
    random, tried = np.random.default_rng(whole.state.settings.seed), []
    tests = np.sort(random.permutation(whole.test_rows)[:TEST_CARDS])
    if len(tree.rows) <= CARDS:
        return copy(whole, np.append(tree.rows, tests)).bench
    # With many classes each has a card or two, and more draws would find nothing better.
    for power in _POWERS[:: 1 if classes.max() < CARDS // 4 else 8]:
        cards = copy(whole, np.append(tree.rows[_draw(classes, branches, power, random)], tests)).bench
        if all(merit := _merit(cards, column)):
            return cards
        tried.append((merit, cards))
    return max(tried, key=lambda pair: pair[0])[1]
