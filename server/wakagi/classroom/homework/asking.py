"""Chooses the tree and the new row that a student's questions ask about."""

from random import Random

import numpy as np

from wakagi.classroom.homework.candidates import candidates_of
from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node, Tree
from wakagi.tree.node_search import NodeSearch
from wakagi.tree.splits import ROOT, Grouping, Split


def tree_to_ask_about(bench: Workbench, random: Random) -> Tree:
    """A tree of up to three leaves that does not give away the best split."""
    root = bench.tree.root
    gains = candidates_of(bench.search(root))
    best, *others = sorted(gains, key=gains.__getitem__, reverse=True)
    others = others[: max(len(others) // 2, 3)]
    trees = []
    for split in random.sample(others, min(len(others), 6)):
        trees.append(_with_second_split(bench, split, best))
        if not any(_flaws(trees[-1])):
            break
    return min(trees, key=_flaws)


def _with_second_split(bench: Workbench, first: Split, best: Split) -> Tree:
    data, rows, criterion = bench.tree.data, bench.tree.rows, bench.rules.criterion
    stump = Tree(data, rows, criterion, {ROOT: first})
    child = max(stump.root.children, key=lambda child: child.rows * child.impurity)
    gains = candidates_of(NodeSearch(data, bench.rules, stump.rows_of(child)))
    sides = bench.evaluate(bench.tree.root, best).branches[stump.rows_of(child)]
    useful = [split for split, gain in gains.items() if gain]
    for second in sorted(useful, key=lambda split: (split.column == first.column, -gains[split])):
        tree = Tree(data, rows, criterion, {ROOT: first, child.path: second})
        leaves = tree.leaf_of[stump.rows_of(child)]
        # Parting these rows as the best split does would hint at it.
        if second.column != best.column or ((leaves > leaves.min()) != sides).any():
            return tree
    return stump


def _flaws(tree: Tree) -> tuple[bool, ...]:
    """What would make the questions too easy or unclear, the worst first."""
    root, leaves = tree.root, tree.leaf_nodes
    return (
        root.gain < 0.04 * root.impurity,
        len({leaf.prediction for leaf in leaves}) == 1,
        any(leaf.counts.count(max(leaf.counts)) > 1 for leaf in leaves if leaf.counts),
        tree.loss == 0 or (bool(root.counts) and 2 * tree.loss == root.rows),
        root.children[0].rows == root.children[1].rows,  # which would need no weights
        # A second split should change the prediction.
        not any(len({leaf.prediction for leaf in child.children}) == 2 for child in root.children),
    )


def row_to_predict(tree: Tree, random: Random) -> tuple[int, ...]:
    """A new row: for each variable, which of the student's rows lends it its value.

    It meets no category that a split has not seen, and ends in a deep leaf if it can.
    """
    data = tree.data

    def depth(rows: tuple[int, ...]) -> int:
        leaf = leaf_of(tree, rows)
        for _, split, branch in tree.way_to(leaf):
            at = data.index[split.column]
            categories = data.variables[at].categories or ()
            if (
                isinstance(split, Grouping)
                and categories[int(data.values[at, rows[at]])] not in split.groups[branch]
            ):
                return 0
        return leaf.depth

    mixes = [tuple(random.choices(range(data.rows), k=len(data.names))) for _ in range(3)]
    return max([*mixes, (0,) * len(data.names)], key=depth)


def leaf_of(tree: Tree, rows: tuple[int, ...]) -> Node:
    """Where a new row ends, if each variable has its value from one of these rows."""
    values = tree.data.values[range(len(rows)), rows]
    return tree.nodes[int(tree.leaves_for(values[:, None], np.arange(1))[0])]
