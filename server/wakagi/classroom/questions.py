"""A survey's questions, what counts as an answer to each, and the columns that the answers fill."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from pydantic import Field, field_validator

from wakagi.errors import UserError
from wakagi.i18n import language
from wakagi.messages import Message
from wakagi.session.problem import plain_number
from wakagi.session.state import Record
from wakagi.table.column import Column, tidy_name
from wakagi.table.kinds import vocabulary
from wakagi.table.kinds.cells import shorten
from wakagi.table.kinds.conversion import read_as
from wakagi.table.kinds.numbers import format_number, take_apart
from wakagi.table.kinds.spellings import label
from wakagi.table.kinds.style import Style
from wakagi.table.texts import Texts, pack

QuestionKind: TypeAlias = Literal["number", "category", "ordered", "ticks"]
# As it is stored: a number, an option, the ticked options, or None for a blank.
Answer: TypeAlias = float | str | list[str] | None

MOST_OPTIONS = 12
LONGEST_TEXT, LONGEST_LABEL = 200, 60


class Question(Record):
    name: str  # of its column
    text: str = ""
    kind: QuestionKind
    options: tuple[str, ...] = ()
    min: float | None = Field(None, strict=True)
    max: float | None = Field(None, strict=True)

    @field_validator("name", "text")
    @classmethod
    def _tidy(cls, text: str) -> str:
        return tidy_name(text)

    @field_validator("options")
    @classmethod
    def _tidy_each(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(tidy_name, options))

    @property
    def wording(self) -> str:
        return self.text or self.name

    @property
    def column_names(self) -> list[str]:
        return [f"{self.name}: {option}" for option in self.options] if self.kind == "ticks" else [self.name]

    def check(self) -> None:
        """Raises `UserError` if the question cannot be asked as it is."""
        if not self.name:
            raise UserError(Message("Write the question, or remove it."))
        if len(self.text) > LONGEST_TEXT:
            raise UserError(Message("A question may have at most %(limit)s characters.", limit=LONGEST_TEXT))
        if len(self.name) > LONGEST_LABEL:
            raise UserError(
                Message("Give the column a name of at most %(limit)s characters.", limit=LONGEST_LABEL)
            )
        if self.kind != "number":
            self._check_options()
        elif self.options:
            raise UserError(Message("A question that asks for a number has no options."))
        elif self.min is not None and self.max is not None and self.min >= self.max:
            raise UserError(Message("The lowest answer must be below the highest."))

    def _check_options(self) -> None:
        if (self.min, self.max) != (None, None):
            raise UserError(
                Message("Only a question that asks for a number has a lowest and highest answer.")
            )
        if not 2 <= len(self.options) <= MOST_OPTIONS:
            raise UserError(Message("Give from 2 to %(limit)s options.", limit=MOST_OPTIONS))
        for at, option in enumerate(self.options):
            if not label(option):
                raise UserError(Message("An option cannot be empty or just a question mark."))
            if len(option) > LONGEST_LABEL:
                raise UserError(
                    Message("An option may have at most %(limit)s characters.", limit=LONGEST_LABEL)
                )
            if option in self.options[:at]:
                raise UserError(Message("The option “%(option)s” is listed twice.", option=option))

    @property
    def bounds(self) -> Message | None:
        """Says which numbers are accepted, unless all are."""
        if self.min is not None and self.max is not None:
            return Message("Enter a number from %(low)s to %(high)s.", low=self.min, high=self.max)
        if self.min is not None:
            return Message("Enter a number that is at least %(low)s.", low=self.min)
        if self.max is not None:
            return Message("Enter a number that is at most %(high)s.", high=self.max)
        return None

    def answer(self, given: object) -> Answer:
        """The answer in its stored form, which keeps nothing of how it was typed."""
        if given is None or (isinstance(given, str) and not given.strip()):
            return None
        if self.kind == "number":
            return self._number(given)
        if self.kind != "ticks":
            return self._option(given)
        if not isinstance(given, list):
            raise UserError(Message("Give the ticked options as a list."))
        ticked = set(map(self._option, given))
        return [option for option in self.options if option in ticked]

    def _number(self, given: object) -> float:
        # A number from JSON is not in the reader's language.
        text = format_number(given, language().decimal) if isinstance(given, float) else str(given)
        written = take_apart(vocabulary.plain(text)) if len(text) <= LONGEST_LABEL else None
        if written and self._asks_in(written.unit):
            number = written.value(language().decimal)
        else:
            number = typed_number(text)
        too_low = self.min is not None and number < self.min
        too_high = self.max is not None and number > self.max
        if (too_low or too_high) and self.bounds:
            raise UserError(self.bounds)
        return number

    def _asks_in(self, unit: str) -> bool:
        """Whether the question names this unit and no other, as “How many hours?” does."""
        return vocabulary.units_in(f"{self.text} {self.name}") == {vocabulary.stem(unit)}

    def _option(self, given: object) -> str:
        if (option := tidy_name(str(given))) not in self.options:
            raise UserError(Message("“%(text)s” is not one of the options.", text=shorten(option)))
        return option

    def columns(self, answers: Sequence[Answer], no_and_yes: tuple[str, str]) -> list[Column]:
        # The teacher's options are distinct, however alike they look.
        style = Style(spellings="apart", levels=self.options if self.kind == "ordered" else ())
        if self.kind != "ticks":
            cells = [plain_number(each) if isinstance(each, float) else str(each or "") for each in answers]
            return [Column(self.name, read_as(self.kind, Texts(pack(cells)), style))]
        columns = []
        for name, option in zip(self.column_names, self.options, strict=True):
            cells = [no_and_yes[option in each] if isinstance(each, list) else "" for each in answers]
            columns.append(Column(name, read_as("category", Texts(pack(cells)), style)))
        return columns


def typed_number(text: str) -> float:
    number = language().typed_number(text.strip())
    if number is None:
        raise UserError(
            Message("“%(text)s” is not a number. Type only the number, without a unit.", text=shorten(text))
        )
    return number
