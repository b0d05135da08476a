"""A session's state and table, with the tree and the searches that are derived from them."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from wakagi.cache import derived
from wakagi.errors import NotFound, UserError
from wakagi.messages import Message
from wakagi.session import holdout
from wakagi.session.problem import Problem, pose
from wakagi.session.state import State
from wakagi.table.limits import Limits
from wakagi.table.model import Column, Table
from wakagi.tree.arrays import Bools, Ints
from wakagi.tree.evaluated_split import EvaluatedSplit, evaluate_split
from wakagi.tree.fitted import Node, Tree, decided
from wakagi.tree.node_search import NodeBest, NodeSearch, best_splits
from wakagi.tree.objective import Costs
from wakagi.tree.rules import TIE
from wakagi.tree.splits import Split

# Why a leaf is a leaf. The last two stop automatic growth only.
Stop: TypeAlias = Literal["empty", "pure", "depth", "rows", "leaf_rows", "constant", "no_gain", "min_gain"]
ADVISORY: tuple[Stop | None, ...] = (None, "no_gain", "min_gain")
_HUGE_CELLS = 2_000_000
_AFFORDABLE_COST = 30_000_000  # rows × variables × classes


class Workbench:
    def __init__(self, state: State, table: Table, limits: Limits, *, hides_gains: bool = False) -> None:
        self.state = state
        self.table = table
        self.limits = limits
        # Whatever is drawn from this must not give away how good any split is.
        self.hides_gains = hides_gains
        self.rules = state.settings.rules
        self._stops: dict[Node, Stop | None] = {}
        self._problem_key = (state.table, state.target, state.task, limits.classes)
        self._root_key = (self._problem_key, state.test_rows, self.rules)
        self._keys: dict[Node, Hashable] = {}
        # No impurity and no gain is shown.
        self.counts_only = hides_gains or state.is_beginner

    def but(self, state: State, table: Table | None = None) -> "Workbench":
        return Workbench(state, table or self.table, self.limits, hides_gains=self.hides_gains)

    def with_settings(self, **changes: Any) -> "Workbench":
        """The same splits under other settings. Unlike the `configure` command, it checks nothing."""
        return self.but(self.state.but(settings=self.state.settings.but(**changes)))

    def showing(self, tree: Tree) -> "Workbench":
        """A workbench for drawing another tree on this table. Its nodes cannot be searched."""
        detail = "beginner" if self.state.is_beginner else "standard"
        other = self.but(self.state.by_majority().but(detail=detail))
        other.__dict__["tree"] = tree
        return other

    @property
    def target(self) -> Column:
        """The target column. The table must have one."""
        return self.table.column(str(self.state.target))

    @cached_property
    def problem(self) -> Problem:
        def make() -> Problem:
            # Every cached tree keeps its problem's arrays alive, and two of the largest do not fit in memory.
            if self.table.rows * len(self.table.columns) > _HUGE_CELLS:
                derived.clear()
            return pose(self.table, self.state.target, self.state.task, self.limits.classes)

        return derived.get(self._problem_key, make, lambda problem: problem.data.nbytes)

    @cached_property
    def is_test(self) -> Bools:
        """Whether each row of the table is a test row."""
        return holdout.unpack(self.state.test_rows, self.table.row_ids)

    @cached_property
    def test_rows(self) -> Ints:
        labelled = self.problem.labelled
        return labelled[self.is_test[labelled]] if self.state.test_rows else labelled[:0]

    @cached_property
    def costs(self) -> Costs:
        costs = tuple(self.state.settings.costs.get(name, 1.0) for name in self.problem.classes or ())
        return costs if len(set(costs)) > 1 else None

    @cached_property
    def tree(self) -> Tree:
        """The tree, predicting by the costs and the labels. Changing either does not fit it again."""

        def fit() -> Tree:
            rows = self.problem.labelled
            rows = rows[~self.is_test[rows]] if self.state.test_rows else rows
            if not len(rows):
                raise UserError(
                    Message("No training rows are left. Press Undo, or set fewer test rows aside.")
                )
            return Tree(self.problem.data, rows, self.rules.criterion, self.state.splits)

        def decide() -> Tree:
            fitted = derived.get(("tree", self.state.by_majority().digest), fit, lambda tree: tree.nbytes)
            # A copy of some of the rows may lack a class.
            index = {name: at for at, name in enumerate(self.problem.classes or ())}
            labels = {path: index[name] for path, name in self.state.labels.items() if name in index}
            return fitted.deciding(self.costs, labels)

        make = decide if self.state.labels or self.state.settings.costs else fit
        return derived.get(("tree", self.state.digest), make, lambda tree: tree.nbytes)

    @cached_property
    def has_tree(self) -> bool:
        try:
            return self.tree is not None
        except UserError:
            return False

    @cached_property
    def obstacle(self) -> UserError | None:
        """Why no tree can grow on this table, if none can."""
        try:
            data, classes = self.tree.data, self.problem.classes
        except UserError as refusal:
            return refusal
        if classes and len(classes) == 1:
            return UserError(
                Message(
                    "Every row has the same class, “%(label)s”, so there is nothing to separate. "
                    "Pick another target.",
                    label=classes[0],
                )
            )
        if not data.varies:
            return UserError(
                Message(
                    "There is no variable to split on. Besides the target, the tree needs a column whose "
                    "values vary."
                )
            )
        return None

    def require_growable(self) -> None:
        if self.obstacle:
            raise self.obstacle

    def node(self, path: str) -> Node:
        node = self.tree.by_path.get(path)
        if node is None:
            raise NotFound(Message("This tree has no such node."))
        return node

    def key_of(self, node: Node) -> Hashable:
        """A cache key that is equal for nodes with the same rows and the same rules."""
        if node not in self._keys:
            parent = self.tree.parent_of(node)
            above = (self.key_of(parent), parent.split) if parent else self._root_key
            # Unlike a tuple, a frozen set works out its hash only once.
            self._keys[node] = frozenset([(above, node.path)])
        return self._keys[node]

    def search(self, node: Node) -> NodeSearch:
        return derived.get(
            ("offers", self.key_of(node)),
            lambda: NodeSearch(self.tree.data, self.rules, self.tree.rows_of(node)),
            lambda search: search.nbytes,
        )

    def bests(self, nodes: Sequence[Node]) -> list[NodeBest]:
        """The best split of each node. Those not searched before are searched together."""
        keys = [("best", self.key_of(node)) for node in nodes]
        found: list[NodeBest | None] = [derived.find(key) for key in keys]
        missing = [index for index, best in enumerate(found) if best is None]
        if len(missing) == 1:
            best_split = self.search(nodes[missing[0]]).best
            fresh = [NodeBest(best_split.split, best_split.gain) if best_split else NodeBest()]
        else:
            fresh = best_splits(self.tree.data, self.rules, [self.tree.rows_of(nodes[i]) for i in missing])
        for index, best in zip(missing, fresh, strict=True):
            found[index] = derived.keep(keys[index], best, 500)
        return [best for best in found if best is not None]

    def evaluate(self, node: Node, split: Split) -> EvaluatedSplit:
        """What the split would make of the node, with children that predict by the costs."""
        tried = derived.get(
            ("trial", self.key_of(node), split),
            lambda: evaluate_split(self.tree.data, self.rules.criterion, self.tree.rows_of(node), split),
            lambda evaluated: evaluated.branches.nbytes + 700 * len(evaluated.node.children),
        )
        if self.costs is None:
            return tried
        return replace(tried, node=decided([tried.node, *tried.node.children], self.costs, {})[0])

    def plain_stop(self, node: Node) -> Stop | None:
        """Why a node cannot be split, if that is clear without a search."""
        if not node.rows:
            return "empty"
        if node.impurity == 0:
            return "pure"
        if node.depth >= self.rules.max_depth:
            return "depth"
        if node.rows < self.rules.min_rows_split:
            return "rows"
        return None if self.tree.data.names else "constant"

    def stops(self, nodes: Sequence[Node]) -> list[Stop | None]:
        known = self._stops
        known |= {node: stop for node in nodes if node not in known and (stop := self.plain_stop(node))}
        if not (unsure := [node for node in nodes if node not in known]):
            return [known[node] for node in nodes]
        gains = (
            [self.search(unsure[0]).best_gain]
            if len(unsure) == 1
            else [best.gain for best in self.bests(unsure)]
        )
        for node, gain in zip(unsure, gains, strict=True):
            if gain is None:
                known[node] = "leaf_rows" if self._varies(node) else "constant"
            elif self.hides_gains:
                known[node] = None
            elif gain == 0:
                known[node] = "no_gain"
            else:
                known[node] = "min_gain" if gain <= self.rules.min_gain + TIE * node.impurity else None
        return [known[node] for node in nodes]

    def affordable(self, nodes: Sequence[Node]) -> list[Node]:
        """As many of these nodes, the smallest first, as can be searched while a screen is drawn."""
        data = self.tree.data
        # With fewer classes the search is quicker, but it needs just as much memory.
        classes = max(data.class_count or 0, 6)
        categories = sum(len(each.categories or ()) for each in data.variables)
        by_size = sorted(nodes, key=lambda node: node.rows)
        costs = [
            (node.rows * len(data.names) + min(node.rows, categories) * classes) * classes for node in by_size
        ]
        return by_size[: int(np.cumsum(costs).searchsorted(_AFFORDABLE_COST, "right"))]

    def _varies(self, node: Node) -> bool:
        values = self.tree.data.values[:, self.tree.rows_of(node)]
        return bool((np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)).any())

    def can_split(self, node: Node) -> bool:
        return self.stops([node])[0] in ADVISORY

    def next_leaf(self, start: Node) -> Node | None:
        """The first leaf that can be split, going through the tree from `start` and round again."""
        nodes = self.tree.nodes
        leaves = [
            node
            for node in nodes[start.index :] + nodes[: start.index]
            if not node.children and self.plain_stop(node) is None
        ]
        first, count = 0, 1
        while some := leaves[first : first + count]:
            for leaf, stop in zip(some, self.stops(some), strict=True):
                if stop in ADVISORY:
                    return leaf
            first, count = first + count, count * 8
        return None

    def outdated(self, nodes: Sequence[Node]) -> list[Node]:
        """The split nodes whose best split is no longer the one that was best when they were made."""
        if not self.state.shifted or self.hides_gains:
            return []
        nodes = [node for node in nodes if node.split and node.rows]
        impure = [node for node in nodes if node.impurity > 0]
        bests = dict(zip(impure, self.bests(impure), strict=True))

        def still_best(node: Node, split: Split | None) -> bool:
            best = bests[node].split
            if split is None or best is None or split == best:
                return split == best
            if not self.tree.data.fits(split):
                return False
            ours, theirs = self.evaluate(node, split), self.evaluate(node, best)
            if self.rules.criterion == "gain_ratio":
                return abs(ours.ratio - theirs.ratio) <= TIE * node.impurity
            return ours.node.gain >= theirs.node.gain - TIE * node.impurity

        return [
            node
            for node in nodes
            if node not in bests
            or not (still_best(node, node.split) or still_best(node, self.state.passed_over.get(node.path)))
        ]
