"""Compares a row with the columns that it lies in. Names, notes and totals are the rows that do not fit."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from wakagi.table.formats.grid import Grid
from wakagi.table.kinds.dates import looks_like_date_or_time
from wakagi.table.kinds.numbers import MEASURES, SYMBOLS, means_absent, means_blank, take_apart

EDGE = 100  # headers and footers are looked for within this many rows of either end


@dataclass
class CellCounts:
    """How many of one row's filled cells are of each sort."""

    numbers: int = 0  # numbers and dates, in columns of those
    words: int = 0  # other text in those columns, apart from the usual ways to say "missing"
    repeated: int = 0  # text that its column holds elsewhere too
    unique: int = 0  # a one-off value in a column of repeated ones
    other: int = 0  # text in a column where many values are one-offs

    @property
    def fitting(self) -> int:
        return self.numbers + self.repeated


class Profile:
    """What each column holds, judged from the rows at both ends and a sample between them."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        rows = np.arange(len(grid))
        if len(grid) > 3 * EDGE:
            rows = np.unique([*rows[:EDGE], *rows[:: len(grid) // EDGE], *rows[-EDGE:]])
        self.typical_count = int(np.quantile(grid.counts, 0.75, method="higher"))
        self.typical_reach = int(np.quantile(grid.reaches, 0.75, method="higher"))
        self.is_number = cache(_is_number)

        samples = [[text.strip() for text in texts.take(rows).strings()] for texts in grid.columns]
        self._frequencies = [Counter(sample) for sample in samples]
        # Kinds are judged away from the top, where a small table is mostly header.
        full = np.flatnonzero(2 * grid.counts[rows] >= self.typical_count)
        lower = full[min(len(full) // 2, 8) :].tolist()
        lower = lower[:: max(len(lower) // 12, 1)]
        self.numeric = [
            self._mostly_numbers(sample[index] for index in lower)
            or (2 * sample.count("") > len(sample) and self._mostly_numbers(filter(None, sample)))
            for sample in samples
        ]

    def count_cells(self, row: int, *, ignoring: Iterable[int] = ()) -> CellCounts:
        """Text that recurs only in the rows in `ignoring` does not count as repeated."""
        counts = CellCounts()
        others = [self.grid.row(other) for other in ignoring]
        for position, text in enumerate(self.grid.row(row)):
            frequencies = self._frequencies[position]
            if not text:
                continue
            if self.numeric[position] and self.is_number(text):
                counts.numbers += 1
            elif self.numeric[position]:
                counts.words += not _is_missing(text)
            elif frequencies[text] > 1 + sum(other[position] == text for other in others):
                counts.repeated += 1
            elif len(self.grid) >= 8 and list(frequencies.values()).count(1) <= 2 + len(others):
                counts.unique += 1
            else:
                counts.other += 1
        return counts

    def _mostly_numbers(self, cells: Iterable[str]) -> bool:
        found = [self.is_number(text) for text in cells if not _is_missing(text)]
        return 2 * sum(found) >= len(found) > 0


def _is_missing(text: str) -> bool:
    return means_blank(text) or means_absent(text)


def _is_number(text: str) -> bool:
    written = take_apart(text)
    if written is None:
        return len(text) < 60 and looks_like_date_or_time(text)
    return written.unit in SYMBOLS or bool(MEASURES.fullmatch(written.unit))
