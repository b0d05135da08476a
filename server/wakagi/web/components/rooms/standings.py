"""What the teacher's pages need of each student's tree. For a large class or table, jobs work it out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from wakagi.cache import Cache
from wakagi.charts.skeleton import Skeleton, skeleton
from wakagi.classroom.hidden_test_set import QUICK_COST, HiddenTestSet, ScoreInterval, fitting_cost
from wakagi.jobs.job import Job
from wakagi.session.studies import evaluation
from wakagi.session.workbench import Workbench
from wakagi.tree.splits import Split
from wakagi.web.components.drawing.maps import shading

# One job takes no more than this, so that it keeps well within a job's time and memory.
_BATCH_COST = 25 * QUICK_COST
_COST_OF_A_CELL = 10  # in a table that a student has edited

# Apart from the other caches, where the students' own trees would soon push these out.
known = Cache(32)


@dataclass(frozen=True, slots=True)
class Standing:
    """One tree's figures, on its student's own rows and criterion. Empty if their edits left no tree."""

    split: Split | None = None  # at the root
    gain: float = 0.0  # of that split
    train: float | None = None
    rows: int = 0
    loss: float = 0.0
    outline: Skeleton | None = None
    mark: ScoreInterval | None = None  # on the sealed rows; not to be shown until they are opened

    @classmethod
    def of(cls, bench: Workbench, test_set: HiddenTestSet | None) -> "Standing":
        if not bench.has_tree:
            return cls()
        tree = bench.tree
        return cls(
            tree.root.split,
            tree.root.gain,
            evaluation.training_score(bench),
            tree.root.rows,
            tree.loss,
            skeleton(tree, 200, 76, shading(bench)),
            test_set.mark(test_set.predictions(tree)) if test_set else None,
        )

    @property
    def nbytes(self) -> int:
        paths = self.outline.branches + self.outline.leaves if self.outline else []
        return 1000 + sum(len(path) for *_, path in paths)


@dataclass(frozen=True, slots=True)
class Standings:
    standings: dict[str, Standing]  # by the state's digest

    @property
    def nbytes(self) -> int:
        return sum(standing.nbytes for standing in self.standings.values())


def _assess(
    benches: list[Workbench], test_set: HiddenTestSet | None, progress: Callable[[float], None]
) -> Standings:
    standings = {}
    for done, bench in enumerate(benches):
        # On a copy, so that the list does not keep every tree alive.
        standings[bench.state.digest] = Standing.of(bench.but(bench.state), test_set)
        progress(done / len(benches))
    return Standings(standings)


def assessments(
    benches: Iterable[Workbench], start: Workbench, test_set: HiddenTestSet | None
) -> Iterator[Job[Standings]]:
    """The jobs that work out the standings of these trees."""

    def job() -> Job[Standings]:
        key = ("standings", test_set and test_set.id, *(bench.state.digest for bench in batch))
        return Job(key, partial(_assess, batch, test_set), cost <= QUICK_COST)

    batch: list[Workbench] = []
    cost = 0
    for bench in benches:
        batch.append(bench)
        cost += fitting_cost(bench.state, bench.table.rows + (len(test_set.actual) if test_set else 0))
        if bench.state.table != start.state.table:
            cost += _COST_OF_A_CELL * bench.table.rows * len(bench.table.columns)
        if cost > _BATCH_COST:
            yield job()
            batch, cost = [], 0
    if batch:
        yield job()
