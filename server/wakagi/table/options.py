"""What the user can say about how a file is read, and the record of how it was read."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from wakagi.messages import Message
from wakagi.table.kinds.numbers import DecimalMark

Separator = Literal[",", ";", "\t", "|", "spaces"]
Mark = Literal["title", "names", "data", "notes"]  # title and notes are left out of the table
Word = Annotated[str, Field(pattern=r"^\w{1,20}$")]
LineNumber = Annotated[int, Field(ge=1, lt=2**31)]


class ReadOptions(BaseModel):
    """None means: work it out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoding: str | None = None
    separator: Separator | None = None
    header_row: int | None = Field(default=None, ge=0)  # a line number from 1, or 0 for no header
    decimal: DecimalMark | None = None
    sheet: str | None = None
    marks: dict[LineNumber, Mark] | None = Field(default=None, max_length=200)  # these override the rest
    keep_subheaders: bool | None = None  # rows under the header are data even if they look like names
    keep_footer: bool | None = None  # notes and totals under the data are data
    keep_hidden_rows: bool | None = None  # rows that a workbook hides are data
    keep_ticks: bool | None = None  # several ticks in a cell stay one answer
    keep_small_hours: bool | None = None  # a bedtime of 0:30 is not read as 24:30
    no_and_yes: tuple[Word, Word] | None = None  # what the columns of tick boxes say, if not in English

    @property
    def tick_words(self) -> tuple[str, str]:
        return self.no_and_yes or ("no", "yes")

    def updated(self, change: "ReadOptions") -> "ReadOptions":
        """These options with a change laid over them. Marks add up."""
        marks = (self.marks or {}) | (change.marks or {})
        return self.model_copy(update=change.model_dump(exclude_none=True) | {"marks": marks or None})


class MarkedLine(BaseModel):
    """A line of the file, to be shown to its owner."""

    model_config = ConfigDict(frozen=True)

    line: int
    mark: Mark
    cells: tuple[str, ...]  # the first few, shortened
    skipped: int  # how many lines just above it are not shown


class Reading(BaseModel):
    """None means: does not apply to this kind of source."""

    model_config = ConfigDict(frozen=True)

    encoding: str | None = None
    separator: Separator | None = None
    header_row: int = 0
    decimal: DecimalMark = "."
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    lines: tuple[MarkedLine, ...] = ()  # none in a table stored before lines had marks
    left_out: int = 0  # how many lines are marked as title or notes

    @property
    def names_message(self) -> Message:
        if self.header_row:
            return Message("The column names are on line %(line)s.", line=self.header_row)
        return Message("No line was read as column names, so the columns were given default names.")

    @property
    def left_out_message(self) -> Message:
        lines = [str(line.line) for line in self.lines if line.mark in ("title", "notes")][:5]
        more = ["…"] * (self.left_out > len(lines))
        return Message("These lines were left out as titles or notes: %(lines)s.", lines=lines + more)
