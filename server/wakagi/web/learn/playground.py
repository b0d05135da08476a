"""The impurity playground: counters of two colours, in a parent and two children."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from wakagi.charts.plot import frame
from wakagi.charts.scales import round_top
from wakagi.tree.fitted import Node
from wakagi.tree.impurity import class_impurity, gain_of
from wakagi.tree.rules import Criterion
from wakagi.web.components.study import StudyQuery

MOST = 12  # of one colour
CRITERIA: tuple[Criterion, ...] = ("entropy", "gini", "error")


class Counters(StudyQuery, frozen=True):
    """How many of each colour the parent has, and how many of those are on the left."""

    a: int = Field(4, ge=0, le=MOST)
    b: int = Field(4, ge=0, le=MOST)
    left_a: int = Field(3, ge=0, le=MOST)
    left_b: int = Field(1, ge=0, le=MOST)
    criterion: Literal["gini", "entropy", "error"] = "gini"


def _node(counts: list[int], criterion: Criterion) -> Node:
    impurity = float(class_impurity(np.array(counts), criterion)) if sum(counts) else 0.0
    return Node(path="", depth=0, split=None, rows=sum(counts), impurity=impurity, counts=counts)


def _divided(counts: list[int], left: list[int], criterion: Criterion) -> Node:
    parent = _node(counts, criterion)
    parent.children = [
        _node(left, criterion),
        _node([whole - part for whole, part in zip(counts, left, strict=True)], criterion),
    ]
    parent.gain = gain_of(
        parent.impurity, [c.rows for c in parent.children], [c.impurity for c in parent.children]
    )
    return parent


def playground(query: Counters) -> dict[str, Any]:
    counts, left = [query.a, query.b], [min(query.left_a, query.a), min(query.left_b, query.b)]
    parent, size = _divided(counts, left, query.criterion), sum(left)
    shares = np.arange(101)
    curves = [(name, class_impurity(np.stack([shares, 100 - shares], axis=1), name)) for name in CRITERIA]
    possible = range(max(0, size - query.b), min(size, query.a) + 1) if size else range(0)
    gains = [
        (first / size, _divided(counts, [first, size - first], query.criterion).gain) for first in possible
    ]
    return {
        "query": query,
        "parent": parent,
        "most": MOST,
        "shares": shares / 100,
        "curves": curves,
        "impurity_plot": frame((0, 1), (0, 1), 1200, 540),
        "gains": gains,
        "gain_plot": frame((0, 1), (0, round_top(max((gain for _, gain in gains), default=0))), 1200, 540),
    }
