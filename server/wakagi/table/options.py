"""What the user can say about how a file is read, and the record of how it was read."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from wakagi.table.kinds.numbers import DecimalMark

Separator = Literal[",", ";", "\t", "spaces"]


class ReadOptions(BaseModel):
    """None means: work it out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoding: str | None = None
    separator: Separator | None = None
    header_row: int | None = Field(default=None, ge=0)  # a line number from 1, or 0 for no header
    decimal: DecimalMark | None = None
    sheet: str | None = None
    keep_subheaders: bool | None = None  # rows under the header are data even if they look like names
    keep_footer: bool | None = None  # notes and totals under the data are data
    keep_hidden_rows: bool | None = None  # rows that a workbook hides are data
    keep_ticks: bool | None = None  # several ticks in a cell stay one answer

    def updated(self, change: "ReadOptions") -> "ReadOptions":
        """These options with a notice's remedy laid over them."""
        return self.model_copy(update=change.model_dump(exclude_none=True))


class Reading(BaseModel):
    """None means: does not apply to this kind of source."""

    model_config = ConfigDict(frozen=True)

    encoding: str | None = None
    separator: Separator | None = None
    header_row: int = 0
    decimal: DecimalMark = "."
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
