"""How far a row is like the data around it. Headers, notes and totals are the rows that are not."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from wakagi.table.formats.grid import Grid
from wakagi.table.kinds.numbers import MEASURES, SYMBOLS, means_absent, means_blank, take_apart

EDGE = 100  # headers and footers are looked for within this many rows of either end
_DATE = re.compile(r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}|\d{1,2}:\d\d")


@dataclass
class Likeness:
    """Counts of one row's cells."""

    numbers: int = 0  # numbers in number columns, and dates in date columns
    words: int = 0  # other text in those columns, apart from the usual ways to say "missing"
    familiar: int = 0  # text that its column holds elsewhere too
    novel: int = 0  # the only one-off value in a column of repeated ones
    free: int = 0  # any other text

    @property
    def is_foreign(self) -> bool:
        return not self.numbers and not self.familiar


class Profile:
    """What each column holds, judged from rows at both ends and a spread between them."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        size = len(grid)
        rows = np.arange(size)
        if size > 3 * EDGE:
            rows = np.unique([*rows[:EDGE], *rows[:: size // EDGE], *rows[-EDGE:]])
        self.typical_count = int(np.quantile(grid.counts, 0.75, method="higher"))
        self.typical_reach = int(np.quantile(grid.reaches, 0.75, method="higher"))
        self.is_number = cache(_is_number)

        self.samples = [[text.strip() for text in texts.take(rows).strings()] for texts in grid.columns]
        self.tallies = [Counter(sample) for sample in self.samples]
        # Kinds are judged away from the top, where a small table is mostly header.
        full = np.flatnonzero(2 * grid.counts[rows] >= self.typical_count)
        lower = full[min(len(full) // 2, 8) :].tolist()
        lower = lower[:: max(len(lower) // 12, 1)]
        self.numeric = [
            self._mostly_numbers(sample[index] for index in lower) or self._only_numbers(sample)
            for sample in self.samples
        ]

    def likeness(self, row: int, *, ignoring: Iterable[int] = ()) -> Likeness:
        """`ignoring` lists neighbours whose cells do not make this row's familiar."""
        found = Likeness()
        others = [self.grid.row(other) for other in ignoring]
        for position, text in enumerate(self.grid.row(row)):
            tally = self.tallies[position]
            if not text:
                continue
            if self.numeric[position] and self.is_number(text):
                found.numbers += 1
            elif self.numeric[position]:
                found.words += not _is_missing(text)
            elif tally[text] > 1 + sum(other[position] == text for other in others):
                found.familiar += 1
            elif len(self.grid) >= 8 and sum(count == 1 for count in tally.values()) <= 2 + len(others):
                found.novel += 1
            else:
                found.free += 1
        return found

    def _mostly_numbers(self, cells: Iterable[str]) -> bool:
        found = [self.is_number(text) for text in cells if not _is_missing(text)]
        return 2 * sum(found) >= len(found) > 0

    def _only_numbers(self, sample: list[str]) -> bool:
        """For a column so sparse that the rows judged hold nothing."""
        return sample.count("") > len(sample) / 2 and self._mostly_numbers(filter(None, sample))


def _is_missing(text: str) -> bool:
    return means_blank(text) or means_absent(text)


def _is_number(text: str) -> bool:
    written = take_apart(text)
    if written is None:
        return bool(_DATE.match(text))
    return written.unit in SYMBOLS or bool(MEASURES.fullmatch(written.unit))
