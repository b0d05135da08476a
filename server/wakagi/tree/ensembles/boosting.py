"""Gradient boosting, after Friedman: each small tree is fitted to what the trees before it left over."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from wakagi.tree.arrays import BLOCK, Floats, Ints, blocks, starts_of
from wakagi.tree.data import Dataset, Variable
from wakagi.tree.ensembles.losses import LogLoss, SquaredError, loss_for
from wakagi.tree.evaluation.scores import score
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import Level, Splitter, grow_levels
from wakagi.tree.objective import Summary
from wakagi.tree.rules import Rules
from wakagi.tree.search.sorted_columns import SortedColumns, sort_columns
from wakagi.tree.split_arrays import SplitArrays, walk
from wakagi.tree.splits import ROOT, Split

# A leaf whose rows are all as good as certain adds nothing.
_LEAST_CURVATURE = 1e-150


@dataclass(frozen=True, slots=True)
class BoostingPlan:
    trees: int  # for each output
    max_depth: int
    learning_rate: float
    columns: tuple[int, ...] = ()  # the only variables to split on, if any are given


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of many trees, in one list."""

    splits: SplitArrays
    children: Ints  # listed parent by parent

    @classmethod
    def of(cls, levels: list[Level]) -> "Trees":
        stops = np.cumsum([len(level.gain) for level in levels])
        children = [level.children.numbers + stop for level, stop in zip(levels, stops.tolist(), strict=True)]
        return cls(SplitArrays.join([level.splits for level in levels]), np.concatenate(children))

    @classmethod
    def join(cls, parts: "list[Trees]") -> "Trees":
        starts = starts_of(np.array([part.size for part in parts])).tolist()
        children = [part.children + start for part, start in zip(parts, starts, strict=True)]
        return cls(SplitArrays.join([part.splits for part in parts]), np.concatenate(children))

    @property
    def size(self) -> int:
        return len(self.splits.column)

    def below(self, data: Dataset, root: int) -> dict[str, tuple[int, Split | None]]:
        """One tree's nodes by path, each with its place in the list and its split."""
        firsts, found, waiting = starts_of(self.splits.branch_counts), {}, [(ROOT, root)]
        for path, node in waiting:
            found[path] = node, self.splits.at(node).to_splits(data)[0]
            children = self.children[firsts[node] :][: self.splits.branch_counts[node]].tolist()
            waiting += [(f"{path}-{branch}", child) for branch, child in enumerate(children)]
        return found

    def leaves(self, roots: Ints, values: Floats) -> Ints:
        """Where each row ends under each root: the shape of `roots` × rows. `values` is variables × rows."""
        count = values.shape[1]
        leaves, rows = roots.repeat(count), np.tile(np.arange(count), roots.size)
        for indexes, nodes in walk(repeat((self.splits, self.children)), values, leaves.copy(), rows):
            leaves[indexes] = nodes
        return leaves.reshape(*roots.shape, count)


@dataclass(frozen=True, eq=False)
class Boosted:
    """A boosted model, and how well it did after each round. A round adds one tree for each output."""

    loss: SquaredError | LogLoss
    learning_rate: float
    start: Floats  # outputs
    trees: Trees
    roots: Ints  # rounds × outputs
    leaf_values: Floats  # nodes, before the learning rate; 0 for a node that is split
    train: list[float]  # rounds: accuracy, or RMSE
    test: list[float]  # the same, or empty
    train_loss: list[float]  # rounds
    importance: Floats  # variables

    def values_of(self, rounds: slice, values: Floats) -> Floats:
        """What these rounds' trees say: rounds × outputs × rows."""
        return self.leaf_values.take(self.trees.leaves(self.roots[rounds], values))

    def added_by(self, rounds: slice, values: Floats) -> Floats:
        """What these rounds add to the scores: outputs × rows."""
        roots = self.roots[rounds]
        total = np.zeros((len(self.start), values.shape[1]))
        for block in blocks(len(roots), total.size):
            total += self.leaf_values.take(self.trees.leaves(roots[block], values)).sum(axis=0)
        return self.learning_rate * total

    @property
    def nbytes(self) -> int:
        return 6 * self.leaf_values.nbytes + 2 * self.trees.splits.group_keys.nbytes + 100 * len(self.train)


class _PresortedSplitter(Splitter):
    """For roots whose rows all sort alike, as `at_roots` lists them."""

    def __init__(self, data: Dataset, rules: Rules, at_roots: SortedColumns) -> None:
        super().__init__(data, rules)
        self._at_roots: SortedColumns | None = at_roots

    def choose(self, frontier: Frontier, summary: Summary, nodes: Ints) -> tuple[SplitArrays, Floats]:
        if roots := self._at_roots:
            # A root with nothing left to learn is not in the frontier.
            size = len(frontier.rows)
            ranks = None if roots.ranks is None else np.ascontiguousarray(roots.ranks[:, :size])
            self._sorted, self._at_roots = (
                SortedColumns(roots.positions[:, :size], ranks, roots.columns),
                None,
            )
        return super().choose(frontier, summary, nodes)


class _ResidualGrower:
    """Grows regression trees on the same rows again and again, with the columns sorted once.

    It grows `count` trees in one pass, each on its own copy of the table's rows.
    """

    def __init__(self, data: Dataset, rules: Rules, rows: Ints, columns: Ints, count: int) -> None:
        variables = {name: _repeated(data.variables[at], count) for name, at in data.index.items()}
        self.data = Dataset(variables, np.zeros(count * data.rows), None)
        self.rules = rules
        self.roots = Frontier.of([rows + copy * data.rows for copy in range(count)])
        once = sort_columns(data, Frontier.of([rows]), columns[:, None])
        positions = np.concatenate([once.positions + start for start in self.roots.starts], axis=1)
        ranks = None if once.ranks is None else np.tile(once.ranks, count)
        self.sorted = SortedColumns(positions, ranks, once.columns)

    def grow(self, residuals: Floats) -> list[Level]:
        """`residuals` is count × rows."""
        self.data.target[self.roots.rows] = residuals.ravel()
        splitter = _PresortedSplitter(self.data, self.rules, self.sorted)
        return list(grow_levels(self.data, self.rules, self.roots, splitter=splitter))


def _repeated(variable: Variable, count: int) -> Variable:
    order = variable.order[:, None] + np.arange(count) * len(variable.values)
    ranks = variable.ordered_ranks.repeat(count)
    return Variable(np.tile(variable.values, count), order.ravel(), ranks, variable.categories, variable.step)


def _passes(outputs: int, cells: int) -> Iterator[slice]:
    """The outputs whose trees grow together: equal numbers of them, and as many as make a quick pass."""
    count = max(size for size in range(1, outputs + 1) if outputs % size == 0 and (size - 1) * cells < BLOCK)
    return (slice(first, first + count) for first in range(0, outputs, count))


def boost(
    data: Dataset, rules: Rules, rows: Ints, test: Ints, plan: BoostingPlan, progress: Callable[[float], None]
) -> Boosted:
    """Boosts on `rows`, and scores each round on them and on `test`."""
    loss, target = loss_for(data.class_count), data.target.take(rows)
    columns = np.array(sorted(plan.columns) or range(len(data.names)))
    passes = list(_passes(loss.outputs, data.values.size))
    together = np.arange(passes[0].stop)
    rules = rules._replace(criterion="variance", categories="subsets", max_depth=plan.max_depth)
    grower = _ResidualGrower(data, rules, rows, columns, len(together))
    start, values = loss.start(target), data.values.take(np.concatenate([rows, test]), axis=1)
    scores = start[:, None].repeat(values.shape[1], axis=1)
    trained, tested = scores[:, : len(rows)], scores[:, len(rows) :]
    parts, leaf_values, gains = [], [], np.zeros(len(data.names))
    train_scores: list[float] = []
    test_scores: list[float] = []
    losses: list[float] = []
    for done in range(plan.trees):
        residuals = loss.residuals(target, trained)
        for outputs in passes:
            levels = grower.grow(residuals[outputs])
            trees = Trees.of(levels)
            leaves = trees.leaves(together, values)
            own = leaves[:, : len(rows)].ravel()
            sums = np.bincount(own, residuals[outputs].ravel(), trees.size)
            curvatures = np.bincount(own, loss.curvatures(residuals[outputs]).ravel(), trees.size)
            leaf_values.append(sums / np.where(curvatures < _LEAST_CURVATURE, np.inf, curvatures))
            scores[outputs] += plan.learning_rate * leaf_values[-1].take(leaves)
            parts.append(trees)
            weighted_gains = np.concatenate([level.summary.rows * level.gain for level in levels])
            gains += np.bincount(trees.splits.column, weighted_gains, len(gains))
        losses.append(loss.mean(target, trained))
        for found, some, so_far in (train_scores, rows, trained), (test_scores, test, tested):
            if result := score(data, some, loss.predictions(so_far)):
                found.append(result.value)
        progress((done + 1) / plan.trees)
    roots = starts_of(np.array([part.size for part in parts]))[:, None] + together
    return Boosted(
        loss,
        plan.learning_rate,
        start,
        Trees.join(parts),
        roots.reshape(plan.trees, loss.outputs),
        np.concatenate(leaf_values),
        train_scores,
        test_scores,
        losses,
        gains / (gains.sum() or 1),
    )
