"""The two kinds of split, and the paths that name nodes: `r-0-1` is the root's first child's second."""

from dataclasses import dataclass
from typing import TypeAlias

ROOT = "r"


@dataclass(frozen=True, slots=True)
class Cut:
    """A split of a number variable: `x < threshold` goes to branch 0, the rest to branch 1."""

    column: str
    threshold: float
    blank_branch: int


@dataclass(frozen=True, slots=True)
class Grouping:
    """A split of a category variable, with one branch for each group of categories; None is the blank."""

    column: str
    groups: tuple[tuple[str | None, ...], ...]


Split: TypeAlias = Cut | Grouping


def branch_count(split: Split) -> int:
    return 2 if isinstance(split, Cut) else len(split.groups)


def is_within(path: str, ancestor: str) -> bool:
    """Whether `path` is `ancestor` or lies below it."""
    return path == ancestor or path.startswith(ancestor + "-")


def preorder_key(path: str) -> list[int]:
    return [int(branch) for branch in path.split("-")[1:]]
