"""The choices with which a column's texts are read."""

import re
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from wakagi.table.kinds import vocabulary
from wakagi.table.kinds.numbers import DecimalMark, Written, parse_number, take_apart
from wakagi.table.kinds.spellings import Spellings, label, spelling_key

_QUALIFIER = re.compile(
    rf"(?!^\+)(?:{vocabulary.any_of(vocabulary.AT_LEAST | vocabulary.AT_MOST)})"
    r"|/ ?\d{1,4}(?:[.,]0{1,2})?$"
)


def split_qualifier(text: str) -> tuple[str, str]:
    """A score or a top code in two parts: "7 / 10" gives 7 and /10, and "5 or more" gives 5 and "or more"."""
    plain = vocabulary.plain(text)
    if not (match := _QUALIFIER.search(plain)):
        return text, ""
    number = f"{plain[: match.start()].strip()} {plain[match.end() :].strip()}"
    return number, match[0].replace("/ ", "/")


@dataclass(frozen=True)
class Style:
    """How a column's texts are read. It outlives a change of kind, so that changing back loses nothing."""

    decimal: DecimalMark = "."
    units: tuple[str, ...] = ()  # as found beside the numbers; "" stands for none
    spellings: Spellings = "usual"
    qualifiers: tuple[str, ...] = ()  # what `split_qualifier` may take off a number
    blank_values: tuple[str, ...] = ()  # missing-value codes, such as -99
    levels: tuple[str, ...] = ()  # of an ordered column, from low to high
    day_first: bool | None = None  # in a date such as 1/12/2027; None until the cells are read as dates

    def stored(self) -> dict[str, Any]:
        """As JSON. What the first format lacked is left out unless set, so that a table keeps its id."""
        first = ("decimal", "units", "spellings")
        return {
            name: value for name, value in asdict(self).items() if name in first or value not in ((), None)
        }

    def is_declared_blank(self, text: str) -> bool:
        return bool(self.blank_values) and self._blank_key(text) in self._blank_keys

    @cached_property
    def blank_numbers(self) -> list[float]:
        return [key for key in self._blank_keys if isinstance(key, float)]

    def label(self, text: str) -> str:
        """The text as a category shows it; empty for a blank."""
        return "" if self.is_declared_blank(text) else label(text)

    def number_in(self, text: str) -> Written | None:
        """The number in a text, whatever its unit."""
        if (written := take_apart(text)) and (not self.qualifiers or not written.unit):
            return written
        number, qualifier = split_qualifier(text) if self.qualifiers else (text, "")
        return take_apart(number) if qualifier in self.qualifiers else written

    @cached_property
    def _blank_keys(self) -> set[float | str]:
        return set(map(self._blank_key, self.blank_values))

    def _blank_key(self, text: str) -> float | str:
        """-99, −99 and -99.0 are one code."""
        number = parse_number(text, self.decimal)
        return spelling_key(label(text), "merge") if number is None else number
