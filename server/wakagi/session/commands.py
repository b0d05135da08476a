"""The commands that change a session, as the API and the pages both send them."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, TypeAdapter

from wakagi.session.state import Detail, Record, Task
from wakagi.table.edits.apply import (
    AddColumn,
    AddRows,
    DeleteColumn,
    DeleteRows,
    SetCell,
    SetCells,
    SetColumn,
)
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import ROOT


class SplitRequest(Record):
    column: str
    threshold: float | str | None = None  # a date or a time may be given as text
    blank_branch: int | None = Field(None, ge=0, le=1)
    groups: list[list[str | None]] | None = None


class SplitNode(Record):
    type: Literal["split"] = "split"
    node: str
    split: SplitRequest | None = None


class Unsplit(Record):
    type: Literal["unsplit"] = "unsplit"
    node: str


class Label(Record, serialize_by_alias=True):
    type: Literal["label"] = "label"
    node: str
    class_name: str | None = Field(alias="class")  # none clears the label


class Grow(Record):
    type: Literal["grow"] = "grow"
    node: str = ROOT
    max_leaves: int | None = Field(None, ge=1)
    one_step: bool = False
    continues: bool = False  # shares one undo with the command before it
    depth: int | None = Field(None, ge=0, le=DEEPEST)  # first sets the depth limit
    afresh: bool = False  # first removes the splits from `node` down


class Prune(Record):
    type: Literal["prune"] = "prune"
    alpha: float = Field(ge=0)


class ShowRegions(Record):
    type: Literal["show_regions"] = "show_regions"
    columns: tuple[str, str] | None  # across and up; none hides them


class Configure(Record):
    type: Literal["configure"] = "configure"
    settings: dict[str, Any]


class SetDetail(Record):
    type: Literal["set_detail"] = "set_detail"
    detail: Detail


class SetTarget(Record):
    type: Literal["set_target"] = "set_target"
    column: str
    task: Task | None = None


class Rename(Record):
    """Renames the session. The title is outside the state, so this makes no revision and cannot be undone."""

    type: Literal["rename"] = "rename"
    title: str = Field(max_length=80)  # empty for the default


class Revert(Record):
    type: Literal["undo", "redo"]


Command: TypeAlias = Annotated[
    SplitNode
    | Unsplit
    | Label
    | Grow
    | Prune
    | ShowRegions
    | Configure
    | SetDetail
    | SetTarget
    | Rename
    | Revert
    | SetCell
    | SetCells
    | SetColumn
    | AddRows
    | DeleteRows
    | AddColumn
    | DeleteColumn,
    Field(discriminator="type"),
]
COMMANDS: TypeAdapter[Command] = TypeAdapter(Command)
