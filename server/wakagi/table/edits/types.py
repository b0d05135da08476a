"""The edits, as data that can be stored and replayed. Rows are positions from 0; columns go by name."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from wakagi.table.column import Reason, Role
from wakagi.table.kinds.cells import Kind
from wakagi.table.kinds.numbers import DecimalMark
from wakagi.table.kinds.order import MOST_LEVELS
from wakagi.table.kinds.spellings import Spellings, label
from wakagi.table.kinds.style import Style


class _Edit(BaseModel):
    # With any bound on length, pydantic also refuses half a surrogate pair, which could not be stored.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_max_length=2**30)


class SetCell(_Edit):
    type: Literal["set_cell"] = "set_cell"
    row: int
    column: str
    value: str | float | None


class SetCells(_Edit):
    """A block copied from a spreadsheet. At row -1, its first line names the columns.

    The table grows to hold it, with blank rows before it if it starts past the end.
    """

    type: Literal["set_cells"] = "set_cells"
    row: int
    column: str
    text: str


class SetColumn(_Edit):
    type: Literal["set_column"] = "set_column"
    column: str
    kind: Kind | None = None
    levels: tuple[str, ...] | None = Field(default=None, max_length=MOST_LEVELS)  # makes it ordered
    role: Role | None = None
    use: bool | None = None  # true is the role "variable", and false "private"
    blank_values: tuple[str, ...] | None = Field(default=None, max_length=100)
    day_first: bool | None = None
    name: str | None = None
    decimal: DecimalMark | None = None
    spellings: Spellings | None = None
    also: tuple[str, ...] = Field(default=(), max_length=10_000)  # these get the same, except the name

    @property
    def new_role(self) -> Role | None:
        return self.role or (None if self.use is None else "variable" if self.use else "private")

    @property
    def new_kind(self) -> Kind | None:
        return self.kind or (None if self.levels is None else "ordered")

    def restyled(self, style: Style) -> Style:
        choices = self.model_dump(
            include={"decimal", "spellings", "levels", "blank_values", "day_first"}, exclude_none=True
        )
        for labels in choices.keys() & {"levels", "blank_values"}:
            choices[labels] = tuple(filter(None, (label(text.replace("\0", "")) for text in choices[labels])))
        return replace(style, **choices)


class AddRows(_Edit):
    type: Literal["add_rows"] = "add_rows"
    at: int | None = None
    count: int = Field(default=1, ge=1)


class DeleteRows(_Edit):
    type: Literal["delete_rows"] = "delete_rows"
    rows: tuple[int, ...] = Field(min_length=1)


class AddColumn(_Edit):
    type: Literal["add_column"] = "add_column"
    name: str | None = None
    at: int | None = None


class DeleteColumn(_Edit):
    type: Literal["delete_column"] = "delete_column"
    column: str


class SetAside(_Edit):
    """The columns that the edit before this one made private. It is stored, but is not a command."""

    type: Literal["set_aside"] = "set_aside"
    reasons: dict[str, Reason]


class ReadAs(_Edit):
    """The kind and style recognised after the edit before this one. It is stored, but is not a command."""

    type: Literal["read_as"] = "read_as"
    column: str
    kind: Kind
    style: Style


Edit = Annotated[
    SetCell | SetCells | SetColumn | AddRows | DeleteRows | AddColumn | DeleteColumn | SetAside | ReadAs,
    Field(discriminator="type"),
]
