"""A split is a plain record; a node is named by its path from the root."""

from dataclasses import dataclass
from typing import TypeAlias

ROOT = "r"


@dataclass(frozen=True, slots=True)
class Cut:
    """`x < threshold` goes to branch 0, the rest to branch 1."""

    column: str
    threshold: float
    blank_branch: int


@dataclass(frozen=True, slots=True)
class Grouping:
    """One branch for each group of categories; None is the blank."""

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
