"""Homework worked out by brute force, from nothing but the rows. A row is a tuple that ends in its target."""

import math
from collections import Counter
from itertools import combinations, pairwise
from statistics import fmean


def impurity(rows, criterion):
    targets = [row[-1] for row in rows]
    if criterion == "variance":
        mean = fmean(targets)
        return fmean([(target - mean) ** 2 for target in targets])
    shares = [count / len(rows) for count in Counter(targets).values()]
    if criterion == "entropy":
        return -sum(share * math.log2(share) for share in shares)
    return 1 - (sum(share**2 for share in shares) if criterion == "gini" else max(shares))


def goes_left(row, columns, split):
    value = row[columns.index(split["column"])]
    return value in split["groups"][0] if "groups" in split else value < split["threshold"]


def sides(rows, columns, split):
    return [[row for row in rows if goes_left(row, columns, split) == left] for left in (True, False)]


def gain(rows, columns, split, criterion):
    after = sum(len(side) * impurity(side, criterion) for side in sides(rows, columns, split))
    return impurity(rows, criterion) - after / len(rows)


def splits(rows, columns):
    for at, column in enumerate(columns[:-1]):
        values = sorted({row[at] for row in rows})
        if not isinstance(values[0], str):
            yield from ({"column": column, "threshold": (low + high) / 2} for low, high in pairwise(values))
            continue
        for size in range(1, len(values)):
            for right in combinations(values[1:], size):
                yield {"column": column, "groups": [[it for it in values if it not in right], list(right)]}


def ranked(rows, columns, criterion):
    """Every split with its gain, the best first."""
    pairs = [(split, gain(rows, columns, split, criterion)) for split in splits(rows, columns)]
    return sorted(pairs, key=lambda pair: -pair[1])


def leaf_of(row, columns, tree):
    """`tree` has each split by its node's path."""
    path = "r"
    while tree.get(path):
        path += "-0" if goes_left(row, columns, tree[path]) else "-1"
    return path


def prediction(row, rows, columns, tree, criterion):
    leaf = leaf_of(row, columns, tree)
    targets = [other[-1] for other in rows if leaf_of(other, columns, tree) == leaf]
    return fmean(targets) if criterion == "variance" else max(sorted(set(targets)), key=targets.count)


def score(rows, columns, tree, criterion):
    pairs = [(row[-1], prediction(row, rows, columns, tree, criterion)) for row in rows]
    if criterion == "variance":
        return math.sqrt(fmean((actual - predicted) ** 2 for actual, predicted in pairs))
    return fmean(actual == predicted for actual, predicted in pairs)


def answers(rows, columns, tree, new_row, criterion):
    return {
        "impurity": impurity(rows, criterion),
        "gain": gain(rows, columns, tree["r"], criterion),
        "best_split": ranked(rows, columns, criterion)[0][0],
        "predict": prediction(new_row, rows, columns, tree, criterion),
        "accuracy": score(rows, columns, tree, criterion),
    }
