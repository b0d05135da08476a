"""A room's starting point, and the test rows that are kept out of it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from wakagi.errors import UserError
from wakagi.jobs.job import Job
from wakagi.messages import Message
from wakagi.session import holdout
from wakagi.session.apply import Outcome, Source, copy
from wakagi.session.problem import value_text
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.table.model import Table
from wakagi.tree.arrays import Array, Floats
from wakagi.tree.ensembles.voting import VoteCounter
from wakagi.tree.fitted import Tree
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import best_first, grow_levels, steps_of
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import ROOT

# A 95% interval is about this many standard errors either way.
_Z = 1.96
_GREEDY_SIZES = 12
# Costs are counted in rows sent down one level. Work that costs more than this is a job.
QUICK_COST = 8_000_000


def room_start(bench: Workbench, sealed_share: float, *, keep_splits: bool) -> tuple[Outcome, str | None]:
    """What every student starts from, and the id of the sealed table, which is among its blobs."""
    bench.require_growable()
    splits = bench.state.splits if keep_splits else {}
    if splits and sealed_share:
        raise UserError(
            Message(
                "Your splits cannot be kept with a hidden test set, because they were chosen using its "
                "rows too."
            )
        )
    labels = bench.state.labels if keep_splits else {}
    bench = bench.but(bench.state.with_tree(splits, labels))
    if not sealed_share:
        return copy(bench), None
    # Not the session's seed, which students can see.
    rows = holdout.draw_rows(bench.problem, sealed_share, secrets.randbits(64))
    start = copy(bench, np.delete(np.arange(bench.table.rows), rows))
    sealed = Source.of(bench.table.in_use(rows))
    start.bench.require_growable()
    return Outcome(start.bench, (*start.blobs, sealed.stored)), sealed.stored.id


@dataclass(frozen=True, slots=True)
class ScoreInterval:
    value: float  # accuracy, or RMSE
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class HiddenTestSet:
    """The sealed rows, coded in the same way as the room's own table."""

    id: str  # of the sealed table
    values: Floats
    actual: Floats
    is_regression: bool

    @classmethod
    def of(cls, start: Workbench, sealed: Table, table_id: str) -> "HiddenTestSet":
        data, rows, classes = start.tree.data, np.arange(sealed.rows), start.problem.classes
        values = np.empty((len(data.names), sealed.rows))
        for at, (name, variable) in enumerate(zip(data.names, data.variables, strict=True)):
            cells = sealed.column(name).cells
            if cells.has_thresholds:
                values[at] = cells.numbers
            else:
                values[at] = list(map(variable.code_of.get, cells.values(rows)))  # type: ignore[arg-type]
        target = sealed.column(str(start.state.target)).cells
        if not classes:
            return cls(table_id, values, target.numbers, True)
        labels = (
            [value_text(target, n) for n in target.numbers.tolist()]
            if target.has_thresholds
            else target.values(rows)
        )
        actual = [classes.index(str(label)) for label in labels]
        return cls(table_id, values, np.array(actual, float), False)

    def predictions(self, tree: Tree) -> Array:
        return tree.predictions(tree.leaves_for(self.values, np.arange(len(self.actual))))

    def mark(self, predictions: Array) -> ScoreInterval:
        """The score, with how far it might move on another sample of this size."""
        count = len(self.actual)
        if self.is_regression:
            squares = np.square(self.actual - predictions)
            mean = float(squares.mean())
            margin = _Z * mean * float((squares / (mean or 1)).std()) / count**0.5
            return ScoreInterval(mean**0.5, max(mean - margin, 0) ** 0.5, (mean + margin) ** 0.5)
        # Wilson's interval, which stays honest at 100%.
        share, pull = float((self.actual == predictions).mean()), _Z**2 / count
        margin = (pull * share * (1 - share) + pull**2 / 4) ** 0.5
        # Rounded, so that a perfect score's interval ends at exactly 1.
        low, high = (round((share + pull / 2 + side * margin) / (1 + pull), 12) for side in (-1, 1))
        return ScoreInterval(share, low, high)


def fitting_cost(state: State, rows: int) -> int:
    levels = 2 + max((path.count("-") + 1 for path in state.splits), default=0)
    return (rows + 3000) * levels + 1000 * len(state.splits)


@dataclass(frozen=True, slots=True)
class ReferenceScores:
    """The scores on the sealed rows that the students' trees are compared with."""

    vote: ScoreInterval  # of all their trees together
    greedy: dict[int, float]  # the algorithm's score, by its number of leaves
    nbytes = 2000


def reference_scores_job(
    start: Workbench, test_set: HiddenTestSet, trees: list[State]
) -> Job[ReferenceScores]:
    largest, rows = max(4, *(tree.leaves for tree in trees)), start.table.rows + len(test_set.actual)
    growing = rows * min(largest, DEEPEST) * (len(start.table.columns) + _GREEDY_SIZES)
    return Job(
        ("reference scores", test_set.id, start.state.digest, *(tree.digest for tree in trees)),
        # A fresh workbench, as a job would be sent all that this one has worked out.
        partial(_reference_scores, start.but(start.state), test_set, trees, largest),
        growing + sum(fitting_cost(tree, rows) for tree in trees) <= QUICK_COST,
    )


def _reference_scores(
    start: Workbench,
    test_set: HiddenTestSet,
    trees: list[State],
    largest: int,
    progress: Callable[[float], None],
) -> ReferenceScores:
    data, rows = start.tree.data, start.tree.rows
    counter = VoteCounter(len(test_set.actual), data.class_count)
    for done, state in enumerate(trees):
        counter.add(test_set.predictions(start.but(state).tree)[None])
        progress(done / len(trees))
    # The greedy tree is grown once, and cut to each size.
    rules = start.rules._replace(max_depth=min(largest - 1, DEEPEST))
    levels = grow_levels(data, rules, Frontier.of([rows]))
    steps, greedy = {step.path: step for step in steps_of(data, levels, [ROOT])}, {}
    for size in np.unique(np.rint(np.linspace(1, largest, _GREEDY_SIZES))).astype(int).tolist():
        splits = {step.path: step.split for step in best_first(steps, [ROOT], size - 1)}
        tree = Tree(data, rows, rules.criterion, splits).deciding(start.costs, {})
        greedy[tree.root.leaves] = test_set.mark(test_set.predictions(tree)).value
    return ReferenceScores(test_set.mark(counter.result()), greedy)
