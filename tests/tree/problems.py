"""Small random problems, as plain lists and as the product's Dataset."""

import random

import numpy as np

from tests.tree.reference import STEPS
from wakagi.tree.data import Dataset, Variable
from wakagi.tree.frontier import Frontier
from wakagi.tree.growth import grow_levels, steps_of
from wakagi.tree.rules import Rules

CRITERIA = ["gini", "entropy", "gain_ratio", "error", "variance"]


def dataset(columns, ys, criterion="gini"):
    """Columns whose name starts with c are categories."""
    variables = {}
    for name, xs in columns.items():
        if name.startswith("c"):
            categories = sorted({x for x in xs if x is not None})
            codes = np.array([-1 if x is None else categories.index(x) for x in xs])
            variables[name] = Variable.of_categories(codes, categories)
        else:
            variables[name] = Variable.of_numbers(np.array(xs, float), STEPS.get(name[0], 0))
    if criterion == "variance":
        return Dataset(variables, np.array(ys, float), None)
    return Dataset(variables, np.array(ys), max(2, max(ys) + 1))


def random_problem(seed, criterion):
    draw = random.Random(f"{seed} {criterion}")
    rows = draw.randint(2, 36)
    columns = {}
    for index in range(draw.randint(1, 4)):
        kind, blanks = draw.choice("xxc"), draw.choice([0, 0, 0.15, 0.9])
        if kind == "c":
            pool = list("abcde"[: draw.randint(1, 5)])
        else:
            pool = [
                round(draw.uniform(-4, 9), draw.choice([0, 1, 1, 7])) + 0.0
                for _ in range(draw.randint(1, 20))
            ]
        columns[f"{kind}{index}"] = [
            None if draw.random() < blanks else draw.choice(pool) for _ in range(rows)
        ]
    kinds = draw.choice([2, 2, 3, 5, 14])
    ys = [draw.randrange(kinds) for _ in range(rows)]
    if criterion == "variance":
        scale, offset = draw.choice([(1, 0), (0.37, -2), (1e-9, 0), (1, 1e10)])
        ys = [y * scale + offset for y in ys]
    rules = Rules(
        criterion,
        cuts=draw.choice(["midpoints", "midpoints", "grid"]),
        categories=draw.choice(["subsets", "multiway"]),
        max_depth=draw.choice([2, 4, 64]),
        min_rows_split=draw.choice([2, 2, 6]),
        min_rows_leaf=draw.choice([1, 1, 3]),
        min_gain=draw.choice([0, 0, 0.03]),
    )
    return columns, ys, rules


def grown(data, rules, rows=None):
    rows = np.arange(data.rows) if rows is None else rows
    return {step.path: step for step in steps_of(data, grow_levels(data, rules, Frontier.of([rows])), ["r"])}
