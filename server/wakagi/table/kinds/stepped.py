"""Ordered, date and time cells: numbers in whole steps, each kind written in a form of its own."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.kinds import dates
from wakagi.table.kinds.cells import Cells, NumberCells, shorten
from wakagi.table.kinds.numbers import means_blank
from wakagi.table.kinds.spellings import spelling_key
from wakagi.table.kinds.style import Style
from wakagi.table.texts import Rows, Texts, pack


class _SteppedCells(NumberCells):
    def values(self, rows: Rows) -> list[float | str | None]:
        return [
            None if math.isnan(number) else self.text_of(number) for number in self.numbers[rows].tolist()
        ]

    def parse(self, value: str | float | None) -> str | None:
        return None if (number := self.number_of(value)) is None else self.text_of(number)


class OrderedCells(_SteppedCells):
    """Each number is an index into `levels`. A level stays when its last row goes."""

    kind = "ordered"

    @property
    def step(self) -> float:
        return 1

    @property
    def levels(self) -> tuple[str, ...]:
        return self.style.levels

    @cached_property
    def codes(self) -> NDArray[np.int32]:  # type: ignore[override]
        return np.nan_to_num(self.numbers, nan=-1).astype(np.int32)

    @cached_property
    def names(self) -> Texts:  # type: ignore[override]
        return Texts(pack(self.levels))

    def can_cut_at(self, threshold: float) -> bool:
        return threshold in range(1, len(self.levels))

    def text_of(self, number: float) -> str:
        return self.levels[min(max(math.ceil(number), 0), len(self.levels) - 1)]

    def numbers_of(self, values: Sequence[str | float | None]) -> NDArray[np.float64]:
        names = [self.style.label(self.as_text(value)) for value in values]
        numbers = {"": math.nan}
        for name in dict.fromkeys(filter(None, names)):
            if (index := self._indexes.get(spelling_key(name, self.style.spellings))) is None:
                raise UserError(Message("“%(text)s” is not one of this column’s levels.", text=shorten(name)))
            numbers[name] = index
        return np.array([numbers[name] for name in names], np.float64)

    def splice(self, start: int, stop: int, strings: Sequence[str]) -> Cells:
        """A new label becomes the last level."""
        added: dict[str, str] = {}
        for name in filter(None, map(self.style.label, dict.fromkeys(strings))):
            if (key := spelling_key(name, self.style.spellings)) not in self._indexes:
                added.setdefault(key, name)
        style = replace(self.style, levels=(*self.levels, *added.values()))
        return NumberCells.splice(
            OrderedCells(self.texts, style, self.altered, self.numbers), start, stop, strings
        )

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {spelling_key(name, self.style.spellings): at for at, name in enumerate(self.levels)}


class _ClockCells(_SteppedCells):
    """Each number counts seconds."""

    _steps: tuple[int, ...]  # from the coarsest

    @staticmethod
    @abstractmethod
    def seconds(texts: Texts, style: Style) -> NDArray[np.float64]:
        """NaN for whatever cannot be read."""

    @staticmethod
    @abstractmethod
    def _unreadable(text: str) -> Message: ...

    @classmethod
    def of(cls, texts: Texts, style: Style, seconds: NDArray[np.float64]) -> Cells:
        """From what `seconds` gave. Text that could not be read is blank, and marked for a notice."""
        if style.blank_values:
            seconds = np.where([style.is_declared_blank(text) for text in texts], np.nan, seconds)
        unread = np.flatnonzero(np.isnan(seconds) & (np.diff(texts.starts) > 1))
        strays = np.zeros(len(seconds), bool)
        strays[unread] = [not (means_blank(t) or style.is_declared_blank(t)) for t in texts.at(unread)]
        return cls(texts, style, strays, seconds)

    @cached_property
    def step(self) -> float:
        filled = self.numbers[~np.isnan(self.numbers)].astype(np.int64)
        return next(step for step in self._steps if not (filled % step).any())

    def numbers_of(self, values: Sequence[str | float | None]) -> NDArray[np.float64]:
        texts = Texts(pack([self.as_text(value) for value in values]))
        cells = self.of(texts, self.style, self.seconds(texts, self.style))
        if cells.altered.any():
            raise UserError(self._unreadable(shorten(texts[int(cells.altered.argmax())])))
        return cells.numbers


class DateCells(_ClockCells):
    kind = "date"
    _steps = (dates.DAY, dates.MINUTE, 1)

    @staticmethod
    def seconds(texts: Texts, style: Style) -> NDArray[np.float64]:
        return dates.DateReading(texts).seconds(day_first=bool(style.day_first))

    @staticmethod
    def _unreadable(text: str) -> Message:
        return Message("“%(text)s” is not a date. Write it like 2027-01-12.", text=text)

    @cached_property
    def open_row(self) -> int | None:
        """A row whose day and month could be swapped, if no cell shows which of them comes first."""
        days = self.numbers[~np.isnan(self.numbers)].astype("datetime64[s]").astype("datetime64[D]")
        past_twelfth = (days - days.astype("datetime64[M]")).astype(int) >= 12
        return None if past_twelfth.any() else dates.DateReading(self.texts).swappable_row()

    def can_cut_at(self, threshold: float) -> bool:
        return dates.EARLIEST <= threshold <= dates.LATEST

    def text_of(self, number: float) -> str:
        return dates.format_date(number, self.step)


class TimeCells(_ClockCells):
    kind = "time"
    _steps = (dates.MINUTE, 1)

    @staticmethod
    def seconds(texts: Texts, style: Style) -> NDArray[np.float64]:
        return dates.read_times(texts)

    @staticmethod
    def _unreadable(text: str) -> Message:
        return Message("“%(text)s” is not a time. Write it like 6:45 or 1:02:03.", text=text)

    def can_cut_at(self, threshold: float) -> bool:
        return threshold >= 0

    def text_of(self, number: float) -> str:
        return dates.format_time(number, self.step)


# The cells that hold `numbers`, by their kind.
NUMBER_BACKED: dict[str, type[NumberCells]] = {
    cells.kind: cells for cells in (NumberCells, OrderedCells, DateCells, TimeCells)
}
