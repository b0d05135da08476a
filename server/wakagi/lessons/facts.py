"""What a lesson's expressions can ask of a tree. Every number in a lesson comes from here."""

from dataclasses import asdict
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from wakagi.cache import derived
from wakagi.lessons import Start
from wakagi.lessons.ensemble_facts import EnsembleFacts
from wakagi.session.apply import Outcome, apply, start
from wakagi.session.commands import COMMANDS
from wakagi.session.sources.samples import sample_source
from wakagi.session.studies import evaluation
from wakagi.session.workbench import Workbench
from wakagi.table.limits import Limits
from wakagi.tree.evaluation import scores
from wakagi.tree.fitted import Node
from wakagi.tree.node_search import BestSplit
from wakagi.tree.objective import Costs


def begin(setup: Start, limits: Limits) -> Outcome:
    def make() -> Outcome:
        outcome = start(sample_source(setup.sample), limits)
        for command in setup.commands:
            done = apply(outcome.bench, command)
            outcome = Outcome(done.bench, outcome.blobs + done.blobs)
        return outcome

    return derived.get(
        ("lesson start", setup.model_dump_json(), limits),
        make,
        lambda made: 3 * made.bench.table.nbytes,
    )


class Mistakes(NamedTuple):
    missed: scores.Rate
    false_alarms: scores.Rate


class Facts:
    def __init__(self, bench: Workbench, seen: dict[str, str] | None = None) -> None:
        """`seen` is the query of the student's address, which holds a forest's settings."""
        self._bench = bench
        self._seen = seen or {}
        self.settings = bench.state.settings
        self.leaves = bench.state.leaves

    def after(self, kind: str, /, **fields: Any) -> "Facts":
        """As they would be after an API command."""
        return Facts(apply(self._bench, COMMANDS.validate_python({"type": kind, **fields})).bench)

    def grown(self, depth: int) -> "Facts":
        return Facts(evaluation.greedy(self._bench, depth=depth))

    def column(self, position: int) -> str:
        return self._bench.table.columns[position].name

    def uses(self, column: str) -> bool:
        return self._bench.table.column(column).use

    def node(self, path: str = "r") -> Node:
        return self._bench.node(path)

    def asks(self, path: str = "r") -> str | None:
        split = self._bench.state.splits.get(path)
        return split.column if split else None

    def offer(self, column: str, path: str = "r") -> BestSplit:
        return self._bench.search(self.node(path)).by_column[column]

    def request(self, position: int) -> dict[str, Any]:
        """That column's best split at the root, as a command takes it."""
        return asdict(self.offer(self.column(position)).split)

    def tied(self, path: str = "r") -> list[str]:
        return self._bench.search(self.node(path)).tied

    def is_best(self, path: str = "r") -> bool:
        """Whether that node is split, and no other split would be better."""
        column = self.asks(path)
        return column in self.tied(path) and isclose(self.node(path).gain, self.offer(str(column), path).gain)

    @property
    def is_greedy(self) -> bool:
        return all(map(self.is_best, self._bench.state.splits))

    @property
    def rows(self) -> int:
        return self.node().rows

    @property
    def loss(self) -> float:
        return self._bench.tree.loss

    @property
    def score(self) -> float:
        return evaluation.training_score(self._bench)

    @property
    def test_score(self) -> float | None:
        found = evaluation.predictions(self._bench, test=True)
        return found.score.value if found else None

    def mistakes(self, label: str, **group: str) -> Mistakes:
        """In finding this class among the training rows, or those of one group, such as `sex="female"`."""
        bench, tree = self._bench, self._bench.tree
        kept = np.ones(len(tree.rows), bool)
        for column, value in group.items():
            kept &= [each == value for each in bench.table.column(column).cells.values(tree.rows)]
        matrix = scores.confusion(tree.data, tree.rows[kept], tree.predictions(tree.leaf_of)[kept])
        return Mistakes(*scores.mistakes(matrix, (bench.problem.classes or ()).index(label)))

    @property
    def costs(self) -> Costs:
        return self._bench.costs

    @property
    def labels(self) -> dict[str, str]:
        return self._bench.state.labels

    @property
    def is_finished(self) -> bool:
        return self._bench.next_leaf(self.node()) is None

    def depth_curve(self) -> Any:
        # Lessons use the small samples, so nothing here needs a job.
        return evaluation.depth_job(self._bench, evaluation.FOLDS, evaluation.CURVE_DEPTH).result()

    @property
    def ensembles(self) -> EnsembleFacts:
        return EnsembleFacts(self._bench, self._seen)
