"""A slow, plainly right split search and grower that share no code with the product's."""

import itertools
import math
from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from wakagi.tree.splits import Cut, Grouping

# The step of a number column, by the first letter of its name: days, minutes, and levels or seconds.
STEPS = {"d": 86400, "m": 60, "o": 1}


def impurity(ys, criterion):
    if criterion == "variance":
        mean = sum(map(Fraction, ys)) / len(ys)
        return float(sum((Fraction(y) - mean) ** 2 for y in ys) / len(ys))
    shares = [count / len(ys) for count in Counter(ys).values()]
    if criterion == "gini":
        return 1 - sum(share**2 for share in shares)
    if criterion == "error":
        return 1 - max(shares)
    return -sum(share * math.log2(share) for share in shares)


def branch_of(split, x):
    if isinstance(split, Grouping):
        return next(branch for branch, group in enumerate(split.groups) if x in group)
    return split.blank_branch if x is None else int(x >= split.threshold)


def parts_of(split, xs, ys):
    parts = [[] for _ in range(2 if isinstance(split, Cut) else len(split.groups))]
    for x, y in zip(xs, ys, strict=True):
        parts[branch_of(split, x)].append(y)
    return parts


def gain_of(split, xs, ys, rules):
    parts = parts_of(split, xs, ys)
    if min(map(len, parts)) < rules.min_rows_leaf:
        return None
    children = sum(len(part) / len(ys) * impurity(part, rules.criterion) for part in parts)
    return impurity(ys, rules.criterion) - children


def printed(point, below, above):
    exact = Context(prec=60).divide(Decimal(point.numerator), Decimal(point.denominator))
    if point != Fraction(repr(above)):
        for digits in range(6, 18):
            short = float(Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(exact))
            if below < short < above:
                return short
    return above


def thresholds(xs, rules, unit):
    values = sorted({x for x in xs if x is not None})
    exact = [Fraction(repr(value)) for value in values]
    if len(values) < 2:
        return []
    if rules.cuts == "midpoints":
        points = [(low + high) / 2 for low, high in itertools.pairwise(exact)]
    else:
        points = [exact[0] + step * (exact[-1] - exact[0]) / 24 for step in range(1, 25)]
    if unit:
        return sorted({float(math.ceil(point / unit) * unit) for point in points})
    places = [sum(value < point for value in exact) for point in points]
    return [printed(point, values[at - 1], values[at]) for point, at in zip(points, places, strict=True)]


def candidates(name, xs, ys, rules):
    """Every candidate with its gain, in the order that breaks ties."""
    tolerance = 1e-9 * impurity(ys, rules.criterion)
    if name.startswith("c"):
        present = sorted({x for x in xs if x is not None}) + [None] * (None in xs)
        if rules.categories == "multiway":
            splits = [Grouping(name, tuple((x,) for x in present))] * (len(present) > 1)
        else:
            later = range(1, len(present))
            firsts = sorted(
                (0, *rest) for size in range(len(later)) for rest in itertools.combinations(later, size)
            )
            splits = [
                Grouping(
                    name,
                    (tuple(present[i] for i in first), tuple(present[i] for i in later if i not in first)),
                )
                for first in firsts
            ]
        scored = [(split, gain_of(split, xs, ys, rules)) for split in splits]
        return [(split, gain) for split, gain in scored if gain is not None]
    found = []
    for threshold in thresholds(xs, rules, STEPS.get(name[0])):
        left = sum(x is not None and x < threshold for x in xs)
        right = sum(x is not None and x >= threshold for x in xs)
        sides = [Cut(name, threshold, side) for side in ((0, 1) if left >= right else (1, 0))]
        scored = [(cut, gain) for cut in sides if (gain := gain_of(cut, xs, ys, rules)) is not None]
        if scored:
            found.append(first_best(scored, tolerance))
    return found


def first_best(scored, tolerance):
    top = max(entry[-1] for entry in scored)
    return next(entry for entry in scored if entry[-1] >= top - tolerance)


def search(columns, ys, rules):
    """Each column's offer, and the best of them."""
    tolerance = 1e-9 * impurity(ys, rules.criterion)
    every = {name: candidates(name, xs, ys, rules) for name, xs in columns.items()}
    offers = {name: first_best(found, tolerance) for name, found in every.items() if found}
    if not offers:
        return offers, None
    if rules.criterion != "gain_ratio":
        return offers, first_best(list(offers.values()), tolerance)
    average = sum(gain for _, gain in offers.values()) / len(offers)
    rated = [
        (split, gain, gain / impurity([branch_of(split, x) for x in columns[name]], "entropy"))
        for name, (split, gain) in offers.items()
        if gain >= average - tolerance
    ]
    return offers, first_best(rated, tolerance)[:2]


def grow(columns, ys, rules, path="r"):
    """Path → (split, rows × gain)."""
    if len(set(ys)) == 1 or path.count("-") >= rules.max_depth or len(ys) < rules.min_rows_split:
        return {}
    _, best = search(columns, ys, rules)
    if best is None or best[1] <= rules.min_gain + 1e-9 * impurity(ys, rules.criterion):
        return {}
    split, gain = best
    tree = {path: (split, gain * len(ys))}
    branches = [branch_of(split, x) for x in columns[split.column]]
    for branch in sorted(set(branches)):
        rows = [row for row, taken in enumerate(branches) if taken == branch]
        part = {name: [xs[row] for row in rows] for name, xs in columns.items()}
        tree |= grow(part, [ys[row] for row in rows], rules, f"{path}-{branch}")
    return tree
