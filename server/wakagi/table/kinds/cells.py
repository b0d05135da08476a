"""One column's content: the texts as they came, and the numbers or categories that they read as."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.kinds.numbers import (
    SYMBOLS,
    DecimalMark,
    format_number,
    means_blank,
    parse_number,
    take_apart,
)
from wakagi.table.kinds.spellings import Spellings, in_order, label, spelling_key
from wakagi.table.texts import Rows, Texts, pack

Kind = Literal["number", "category"]


@dataclass(frozen=True)
class Style:
    """How a column's texts are read. It outlives a change of kind, so that changing back loses nothing."""

    decimal: DecimalMark = "."
    units: tuple[str, ...] = ()  # as found beside the numbers; "" stands for none
    spellings: Spellings = "usual"


class Cells(ABC):
    """Immutable and hashed by identity, so that what is derived from a column can be cached on it."""

    kind: Kind
    numbers: NDArray[np.float64]  # number kind only; NaN is blank
    names: Texts  # the categories, packed; category kind only, as are the codes
    codes: NDArray[np.int32]  # -1 is blank

    def __init__(self, texts: Texts, style: Style, altered: NDArray[np.bool_]) -> None:
        self.texts = texts
        self.style = style
        # The cells that a notice should mention: stray words, or spellings merged into another.
        self.altered = _frozen(altered)

    def __len__(self) -> int:
        return len(self.altered)

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """Unpacked on demand: a column of identifiers has as many as rows, and is seldom asked for them."""
        return tuple(self.names.strings())

    def text(self, row: int) -> str:
        return self.texts[row]

    @property
    def nbytes(self) -> int:
        return len(self.texts.blob) + 13 * len(self)

    def as_text(self, value: str | float | None) -> str:
        """What to store for a newly typed value."""
        if value is None or isinstance(value, str):
            return (value or "").replace("\0", "").encode(errors="replace").decode()
        return format_number(value, self.style.decimal)

    @property
    @abstractmethod
    def blanks(self) -> int: ...

    @abstractmethod
    def values(self, rows: Rows) -> list[float | str | None]:
        """These rows as read, with None for a blank."""

    @abstractmethod
    def parse(self, value: str | float | None) -> float | str | None:
        """How a newly typed value reads in this column."""

    @abstractmethod
    def splice(self, start: int, stop: int, strings: Sequence[str]) -> "Cells":
        """With newly typed texts in place of the rows from `start` up to `stop`."""

    @abstractmethod
    def with_blanks(self, at: int, count: int) -> "Cells":
        """With blank rows put in before the row `at`."""

    @abstractmethod
    def take(self, rows: Rows) -> "Cells": ...


class NumberCells(Cells):
    kind = "number"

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

    def parse(self, value: str | float | None) -> float | None:
        text = self.as_text(value)
        written = take_apart(text)
        if written and (written.unit in SYMBOLS or written.unit in self.style.units):
            return written.value(self.style.decimal)
        if means_blank(text):
            return None
        raise UserError(Message("“%(text)s” is not a number.", text=shorten(text)))

    def splice(self, start: int, stop: int, strings: Sequence[str]) -> Cells:
        read = {text: self.parse(text) for text in dict.fromkeys(strings)}
        return NumberCells(
            self.texts.splice(start, stop, strings),
            self.style,
            _spliced(self.altered, start, stop, [False] * len(strings)),
            _spliced(self.numbers, start, stop, [read[text] for text in strings]),
        )

    def with_blanks(self, at: int, count: int) -> Cells:
        return NumberCells(
            self.texts.splice(at, at, [""] * count),
            self.style,
            _spliced(self.altered, at, at, np.zeros(count)),
            _spliced(self.numbers, at, at, np.full(count, np.nan)),
        )

    def take(self, rows: Rows) -> Cells:
        return NumberCells(self.texts.take(rows), self.style, self.altered[rows], self.numbers[rows])


class CategoryCells(Cells):
    kind = "category"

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
        """From codes into names that may be unused or out of order."""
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
        name = label(self.as_text(value))
        if not name:
            return None
        code = self._codes_by_key.get(spelling_key(name, self.style.spellings))
        return name if code is None else self.categories[code]

    def splice(self, start: int, stop: int, strings: Sequence[str]) -> Cells:
        codes, altered = [], []
        added: dict[str, tuple[int, str]] = {}
        for text in strings:
            name = label(text)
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
