"""Variables with too many categories to try every grouping, against many classes."""

import random
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from tests.tree import reference
from tests.tree.problems import dataset
from wakagi.tree.data import Dataset, Variable
from wakagi.tree.node_search import NodeSearch, best_splits
from wakagi.tree.rules import Rules
from wakagi.tree.splits import Grouping


def best_ordered_cut(xs, ys, rules):
    """Orders the categories by each class's share, tries every cut, and breaks ties by the first branch."""
    names, found = sorted(set(xs)), set()
    for label in set(ys):
        held = [x for x, y in zip(xs, ys, strict=True) if y == label]
        order = sorted(names, key=lambda name, held=held: Fraction(held.count(name), xs.count(name)))
        for cut in range(1, len(names)):
            found.add(tuple(sorted([tuple(sorted(order[:cut])), tuple(sorted(order[cut:]))])))
    splits = [Grouping("c", groups) for groups in sorted(found)]
    scored = [
        (split, gain) for split in splits if (gain := reference.gain_of(split, xs, ys, rules)) is not None
    ]
    return reference.first_best(scored, 1e-9)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error"])
@pytest.mark.parametrize("classes", [2, 3, 12])
def test_the_best_ordered_cut_equals_brute_force_however_many_tie(criterion, classes):
    for seed in range(8):
        draw = random.Random(seed)
        rules = Rules(criterion, min_rows_leaf=draw.choice([1, 4]))
        # Nodes of different sizes are padded to be searched together.
        nodes = [[f"{code:02}" for code in range(size)] * draw.randint(1, 3) for size in (13, 17, 22)]
        # One common class leaves most cuts with no gain in error, so that they tie.
        labels = [[draw.choice([0, 0, draw.randrange(classes)]) for _ in xs[2:]] + [0, 1] for xs in nodes]
        data = dataset({"c": [x for xs in nodes for x in xs]}, [y for ys in labels for y in ys])
        rows = np.split(np.arange(data.rows), np.cumsum([len(xs) for xs in nodes])[:-1])
        for found, xs, ys in zip(best_splits(data, rules, rows), nodes, labels, strict=True):
            split, gain = best_ordered_cut(xs, ys, rules)
            assert found.split == split, seed
            assert found.gain == pytest.approx(gain, abs=1e-12), seed


def peak_megabytes(search):
    tracemalloc.start()
    try:
        search()
        return tracemalloc.get_traced_memory()[1] >> 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("all_tie", [False, True])
def test_the_search_of_a_thousand_categories_and_fifty_classes_needs_little_memory(all_tie):
    rows, names = np.arange(50_000), [f"{code:03}" for code in range(1000)]
    target = rows // 1000 if all_tie else np.random.default_rng(0).integers(50, size=len(rows))
    variable = Variable.of_categories(rows % 1000, names)
    data = Dataset({f"c{index}": variable for index in range(6)}, target, 50)
    assert peak_megabytes(lambda: NodeSearch(data, Rules(), rows)) < 60
