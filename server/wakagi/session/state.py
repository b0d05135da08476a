"""Everything that a session stores. Counts, gains and curves are derived from it."""

import hashlib
from functools import cached_property
from operator import not_
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, field_validator

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.options import ReadOptions
from wakagi.tree.rules import DEEPEST, Categories, Criterion, Cuts, Rules
from wakagi.tree.splits import ROOT, Split, branch_count

Task: TypeAlias = Literal["classification", "regression"]
Detail: TypeAlias = Literal["beginner", "standard", "data"]

LARGEST_SEED = 2**32 - 1
LARGEST_COST = 1_000_000


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with these changes, and without the original's cached properties."""
        changed = self.model_copy(update=changes)
        for name in changed.__dict__.keys() - type(self).model_fields.keys():
            del changed.__dict__[name]
        return changed


class Settings(Record):
    criterion: Criterion = "gini"
    cuts: Cuts = "midpoints"
    categories: Categories = "subsets"
    max_depth: int = Field(3, ge=0, le=DEEPEST)
    min_rows_split: int = Field(2, ge=2, le=10**7)
    min_rows_leaf: int = Field(1, ge=1, le=10**7)
    min_gain: float = Field(0.0, ge=0)
    test_share: float = Field(0.0, ge=0, lt=1)
    seed: int = Field(0, ge=0, le=LARGEST_SEED)
    # By class, the cost of missing one of its rows, where that is given. The default is 1.
    costs: dict[str, float] = Field({}, exclude_if=not_)

    @field_validator("costs")
    @classmethod
    def _within_limits(cls, costs: dict[str, float]) -> dict[str, float]:
        if not all(1 / LARGEST_COST <= cost <= LARGEST_COST for cost in costs.values()):
            raise UserError(Message("A cost must be between one millionth and one million."))
        return costs

    @cached_property
    def rules(self) -> Rules:
        return Rules._make(getattr(self, name) for name in Rules._fields)


class State(Record):
    format: Literal[1] = 1
    table: str  # the id of a stored table, or of the last edit to one
    upload: str | None = None  # the id of the file that the table was read from
    read_options: ReadOptions = ReadOptions()  # what the user has said about reading it
    sample: str | None = None  # names the translations of a sample's headings
    target: str | None = None
    task: Task = "classification"
    # In a table typed from nothing, the target follows the last column until the student settles it.
    target_floats: bool = False
    added_columns: tuple[str, ...] = ()  # which it does not follow, as they were added by hand
    settings: Settings = Settings()
    detail: Detail = "standard"
    regions: tuple[str, str] | None = None  # the axes of the map beside the tree
    test_rows: str = ""  # row ids, as a bit set in base 64
    splits: dict[str, Split] = {}
    # For each split made by hand, the one that was best at the time.
    passed_over: dict[str, Split] = {}
    # By leaf, the class that the student chose for it.
    labels: dict[str, str] = Field({}, exclude_if=not_)
    # The rows or the rules have changed under the splits, so a best split may have moved.
    shifted: bool = False
    lost_columns: tuple[str, ...] = ()  # whose splits the last command removed
    # The task that came with a link or a file, and the digest of that link.
    assignment: str = Field("", exclude_if=not_)
    link: str = Field("", exclude_if=not_)

    def but(self, **changes: Any) -> Self:
        """Unless labels are given too, new splits end the labels of the leaves that they split or remove."""
        if self.labels and "splits" in changes and "labels" not in changes:
            splits = changes["splits"]

            def is_reached_as_before(path: str) -> bool:
                above = path.rpartition("-")[0]
                return path == ROOT or (
                    splits.get(above) == self.splits.get(above) and is_reached_as_before(above)
                )

            changes["labels"] = {
                path: label
                for path, label in self.labels.items()
                if path not in splits and is_reached_as_before(path)
            }
        return super().but(**changes)

    def with_tree(self, splits: dict[str, Split], labels: dict[str, str] | None = None) -> Self:
        """Another tree in place of this one, of which nothing is remembered."""
        return self.but(splits=splits, labels=labels or {}, passed_over={}, shifted=False)

    def by_majority(self) -> Self:
        """The state without its costs and labels, on which no split and no count depends."""
        if not self.labels and not self.settings.costs:
            return self
        return self.but(labels={}, settings=self.settings.but(costs={}))

    @property
    def is_beginner(self) -> bool:
        return self.detail == "beginner"

    @cached_property
    def leaves(self) -> int:
        return 1 + sum(branch_count(split) - 1 for split in self.splits.values())

    @cached_property
    def text(self) -> str:
        return self.model_dump_json()

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text.encode())
