"""Cost-complexity pruning: for each α, the smallest subtree that minimises error + α × leaves.

The error is the mean cost of the mistakes, which is the error rate unless the costs are unequal.
"""

import heapq
from dataclasses import dataclass
from itertools import compress

import numpy as np

from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.fitted import Node, Tree
from wakagi.tree.rules import TIE


@dataclass(frozen=True, eq=False)
class Pruning:
    tree: Tree
    falls_at: Floats  # nodes: the α at which its split goes; infinite for a leaf
    tolerance: float

    def fallen(self, alpha: float) -> list[Node]:
        """The nodes whose splits are pruned at this α."""
        return list(compress(self.tree.nodes, (self.falls_at <= alpha + self.tolerance).tolist()))

    def alphas(self) -> Floats:
        """From 0 up, each α at which the subtree changes."""
        alphas = [0.0]
        for alpha in np.unique(self.falls_at[np.isfinite(self.falls_at)]).tolist():
            if alpha > alphas[-1] + self.tolerance:
                alphas.append(alpha)
        return np.array(alphas)

    def along(self, alphas: Floats, per_node: Floats) -> Floats:
        """At each α, the sum of a figure over the leaves that are left."""
        nodes = self.tree.nodes
        parents = np.array([parent.index for parent in map(self.tree.parent_of, nodes) if parent], np.intp)
        change = per_node - np.bincount(parents, per_node[1:], len(nodes))
        order = self.falls_at.argsort(kind="stable")
        running = np.concatenate([[0], change[order].cumsum()])
        whole = per_node[np.isinf(self.falls_at)].sum()
        return whole + running[self.falls_at[order].searchsorted(alphas + self.tolerance, "right")]

    def leaves(self, alphas: Floats) -> Ints:
        return self.along(alphas, np.ones(len(self.falls_at))).astype(np.intp)

    def errors(self, alphas: Floats) -> Floats:
        losses = np.array([node.cost for node in self.tree.nodes], float)
        return self.along(alphas, losses) / self.tree.root.rows


def pruning_of(tree: Tree) -> Pruning:
    rows = tree.root.rows
    falls_at = np.full(len(tree.nodes), np.inf)
    # By subtree, the groups of splits that fall together: (−α, loss saved, leaves added), strongest first.
    groups: dict[Node, list[tuple[float, float, int]]] = {}
    for node in reversed(tree.nodes):
        if not node.children:
            continue
        *others, below = sorted((groups.pop(child, []) for child in node.children), key=len)
        for other in others:
            for group in other:
                heapq.heappush(below, group)
        # Labels can make a split worse than none, and then it saves less than nothing.
        saved, added = node.cost - sum(child.cost for child in node.children), len(node.children) - 1
        # A group stronger than this split cannot outlast it, so it holds this split up and falls with it.
        while below and -below[0][0] > saved / added / rows:
            _, more_saved, more_added = heapq.heappop(below)
            saved, added = saved + more_saved, added + more_added
        falls_at[node.index] = saved / added / rows
        heapq.heappush(below, (-saved / added / rows, saved, added))
        groups[node] = below
    for node in tree.nodes:
        for child in node.children:
            if child.children:
                falls_at[child.index] = min(falls_at[child.index], falls_at[node.index])
    return Pruning(tree, np.maximum(falls_at, 0), TIE * tree.root.cost / rows)
