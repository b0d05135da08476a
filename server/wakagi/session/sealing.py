"""A room's starting point, and the test rows that are kept out of it."""

import secrets
from dataclasses import dataclass

import numpy as np

from wakagi.session import holdout
from wakagi.session.apply import Outcome, Source, copy
from wakagi.session.problem import plain_number
from wakagi.session.workbench import Workbench
from wakagi.table.model import Table
from wakagi.tree.arrays import Array, Floats
from wakagi.tree.fitted import Tree

# A 95% interval is about this many standard errors either way.
_Z = 1.96


def room_start(bench: Workbench, sealed_share: float) -> tuple[Outcome, str | None]:
    """What every student starts from, and the id of the sealed table, which is among its blobs."""
    if bench.obstacle:
        raise bench.obstacle
    bench = bench.but(bench.state.but(passed_over={}, shifted=False))
    if not sealed_share:
        return copy(bench), None
    # The teacher's splits were fitted on the rows about to be sealed.
    bench = bench.but(bench.state.but(splits={}))
    # Not the session's seed, which students can see.
    rows = holdout.draw_rows(bench.problem, sealed_share, secrets.randbits(64))
    start, sealed = (
        copy(bench, np.delete(np.arange(bench.table.rows), rows)),
        Source.of(bench.table.in_use(rows)),
    )
    if start.bench.obstacle:
        raise start.bench.obstacle
    return Outcome(start.bench, (*start.blobs, sealed.stored)), sealed.stored.id


@dataclass(frozen=True, slots=True)
class Mark:
    value: float  # accuracy, or RMSE
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Exam:
    """The sealed rows, coded as the room's own table is. No student can have edited that."""

    values: Floats
    actual: Floats
    is_regression: bool

    @classmethod
    def of(cls, start: Workbench, sealed: Table) -> "Exam":
        data, rows, classes = start.tree.data, np.arange(sealed.rows), start.problem.classes
        values = np.empty((len(data.names), sealed.rows))
        for at, (name, variable) in enumerate(zip(data.names, data.variables, strict=True)):
            cells = sealed.column(name).cells
            known = cells.numbers if cells.kind == "number" else map(variable.code_of.get, cells.values(rows))  # type: ignore[arg-type]
            values[at] = list(known)
        actual = sealed.column(str(start.state.target)).cells.values(rows)
        if classes:
            actual = [
                classes.index(label if isinstance(label, str) else plain_number(label or 0))
                for label in actual
            ]
        return cls(values, np.array(actual, float), not classes)

    def predictions(self, tree: Tree) -> Array:
        return tree.predictions(tree.leaves_for(self.values, np.arange(len(self.actual))))

    def mark(self, predictions: Array) -> Mark:
        """The score, with how far it might move on another sample of this size."""
        count = len(self.actual)
        if self.is_regression:
            squares = np.square(self.actual - predictions)
            mean = float(squares.mean())
            margin = _Z * mean * float((squares / (mean or 1)).std()) / count**0.5
            return Mark(mean**0.5, max(mean - margin, 0) ** 0.5, (mean + margin) ** 0.5)
        # Wilson's interval, which stays honest at 100%.
        share, pull = float((self.actual == predictions).mean()), _Z**2 / count
        margin = (pull * share * (1 - share) + pull**2 / 4) ** 0.5
        return Mark(share, (share + pull / 2 - margin) / (1 + pull), (share + pull / 2 + margin) / (1 + pull))
