"""Turns running totals of the target into gains.

Each position carries a few integer *words* that add up exactly, in any order: class counts packed side by
side, or the target in fixed point. The words summed over one side of a split give that split's gain.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import Summary, class_impurity
from wakagi.tree.rules import Criterion

# Gives each candidate its node's value.
Spread: TypeAlias = Callable[[Array], Array]
# From the words summed over each candidate's left side to its gain.
Scorer: TypeAlias = Callable[[list[Ints]], Floats]


class Tally(ABC):
    summary: Summary
    words: list[Ints]  # each by position
    totals: list[Ints]  # each by node

    @abstractmethod
    def scorer(self, spread: Spread, left_rows: Ints) -> Scorer:
        """Works out once all that depends on the sizes alone, for every variable to share."""

    @abstractmethod
    def branch_gains(self, nodes: Ints, rows: Ints, words: list[Ints]) -> Floats:
        """Each branch's part in the gain of a split with any number of branches."""

    @abstractmethod
    def means(self, rows: Ints, words: list[Ints]) -> list[Floats]:
        """The figures by which categories are worth ordering."""


def tally_of(data: Dataset, frontier: Frontier, summary: Summary, criterion: Criterion) -> Tally:
    target = data.target.take(frontier.rows)
    if data.class_count is None:
        return _NumberTally(target, frontier, summary)
    return _ClassTally(target, frontier, summary, criterion)


def _balance(rows: Ints, left_rows: Ints) -> Floats:
    balance: Floats = 1.0 / np.maximum(left_rows * (rows - left_rows), 1)
    return balance


@lru_cache(maxsize=4)
def _n_log_n(bits: int) -> Floats:
    counts = np.arange(1 << bits, dtype=np.float64)
    table: Floats = counts * np.log2(np.maximum(counts, 1))
    return table


class _ClassTally(Tally):
    """Counts every class present but the last, which is what remains of the rows."""

    def __init__(self, target: Ints, frontier: Frontier, summary: Summary, criterion: Criterion) -> None:
        self.summary = summary
        self.criterion = criterion
        present = summary.counts.sum(axis=0).nonzero()[0].tolist()
        present = present if len(present) > 1 else [0, 1]
        self.counts = summary.counts.T[present]
        self.bits = int(summary.rows.max()).bit_length()
        per_word = 63 // self.bits
        self.fields = [divmod(index, per_word) for index in range(len(present) - 1)]
        units = np.zeros((self.fields[-1][0] + 1, summary.counts.shape[1]), np.int64)
        for label, (word, field) in zip(present, self.fields, strict=False):
            units[word, label] = 1 << field * self.bits
        self.words = [unit.take(target) for unit in units]
        if frontier.weights is not None:
            self.words = [word * frontier.weights for word in self.words]
        self.totals = [summary.counts @ unit for unit in units]

    def _unpack(self, words: list[Ints]) -> Iterator[Ints]:
        mask = (1 << self.bits) - 1
        for word, field in self.fields:
            count = words[word] >> field * self.bits if field else words[word]
            yield count if (word, field) == self.fields[-1] else count & mask

    def _every_count(self, rows: Ints, words: list[Ints]) -> Iterator[Ints]:
        for count in self._unpack(words):
            rows = rows - count
            yield count
        yield rows

    def scorer(self, spread: Spread, left_rows: Ints) -> Scorer:
        if self.criterion == "gini":
            return self._gini(spread, left_rows)
        return (self._error if self.criterion == "error" else self._entropy)(spread, left_rows)

    def _gini(self, spread: Spread, left_rows: Ints) -> Scorer:
        """The gain is Σ (left count − expected count)² ÷ (left rows × right rows)."""
        balance = _balance(spread(self.summary.rows), left_rows)
        sizes = left_rows.astype(np.float64)
        expected = [sizes * spread(share) for share in self.counts[:-1] / self.summary.rows]

        def score(words: list[Ints]) -> Floats:
            counts = self._unpack(words)
            # The deviations sum to zero, so their running sum ends as the last class's.
            last = next(counts) - expected[0]
            gains: Floats = last * last
            for count, mean in zip(counts, expected[1:], strict=True):
                deviation = count - mean
                last += deviation
                deviation *= deviation
                gains += deviation
            last *= last
            gains += last
            gains *= balance
            return gains

        return score

    def _entropy(self, spread: Spread, left_rows: Ints) -> Scorer:
        table = _n_log_n(self.bits)
        rows = spread(self.summary.rows)
        totals = [spread(total) for total in self.counts]

        def n_log_n(counts: Ints) -> Floats:
            # A closed candidate may count blanks twice; its gain is thrown away.
            return table.take(counts, mode="clip")

        parent = spread(self.summary.rows * self.summary.impurity)
        base = parent - n_log_n(left_rows) - n_log_n(rows - left_rows)

        def score(words: list[Ints]) -> Floats:
            gains: Floats = base + np.zeros(words[0].shape)
            for count, total in zip(self._every_count(left_rows, words), totals, strict=True):
                gains += n_log_n(count)
                gains += n_log_n(total - count)
            gains /= rows
            return gains

        return score

    def _error(self, spread: Spread, left_rows: Ints) -> Scorer:
        rows, right_before = spread(self.summary.rows), spread(self.counts.max(axis=0))
        totals = [spread(total) for total in self.counts]

        def score(words: list[Ints]) -> Floats:
            left, right = np.zeros_like(words[0]), np.zeros_like(words[0])
            for count, total in zip(self._every_count(left_rows, words), totals, strict=True):
                np.maximum(left, count, out=left)
                np.maximum(right, total - count, out=right)
            gains: Floats = (left + right - right_before) / rows
            return gains

        return score

    def branch_gains(self, nodes: Ints, rows: Ints, words: list[Ints]) -> Floats:
        counts = np.stack(list(self._every_count(rows, words)), axis=-1)
        drop = self.summary.impurity[nodes] - class_impurity(counts, self.criterion)
        return drop * rows / self.summary.rows[nodes]

    def means(self, rows: Ints, words: list[Ints]) -> list[Floats]:
        return [count / rows for count in self._every_count(rows, words)]


class _NumberTally(Tally):
    """Holds the target in fixed point, scaled node by node so that a node's sum just fits."""

    def __init__(self, target: Floats, frontier: Frontier, summary: Summary) -> None:
        self.summary = summary
        above = target - frontier.spread(np.minimum.reduceat(target, frontier.starts))
        _, exponent = np.frexp(np.maximum.reduceat(above, frontier.starts) * summary.rows)
        word = np.rint(np.ldexp(above, frontier.spread(61 - exponent))).astype(np.int64)
        self.words = [word if frontier.weights is None else word * frontier.weights]
        self.totals = [np.add.reduceat(self.words[0], frontier.starts)]
        self.unit_squared = np.ldexp(1.0, 2 * (exponent - 61))
        self.mean = self.totals[0] / summary.rows

    def scorer(self, spread: Spread, left_rows: Ints) -> Scorer:
        """The gain is (left sum − expected sum)² ÷ (left rows × right rows)."""
        balance = _balance(spread(self.summary.rows), left_rows) * spread(self.unit_squared)
        expected = left_rows * spread(self.mean)

        def score(words: list[Ints]) -> Floats:
            gains: Array = words[0] - expected
            gains *= gains
            gains *= balance
            return gains

        return score

    def branch_gains(self, nodes: Ints, rows: Ints, words: list[Ints]) -> Floats:
        shift = words[0] / rows - self.mean[nodes]
        gains: Floats = shift * shift * self.unit_squared[nodes] * rows / self.summary.rows[nodes]
        return gains

    def means(self, rows: Ints, words: list[Ints]) -> list[Floats]:
        return [words[0] / rows]
