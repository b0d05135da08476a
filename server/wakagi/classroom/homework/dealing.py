"""Draws each student's rows from a table."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

import numpy as np

from wakagi.cache import derived
from wakagi.classroom.homework.asking import row_to_predict, tree_to_ask_about
from wakagi.classroom.homework.candidates import MOST_CATEGORIES, candidates_of
from wakagi.classroom.homework.records import Homework, Sheet
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.apply import Outcome, Source, copy
from wakagi.session.problem import variable_of
from wakagi.session.state import Settings, State, digest_of
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column, Table
from wakagi.tree.arrays import Ints
from wakagi.tree.node_search import NodeSearch
from wakagi.tree.rules import TIE

# With this many different exercises, a table is large enough for any class.
PLENTY = 300
_MOST_ROWS = 2000  # of a deck
_TRIAL_DRAWS, _USUAL_DRAWS, _MOST_DRAWS = 60, 200, 2000
# Variables that give this many exercises in the trial draws are taken without trying others.
_ENOUGH_IN_TRIAL = 10
# The best split must lead by enough to show in a sum that keeps three decimals.
_LEAD = 0.002


class Hand(NamedTuple):
    """What one student is dealt."""

    digest: str  # equal for equal rows
    start: Outcome  # their rows, with no splits
    sheet: Sheet


class Deck:
    """The rows that exercises are drawn from: these variables and the target, with no blanks."""

    def __init__(self, source: Workbench, homework: Homework) -> None:
        self.homework = homework
        columns = [*map(source.table.column, homework.variables), source.target]
        rows = source.tree.rows
        for name in homework.variables:
            cells = source.table.column(name).cells
            rows = rows[~np.isnan(cells.numbers[rows]) if cells.has_thresholds else cells.codes[rows] >= 0]
        if len(rows) > _MOST_ROWS:
            rows = rows[sorted(Random(0).sample(range(len(rows)), _MOST_ROWS))]
        self.rows = len(rows)
        stored, state = Source.of(Table.of(columns).in_use(rows)), source.state
        # Gain ratio has no impurity or gain of its own.
        criterion = "entropy" if source.rules.criterion == "gain_ratio" else source.rules.criterion
        state = State(
            table=stored.stored.id,
            sample=state.sample,
            target=state.target,
            task=state.task,
            settings=Settings(criterion=criterion),
        )
        self.start = Outcome(Workbench(state, stored.table, source.limits), (stored.stored,))

    @cached_property
    def supply(self) -> dict[str, Ints]:
        """Different sets of rows that are worth doing, by digest: `PLENTY`, or all that could be found."""
        return dict(islice(self._draws(Random(0), _MOST_DRAWS), PLENTY))

    @property
    def shortage(self) -> Message | None:
        """What the teacher must be told if students may get the same rows."""
        if len(self.supply) == PLENTY:
            return None
        return Message(
            "This table gives few different exercises. If more than %(count)s join, some students may get "
            "the same rows.",
            count=len(self.supply),
        )

    def trial_count(self) -> int:
        """How many different exercises a few draws give, up to `_ENOUGH_IN_TRIAL`."""
        return len(list(islice(self._draws(Random(0), _TRIAL_DRAWS), _ENOUGH_IN_TRIAL)))

    def deal(self, seed: int, taken: Container[str] = ()) -> Hand:
        """Rows that are not among those `taken`, unless the supply has run out."""
        random = Random(seed)
        drawn = next(self._draws(random, _USUAL_DRAWS, taken), None)
        if drawn is None:
            spare = [pair for pair in self.supply.items() if pair[0] not in taken]
            drawn = random.choice(spare or list(self.supply.items()))
        start = copy(self.start.bench, drawn[1])
        tree = tree_to_ask_about(start.bench, random)
        state = start.bench.state.but(splits=tree.splits)
        sheet = Sheet(state=state, questions=self.homework.questions, new_row=row_to_predict(tree, random))
        return Hand(drawn[0], start, sheet)

    def _draws(self, random: Random, count: int, taken: Container[str] = ()) -> Iterator[tuple[str, Ints]]:
        if self.rows < self.homework.rows:
            return
        data, seen = self.start.bench.problem.data, set()
        for _ in range(count):
            rows = np.array(sorted(random.sample(range(self.rows), self.homework.rows)))
            # By value, as a table may hold the same row twice.
            values = np.vstack([data.values[:, rows], data.target[rows]])
            digest = digest_of(values[:, np.lexsort(values)].tobytes())
            if digest not in seen and digest not in taken and self._is_worth_doing(rows):
                yield digest, rows
            seen.add(digest)

    def _is_worth_doing(self, rows: Ints) -> bool:
        """Whether the rows have a clear best split, which is not perfect, and another to ask about."""
        bench = self.start.bench
        search = NodeSearch(bench.problem.data, bench.rules, rows)
        gains = sorted(candidates_of(search).values(), reverse=True)
        lead = _LEAD * (1 if bench.problem.classes else search.impurity)
        return len(gains) > 1 and gains[1] + lead < gains[0] < search.impurity * (1 - TIE)


def usable_variables(bench: Workbench) -> list[Column]:
    """The variables that can be worked with by hand, the most suitable first."""
    columns = [
        column
        for column in map(bench.table.column, bench.problem.data.names)
        if column.cells.has_thresholds or len(column.cells.names) <= MOST_CATEGORIES
    ]
    return sorted(
        columns,
        key=lambda column: (
            column.kind != "number",
            column.kind in ("date", "time"),
            column.cells.blanks > bench.table.rows / 2,
            column.kind == "number" and len(variable_of(column.cells).distinct) <= MOST_CATEGORIES,
        ),
    )


def deck_for(bench: Workbench, homework: Homework) -> Deck:
    """The deck for this homework. Raises `UserError`, saying why, if the table is unfit for it."""
    homework = homework.but(due=None)
    return derived.get(
        ("deck", bench.state.digest, homework),
        lambda: _best_deck(bench, homework),
        lambda deck: 400 * (deck.rows + 2 * PLENTY),
    )


def _best_deck(bench: Workbench, homework: Homework) -> Deck:
    bench.require_growable()
    if bench.state.task == "regression" and bench.target.kind != "number":
        raise UserError(Message("These questions need a target of classes or numbers. Pick another target."))
    best, most, longest = None, 0, 0
    for variables in _choices(usable_variables(bench), homework.variables):
        deck = Deck(bench, homework.but(variables=variables))
        longest = max(longest, deck.rows)
        if (found := deck.trial_count()) > most:
            best, most = deck, found
        if most >= _ENOUGH_IN_TRIAL:
            break
    if longest < homework.rows:
        raise UserError(
            Message(
                "The table is too small. Rows with no blanks: %(count)s. Rows needed: %(needed)s.",
                count=longest,
                needed=homework.rows,
            )
        )
    if best is None:
        raise UserError(
            Message(
                "No rows drawn from this table make a good exercise: one split is perfect, or several tie "
                "for the best. Try other variables, another number of rows or another table."
            )
        )
    return best


def _choices(usable: Sequence[Column], asked: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The sets of variables to try. Numbers come first, as their best split must be found, not picked."""
    if not usable or not {column.name for column in usable}.issuperset(asked):
        raise UserError(
            Message(
                "These questions need variables that are numbers, or have at most %(limit)s categories.",
                limit=MOST_CATEGORIES,
            )
        )
    if asked:
        return [asked]
    numbers = [column.name for column in usable if column.kind == "number"]
    others = [column.name for column in usable if column.kind != "number"]
    return [some for names in (numbers, others) for size in (2, 1) for some in combinations(names[:3], size)]
