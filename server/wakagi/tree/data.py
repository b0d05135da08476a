"""The variables and the target of one problem, each variable sorted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints
from wakagi.tree.objective import Classification, Regression
from wakagi.tree.splits import Grouping, Split

# Blanks sort after every value.
BLANK_RANK = (1 << 21) - 1
MOST_ROWS = BLANK_RANK - 1


@cache
def _keep_freed_memory() -> None:
    """Frees one large block, so that glibc reuses temporaries. Fresh pages double a search's time."""
    np.empty(30 << 20, np.uint8)


def _sort(values: Floats) -> tuple[Ints, Floats]:
    """The rows by value, and their values. Sorting keys that end in the row is twice as fast as argsort."""
    row_mask = (1 << len(values).bit_length()) - 1
    bits = values.view(np.int64)
    # Read as integers, negative floats run backwards.
    keys = bits ^ (bits >> 63 & (1 << 63) - 1)
    order = (np.sort(keys & ~row_mask | np.arange(len(values))) & row_mask).astype(np.intp, copy=False)
    ordered = values.take(order)
    # Values that differ only in the bits given up to the row may still be out of order.
    if np.count_nonzero(ordered[1:] < ordered[:-1]):
        mended = ordered.argsort(kind="stable")
        return order.take(mended), ordered.take(mended)
    return order, ordered


@dataclass(frozen=True, eq=False)
class Variable:
    """One column of numbers or categories, with its sorted order."""

    values: Floats  # rows: the number (NaN if blank), or the category's index in `categories`
    order: Ints  # rows, sorted by value
    ordered_ranks: Array  # rows, along `order`; equal values share a rank
    categories: tuple[str | None, ...] | None  # None for a number variable
    step: float = 0.0  # unless 0, every value and every candidate threshold is a multiple of it

    @classmethod
    def of_numbers(cls, values: Floats, step: float = 0.0) -> "Variable":
        blank = np.isnan(values)
        blanks = int(np.count_nonzero(blank))
        order, ordered = _sort(np.where(blank, np.inf, values) if blanks else np.asarray(values, np.float64))
        ordered_ranks = np.zeros(len(values), np.int32)
        ordered_ranks[1:] = ordered[1:] != ordered[:-1]
        ordered_ranks.cumsum(out=ordered_ranks, dtype=np.int32)
        ordered_ranks[len(values) - blanks :] = BLANK_RANK
        return cls(values, order, ordered_ranks, None, step)

    @classmethod
    def of_categories(cls, codes: Array, categories: Sequence[str]) -> "Variable":
        """A category variable. A code of -1 is the blank, which becomes the last category."""
        ranks = np.where(codes < 0, len(categories), codes).astype(np.int32)
        order = ranks.argsort()
        return cls(ranks.astype(np.float64), order, ranks.take(order), (*categories, None))

    @cached_property
    def distinct(self) -> Floats:
        """The value of each rank."""
        first = np.diff(self.ordered_ranks, prepend=-1) > 0
        return self.values[self.order[first & (self.ordered_ranks != BLANK_RANK)]]

    def present(self, rows: Ints) -> list[str | None]:
        """The categories that these rows hold, in order."""
        codes = np.bincount(self.values.take(rows).astype(np.intp)).nonzero()[0]
        return [(self.categories or ())[code] for code in codes.tolist()]

    @cached_property
    def code_of(self) -> dict[str | None, int]:
        return {category: code for code, category in enumerate(self.categories or ())}


class Dataset:
    """The variables and the target for every row of a table, whether it trains or tests."""

    def __init__(self, variables: dict[str, Variable], target: Array, class_count: int | None) -> None:
        """Takes a target of class indexes or, when `class_count` is None, of numbers."""
        _keep_freed_memory()
        self.names = list(variables)
        self.index = {name: column for column, name in enumerate(variables)}
        self.variables = list(variables.values())
        self.target: Array = target if class_count is None else np.asarray(target, np.intp)  # rows
        self.objective = (
            Regression(target) if class_count is None else Classification(self.target, class_count)
        )
        self.class_count = class_count
        self.rows = len(target)
        self.every_row = np.arange(self.rows).tobytes()  # bytes compare faster than arrays
        shape = (len(variables), self.rows)
        # These three are variables × rows, and the next three have one entry for each variable.
        self.values: Floats = np.array([v.values for v in self.variables], float).reshape(shape)
        self.order: Ints = np.array([v.order for v in self.variables], np.intp).reshape(shape)
        self.ordered_ranks = np.array([v.ordered_ranks for v in self.variables], np.int32).reshape(shape)
        self.is_category = np.array([v.categories is not None for v in self.variables], bool)
        self.steps: Floats = np.array([v.step for v in self.variables], float)
        self.has_blanks = (self.ordered_ranks[:, -1:] == BLANK_RANK).any(axis=1)
        self.any_category = bool(self.is_category.any())
        self.any_blanks = bool(self.has_blanks.any())

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles only the variables: the matrices are quicker to build again than to send to a job."""
        return Dataset, (dict(zip(self.names, self.variables, strict=True)), self.target, self.class_count)

    @cached_property
    def varies(self) -> bool:
        """Whether any variable has two different values."""
        first = self.ordered_ranks[:, :1]
        return bool(((self.ordered_ranks != first) & (self.ordered_ranks != BLANK_RANK)).any())

    def fits(self, split: Split) -> bool:
        """Whether the split's column is a variable of the kind that it needs."""
        column = self.index.get(split.column)
        return column is not None and bool(self.is_category[column]) == isinstance(split, Grouping)

    @cached_property
    def all_distinct(self) -> bool:
        """Whether every variable is a number with no blanks and no two values alike."""
        return not self.any_category and bool((self.ordered_ranks[:, -1:] == self.rows - 1).all())

    @cached_property
    def rank_bits(self) -> int:
        """How many bits hold every rank, and a blank above them."""
        highest = self.ordered_ranks.max(initial=0, where=self.ordered_ranks != BLANK_RANK)
        return (int(highest) + 1).bit_length()

    @cached_property
    def short_ranks(self) -> Array:
        """The ranks, variables × rows, in the smallest type so that more stay in the processor's cache."""
        mask = (1 << self.rank_bits) - 1
        ranks = np.empty(self.order.shape, np.min_scalar_type(mask))
        for column, order in enumerate(self.order):
            ranks[column][order] = self.ordered_ranks[column] & mask
        return ranks

    @property
    def nbytes(self) -> int:
        # The variables hold about as much again as the matrices made from them.
        return 6 * self.values.nbytes + self.target.nbytes
