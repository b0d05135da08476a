"""One column's content: the texts as they came, and the values that they are read as."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.kinds.numbers import SYMBOLS, format_number, means_blank, parse_number
from wakagi.table.kinds.spellings import in_order, spelling_key
from wakagi.table.kinds.style import Style
from wakagi.table.texts import Rows, Texts, pack

Kind = Literal["number", "category", "ordered", "date", "time"]


class Cells(ABC):
    """A column's texts and values. It is immutable and hashed by identity, so it can be a cache key."""

    kind: Kind
    has_thresholds: bool  # whether it is split by a threshold on `numbers`, as all kinds but category are
    numbers: NDArray[np.float64]  # the number, a level's index, or seconds; NaN is blank
    names: Texts  # the categories or levels, packed
    codes: NDArray[np.int32]  # indexes into `names`; -1 is blank

    def __init__(self, texts: Texts, style: Style, altered: NDArray[np.bool_]) -> None:
        self.texts = texts
        self.style = style
        # The cells that a notice should mention: stray words, or spellings merged into another.
        self.altered = _frozen(altered)

    def __len__(self) -> int:
        return len(self.altered)

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The `names` as strings. They are unpacked on demand, as a column of identifiers has many."""
        return tuple(self.names.strings())

    def text(self, row: int) -> str:
        return self.texts[row]

    @property
    def nbytes(self) -> int:
        return len(self.texts.blob) + 13 * len(self)

    def as_text(self, value: str | float | None) -> str:
        """The text to store for a newly typed value."""
        if value is None or isinstance(value, str):
            return (value or "").replace("\0", "").encode(errors="replace").decode()
        return format_number(value, self.style.decimal)

    @property
    @abstractmethod
    def blanks(self) -> int: ...

    @abstractmethod
    def values(self, rows: Rows) -> list[float | str | None]:
        """These rows as read, with None for a blank."""

    @property
    def step(self) -> float:
        """What every threshold is a multiple of; 0 where any number will do."""
        return 0

    @property
    def levels(self) -> tuple[str, ...]:
        """An ordered column's labels, from low to high."""
        return ()

    def sides(self, threshold: float) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The levels below a threshold, and the rest."""
        return self.levels[: math.ceil(threshold)], self.levels[math.ceil(threshold) :]

    def can_cut_at(self, threshold: float) -> bool:
        """Whether `text_of` can write this threshold."""
        return True

    def text_of(self, number: float) -> str:
        """One of `numbers`, or a threshold, as text: a level, ISO 8601, H:MM[:SS], or the number itself."""
        return format_number(number)

    def numbers_of(self, values: Sequence[str | float | None]) -> NDArray[np.float64]:
        """Newly typed values as `numbers` would hold them. One that cannot be read is refused."""
        raise TypeError("Categories have no numbers.")

    def number_of(self, value: str | float | None) -> float | None:
        """One newly typed value as a number, or None for a blank."""
        number = float(self.numbers_of([value])[0])
        return None if math.isnan(number) else number

    @abstractmethod
    def parse(self, value: str | float | None) -> float | str | None:
        """A newly typed value as `values` would give it."""

    @abstractmethod
    def splice(self, start: int, stop: int, strings: Sequence[str]) -> "Cells":
        """A copy with newly typed texts in place of the rows from `start` up to `stop`."""

    @abstractmethod
    def with_blanks(self, at: int, count: int) -> "Cells":
        """A copy with blank rows inserted before the row `at`."""

    @abstractmethod
    def take(self, rows: Rows) -> "Cells": ...


class NumberCells(Cells):
    kind: Kind = "number"
    has_thresholds = True

    def __init__(
        self, texts: Texts, style: Style, altered: NDArray[np.bool_], numbers: NDArray[np.float64]
    ) -> None:
        super().__init__(texts, style, altered)
        self.numbers = _frozen(numbers)

    @cached_property
    def blanks(self) -> int:
        return int(np.isnan(self.numbers).sum())

    def values(self, rows: Rows) -> list[float | str | None]:
        return [None if math.isnan(number) else number for number in self.numbers[rows].tolist()]

    def parse(self, value: str | float | None) -> float | str | None:
        return self.number_of(value)

    def numbers_of(self, values: Sequence[str | float | None]) -> NDArray[np.float64]:
        read = {value: self._number(self.as_text(value)) for value in dict.fromkeys(values)}
        return np.array([read[value] for value in values], np.float64)

    def _number(self, text: str) -> float:
        style, written = self.style, self.style.number_in(text)
        if written and (written.unit in SYMBOLS or written.unit in style.units):
            number = written.value(style.decimal)
            return math.nan if number in style.blank_numbers else number
        if means_blank(text) or style.is_declared_blank(text):
            return math.nan
        raise UserError(Message("“%(text)s” is not a number.", text=shorten(text)))

    def splice(self, start: int, stop: int, strings: Sequence[str]) -> Cells:
        return type(self)(
            self.texts.splice(start, stop, strings),
            self.style,
            _spliced(self.altered, start, stop, [False] * len(strings)),
            _spliced(self.numbers, start, stop, self.numbers_of(strings)),
        )

    def with_blanks(self, at: int, count: int) -> Cells:
        return type(self)(
            self.texts.splice(at, at, [""] * count),
            self.style,
            _spliced(self.altered, at, at, np.zeros(count)),
            _spliced(self.numbers, at, at, np.full(count, np.nan)),
        )

    def take(self, rows: Rows) -> Cells:
        return type(self)(self.texts.take(rows), self.style, self.altered[rows], self.numbers[rows])


class CategoryCells(Cells):
    kind = "category"
    has_thresholds = False

    def __init__(
        self,
        texts: Texts,
        style: Style,
        altered: NDArray[np.bool_],
        codes: NDArray[np.int32],
        names: Texts,
    ) -> None:
        super().__init__(texts, style, altered)
        self.codes = _frozen(codes)
        self.names = names

    @classmethod
    def tidied(
        cls,
        texts: Texts,
        style: Style,
        altered: NDArray[np.bool_],
        codes: NDArray[np.int32],
        names: Sequence[str],
    ) -> "CategoryCells":
        """Cells whose categories are sorted, and include none that no row holds."""
        used = np.flatnonzero(np.bincount(codes + 1)[1:]).tolist()
        old_codes = {names[code]: code for code in used}
        categories = in_order(old_codes, style.decimal)
        recode = np.full(len(names) + 1, -1, np.int32)
        recode[[old_codes[name] for name in categories]] = np.arange(len(categories))
        return cls(texts, style, altered, recode[codes], Texts(pack(categories)))

    @cached_property
    def blanks(self) -> int:
        return int((self.codes < 0).sum())

    @property
    def nbytes(self) -> int:
        return super().nbytes + 80 * len(self.names) + 2 * len(self.names.blob)

    def values(self, rows: Rows) -> list[float | str | None]:
        return [None if code < 0 else self.names[code] for code in self.codes[rows].tolist()]

    def parse(self, value: str | float | None) -> str | None:
        name = self.style.label(self.as_text(value))
        if not name:
            return None
        code = self._codes_by_key.get(spelling_key(name, self.style.spellings))
        return name if code is None else self.categories[code]

    def splice(self, start: int, stop: int, strings: Sequence[str]) -> Cells:
        codes, altered = [], []
        added: dict[str, tuple[int, str]] = {}
        for text in strings:
            name = self.style.label(text)
            key = spelling_key(name, self.style.spellings)
            if not name:
                code, category = -1, ""
            elif key in self._codes_by_key:
                code = self._codes_by_key[key]
                category = self.categories[code]
            else:
                code, category = added.setdefault(key, (len(self.names) + len(added), name))
            codes.append(code)
            altered.append(category != name)
        return self._with(
            self.texts.splice(start, stop, strings),
            _spliced(self.altered, start, stop, altered),
            _spliced(self.codes, start, stop, codes),
            [name for _, name in added.values()],
        )

    def with_blanks(self, at: int, count: int) -> Cells:
        return CategoryCells(
            self.texts.splice(at, at, [""] * count),
            self.style,
            _spliced(self.altered, at, at, np.zeros(count)),
            _spliced(self.codes, at, at, np.full(count, -1)),
            self.names,
        )

    def take(self, rows: Rows) -> Cells:
        texts, altered, codes = self.texts.take(rows), self.altered[rows], self.codes[rows]
        if not self.keeps_order(rows):
            return self._with(texts, altered, codes, [])
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        recode = np.full(len(self.names) + 1, -1, np.int32)
        recode[used] = np.arange(len(used))
        return CategoryCells(texts, self.style, altered, recode[codes], self.names.take(used))

    def keeps_order(self, rows: Rows) -> bool:
        """Whether these rows' categories surely need no sorting: a word rules out order by value."""
        last = self.codes[rows].max(initial=-1)
        return bool(last < 0 or parse_number(self.names[last]) is None)

    @cached_property
    def _codes_by_key(self) -> dict[str, int]:
        return {spelling_key(name, self.style.spellings): code for code, name in enumerate(self.categories)}

    def _with(
        self, texts: Texts, altered: NDArray[np.bool_], codes: NDArray[np.int32], added: list[str]
    ) -> Cells:
        # Most edits leave the categories as they are, and then nothing needs sorting.
        if not added and len(self.names) == np.count_nonzero(np.bincount(codes + 1)[1:]):
            return CategoryCells(texts, self.style, altered, codes, self.names)
        return self.tidied(texts, self.style, altered, codes, self.names.strings() + added)


def shorten(text: str, length: int = 40) -> str:
    """A cell's text, short enough to quote in a sentence."""
    return text if len(text) <= length else text[: length - 1] + "…"


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def _spliced(
    array: NDArray[Any], start: int, stop: int, new: Sequence[object] | NDArray[Any]
) -> NDArray[Any]:
    return np.concatenate([array[:start], np.array(new, array.dtype), array[stop:]])
