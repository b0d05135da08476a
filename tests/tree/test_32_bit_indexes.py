"""In a browser `np.intp` has 32 bits: products of indexes overflow, and numpy refuses int64 as an index."""

import ast
from pathlib import Path

import numpy as np
import pytest

import wakagi.tree
from tests.tree.problems import dataset
from wakagi.tree.impurity import class_impurity
from wakagi.tree.split_arrays import SplitArrays

# These work on keys, bits of floats or exact sums, and cast any index that they make back to intp.
MAY_NAME_INT64 = {
    "arrays.py": {"", "pack_keys"},
    "data.py": {"_sort"},
    "draws.py": {"below"},
    "impurity.py": {"class_impurity"},
    "split_arrays.py": {"SplitArrays"},
    "cuts.py": {"CutGains.measure"},
    "pair_counts.py": {"PairCountGini.__init__", "_in_value_order"},
    "statistics.py": {"_units", "_ClassStatistics.sum_runs", "_NumberStatistics.__init__"},
}


def scopes_naming_int64(node, scope=()):
    if isinstance(node, ast.Attribute) and node.attr == "int64":
        yield ".".join(scope)
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        scope = (*scope, node.name)
    for child in ast.iter_child_nodes(node):
        yield from scopes_naming_int64(child, scope)


def test_only_keys_and_sums_are_int64():
    sources = Path(wakagi.tree.__file__).parent.rglob("*.py")
    found = {path.name: set(scopes_naming_int64(ast.parse(path.read_bytes()))) for path in sources}
    assert {name: scopes for name, scopes in found.items() if scopes} == MAY_NAME_INT64


def test_thousands_of_nodes_keep_their_own_groups(monkeypatch):
    monkeypatch.setattr(np, "intp", np.int32)
    nodes = np.arange(5000, dtype=np.int32)
    branches = np.random.default_rng(0).integers(2, size=len(nodes), dtype=np.int32)
    splits = SplitArrays.leaves(len(nodes))
    splits.branch_counts[:] = 2
    splits.add_groups(nodes, np.zeros_like(nodes), branches)
    splits.set_fallbacks(nodes, 1 - branches)
    values = dataset({"c": ["grouped", "unseen"]}, [0, 1]).values
    assert splits.branches(values, nodes, np.zeros_like(nodes)).tolist() == branches.tolist()
    assert splits.branches(values, nodes, np.ones_like(nodes)).tolist() == (1 - branches).tolist()


def test_the_gini_of_large_counts_does_not_overflow():
    counts, rows = np.array([[60_000, 20_000]], np.int32), np.array([80_000], np.int32)
    assert class_impurity(counts, "gini", rows) == pytest.approx([0.375])
