"""The settings that decide which splits are possible and which is best."""

from typing import Literal, NamedTuple, TypeAlias

Criterion: TypeAlias = Literal["gini", "entropy", "gain_ratio", "error", "variance"]
Cuts: TypeAlias = Literal["midpoints", "grid"]
Categories: TypeAlias = Literal["subsets", "multiway"]

DEEPEST = 64
# Two gains are equal when they differ by at most this share of the node's impurity.
TIE = 1e-9


class Rules(NamedTuple):
    """The settings of the split search. It is a tuple because most cache keys hash it."""

    criterion: Criterion = "gini"
    cuts: Cuts = "midpoints"
    categories: Categories = "subsets"
    max_depth: int = 3
    min_rows_split: int = 2
    min_rows_leaf: int = 1
    min_gain: float = 0.0
