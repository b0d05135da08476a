"""Turns running totals of the target into gains.

Each position carries a few 64-bit *terms* that add up exactly, in any order: class counts packed side by
side, or the target in fixed point, and its weight if it has one. Their *sums* over one side of a split give
that split's gain.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from wakagi.tree.arrays import Array, Floats, Int64s, Ints, Spread, starts_of
from wakagi.tree.data import Dataset
from wakagi.tree.frontier import Frontier
from wakagi.tree.impurity import class_impurity
from wakagi.tree.objective import Summary
from wakagi.tree.rules import Criterion

# Given the sums over each candidate's left side, writes its gain (never negative) into the array.
Scorer: TypeAlias = Callable[[list[Int64s], Floats], None]
# Given the rows on each candidate's left, works out all that depends on sizes alone.
ScorerFactory: TypeAlias = Callable[[Ints], Scorer]


class SplitStatistics(ABC):
    """The target of one frontier, as terms whose sums give gains."""

    summary: Summary
    terms: list[Array]  # each has an entry for each position
    totals: list[Array]  # each has an entry for each node

    def sum_runs(self, positions: Ints, sizes: Ints) -> list[Int64s]:
        """The terms summed over each run of these positions. The runs have these sizes."""
        return [np.add.reduceat(terms.take(positions), starts_of(sizes)) for terms in self.terms]

    @abstractmethod
    def rows_in(self, sums: list[Int64s]) -> Array:
        """How many rows were added up to make these sums. Only for a frontier with weights."""

    @abstractmethod
    def scorer_factory(self, spread: Spread) -> ScorerFactory:
        """A maker of scorers. A gain takes three stages, so that features can share the first two."""

    @abstractmethod
    def branch_gains(self, nodes: Ints, rows: Ints, sums: list[Int64s]) -> Floats:
        """Each branch's part in the gain of a split with any number of branches."""

    @abstractmethod
    def means(self, rows: Ints, sums: list[Int64s]) -> list[Floats]:
        """The class shares or means by which categories are ordered."""


def statistics_of(
    data: Dataset, frontier: Frontier, summary: Summary, criterion: Criterion
) -> SplitStatistics:
    target = data.target.take(frontier.rows)
    if data.class_count is None:
        return _NumberStatistics(target, frontier, summary)
    return _ClassStatistics(target, frontier, summary, criterion)


def _over_both_sides(top: Floats | float, rows: Floats, left_rows: Floats) -> Floats:
    """`top` ÷ (left rows × right rows). Where a side is empty the result is finite, and is thrown away."""
    product = rows - left_rows
    product *= left_rows
    # Too small to change a product of 1 or more.
    product += 1e-17
    return np.divide(top, product, out=product)


@lru_cache(maxsize=1024)
def _units(labels: tuple[int, ...], class_count: int, field_type: type, weighted: bool) -> tuple[Int64s, ...]:
    """What one row of each class adds to each packed count. With weights, a last field counts every row."""
    fields_each = 8 // np.dtype(field_type).itemsize
    fields: Array = np.zeros(
        (class_count, -(-(len(labels) + weighted) // fields_each) * fields_each), field_type
    )
    fields[labels, range(len(labels))] = 1
    if weighted:
        fields[:, len(labels)] = 1
    return tuple(fields.view(np.int64).T.copy())


@lru_cache(maxsize=4)
def _n_log_n(bits: int) -> Floats:
    counts = np.arange(1 << bits, dtype=np.float64)
    return np.multiply(counts, np.log2(np.maximum(counts, 1)))


class _ClassStatistics(SplitStatistics):
    """Packed counts of every class present but the last, which is what remains of the rows."""

    def __init__(self, target: Ints, frontier: Frontier, summary: Summary, criterion: Criterion) -> None:
        self.summary = summary
        self.criterion = criterion
        counts = np.ascontiguousarray(summary.counts.T)
        present = np.add.reduce(counts, axis=1).nonzero()[0].tolist()
        present = present if len(present) > 1 else [0, 1]
        self.counts = counts if len(present) == len(counts) else counts[present]  # present classes × nodes
        self.bits = summary.rows.item(summary.rows.argmax()).bit_length()
        self.field_type = np.uint8 if self.bits <= 8 else np.uint16 if self.bits <= 16 else np.int32
        self.fields_each = 8 if self.bits <= 8 else 4 if self.bits <= 16 else 2
        weights = frontier.weights
        self._target, self._weights = target, weights
        self._units = partial(_units, tuple(present[:-1]), len(counts), self.field_type)
        units = self._units(weights is not None)
        self.terms = [unit.take(target) for unit in units]
        if weights is not None:
            for terms in self.terms:
                terms *= weights
        self.totals = [summary.counts.dot(unit) for unit in units]

    def sum_runs(self, positions: Ints, sizes: Ints) -> list[Int64s]:
        """The packed counts of each run, in one pass however many classes there are."""
        units, labels = np.array(self._units(False)), self._target.take(positions)
        places = ((units != 0).argmax(axis=0) * len(sizes)).take(labels)
        places += np.arange(len(sizes)).repeat(sizes)
        added = units.sum(axis=0).take(labels)
        if self._weights is not None:
            added *= self._weights.take(positions)
        packed_counts = np.zeros((len(units), len(sizes)), np.int64)
        np.add.at(packed_counts.ravel(), places, added)
        return list(packed_counts)

    def _field(self, packed_counts: list[Int64s], index: int, kind: type) -> Array:
        packed, field = packed_counts[index // self.fields_each], index % self.fields_each
        if field == 0 and sys.byteorder == "little":
            # Cutting an integer down to its low field is vectorised; a strided read is not.
            return packed.astype(self.field_type).astype(kind)
        return packed.view(self.field_type)[..., field :: self.fields_each].astype(kind)

    def _unpack(self, packed_counts: list[Int64s], kind: type) -> Iterator[Array]:
        return (self._field(packed_counts, index, kind) for index in range(len(self.counts) - 1))

    def rows_in(self, sums: list[Int64s]) -> Array:
        return self._field(sums, len(self.counts) - 1, np.int32)

    def _every_count(self, rows: Ints, sums: list[Int64s]) -> Iterator[Ints]:
        for count in self._unpack(sums, np.intp):
            rows = rows - count
            yield count
        yield rows

    def scorer_factory(self, spread: Spread) -> ScorerFactory:
        if self.criterion == "gini":
            sizes = self.summary.rows.astype(np.float64)
            shares = [spread(share) for share in self.counts[:-1] / sizes]
            return partial(self._gini, spread(sizes), shares)
        rows, totals = spread(self.summary.rows), spread(self.counts)
        if self.criterion == "error":
            return partial(self._error, rows, totals, spread(self.counts.max(axis=0)))
        return partial(self._entropy, rows, totals, spread(self.summary.rows * self.summary.impurity))

    def _gini(self, rows: Floats, shares: list[Floats], left_rows: Ints) -> Scorer:
        """The gain is Σ d² ÷ (left rows × right rows), d being a left count less its expected value.

        The last class's d is minus the others' sum, which makes Σ d² twice Σ d × (the d's up to it).
        """
        sizes = left_rows.astype(np.float64)
        balance = _over_both_sides(2.0, rows, sizes)
        expected = [sizes * share for share in shares]

        def score(sums: list[Int64s], gains: Floats) -> None:
            counts = self._unpack(sums, np.float64)
            so_far = next(counts)
            so_far -= expected[0]
            np.square(so_far, out=gains)
            for deviation, mean in zip(counts, expected[1:], strict=True):
                deviation -= mean
                so_far += deviation
                deviation *= so_far
                gains += deviation
            gains *= balance

        return score

    def _entropy(self, rows: Ints, totals: Ints, parent: Floats, left_rows: Ints) -> Scorer:
        # An invalid candidate may count blanks twice; its gain is thrown away.
        n_log_n = partial(_n_log_n(self.bits).take, mode="clip")
        base = parent - n_log_n(left_rows) - n_log_n(rows - left_rows)

        def score(sums: list[Int64s], gains: Floats) -> None:
            gains[:] = base
            for count, total in zip(self._every_count(left_rows, sums), totals, strict=True):
                gains += n_log_n(count)
                gains += n_log_n(total - count)
            gains /= rows
            np.maximum(gains, 0.0, out=gains)

        return score

    def _error(self, rows: Ints, totals: Ints, right_before: Ints, left_rows: Ints) -> Scorer:
        def score(sums: list[Int64s], gains: Floats) -> None:
            left, right = np.zeros_like(sums[0]), np.zeros_like(sums[0])
            for count, total in zip(self._every_count(left_rows, sums), totals, strict=True):
                np.maximum(left, count, out=left)
                np.maximum(right, total - count, out=right)
            np.divide(left + right - right_before, rows, out=gains)

        return score

    def branch_gains(self, nodes: Ints, rows: Ints, sums: list[Int64s]) -> Floats:
        counts = np.stack(list(self._every_count(rows, sums)), axis=-1)
        drop = self.summary.impurity[nodes] - class_impurity(counts, self.criterion)
        return drop * rows / self.summary.rows[nodes]

    def means(self, rows: Ints, sums: list[Int64s]) -> list[Floats]:
        return [count / rows for count in self._every_count(rows, sums)]


class _NumberStatistics(SplitStatistics):
    """Sums of the target in fixed point, scaled node by node so that a node's sum just fits."""

    def __init__(self, target: Floats, frontier: Frontier, summary: Summary) -> None:
        self.summary = summary
        above = target - frontier.spread(np.minimum.reduceat(target, frontier.starts))
        _, exponent = np.frexp(np.maximum.reduceat(above, frontier.starts) * summary.rows)
        fixed = np.rint(np.ldexp(above, frontier.spread(61 - exponent))).astype(np.int64)
        self.terms = [fixed] if frontier.weights is None else [fixed * frontier.weights, frontier.weights]
        self.totals = [np.add.reduceat(terms, frontier.starts) for terms in self.terms]
        self.unit_squared = np.ldexp(1.0, 2 * (exponent - 61))  # nodes
        self.mean = self.totals[0] / summary.rows  # nodes, in fixed point

    def rows_in(self, sums: list[Int64s]) -> Array:
        return sums[1]

    def scorer_factory(self, spread: Spread) -> ScorerFactory:
        rows = self.summary.rows.astype(np.float64)
        return partial(self._variance, spread(rows), spread(self.mean), spread(self.unit_squared))

    def _variance(self, rows: Floats, mean: Floats, unit_squared: Floats, left_rows: Ints) -> Scorer:
        """The gain is (left sum − expected sum)² ÷ (left rows × right rows)."""
        sizes = left_rows.astype(np.float64)
        balance, expected = _over_both_sides(unit_squared, rows, sizes), sizes * mean

        def score(sums: list[Int64s], gains: Floats) -> None:
            gains[:] = sums[0]
            gains -= expected
            gains *= gains
            gains *= balance

        return score

    def branch_gains(self, nodes: Ints, rows: Ints, sums: list[Int64s]) -> Floats:
        shift = sums[0] / rows - self.mean[nodes]
        gains: Floats = shift * shift * self.unit_squared[nodes] * rows / self.summary.rows[nodes]
        return gains

    def means(self, rows: Ints, sums: list[Int64s]) -> list[Floats]:
        return [sums[0] / rows]
