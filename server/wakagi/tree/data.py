"""The variables and the target of one problem, each variable sorted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wakagi.tree.arrays import Array, Floats, Ints

# A sort key packs (node, rank of the value, position of the row) into one integer.
FIELD_BITS = 21
FIELD = (1 << FIELD_BITS) - 1
BLANK_RANK = FIELD
MOST_ROWS = FIELD - 1


@dataclass(frozen=True, eq=False)
class Variable:
    values: Floats  # the number (NaN if blank), or the category's index in `categories`
    ranks: Array  # equal values share a rank
    order: Array  # the rows, by rank
    categories: tuple[str | None, ...] | None  # None for a number variable

    @classmethod
    def of_numbers(cls, values: Floats) -> "Variable":
        blank = np.isnan(values)
        blanks = int(np.count_nonzero(blank))
        # NaN would push numpy off its vectorised sort.
        order = (np.where(blank, np.inf, values) if blanks else values).argsort()
        ordered = values.take(order)
        ordered_ranks = np.zeros(len(values), np.int32)
        (ordered[1:] != ordered[:-1]).cumsum(out=ordered_ranks[1:], dtype=np.int32)
        ordered_ranks[len(values) - blanks :] = BLANK_RANK
        ranks = np.empty_like(ordered_ranks)
        ranks[order] = ordered_ranks
        return cls(values, ranks, order, None)

    @classmethod
    def of_categories(cls, codes: Array, categories: Sequence[str]) -> "Variable":
        """A code of -1 is the blank, which becomes the last category."""
        ranks = np.where(codes < 0, len(categories), codes).astype(np.int32)
        return cls(ranks.astype(np.float64), ranks, ranks.argsort(), (*categories, None))

    @cached_property
    def distinct(self) -> Floats:
        """The value of each rank."""
        filled = self.ranks != BLANK_RANK
        distinct = np.empty(int(self.ranks[filled].max(initial=-1)) + 1)
        distinct[self.ranks[filled]] = self.values[filled]
        return distinct

    @cached_property
    def code_of(self) -> dict[str | None, int]:
        return {category: code for code, category in enumerate(self.categories or ())}


class Dataset:
    """Every row of a table. Which of them train is for the caller to say."""

    def __init__(self, variables: dict[str, Variable], target: Array, class_count: int | None) -> None:
        """`target` holds class indexes or, when `class_count` is None, numbers."""
        self.names = list(variables)
        self.index = {name: column for column, name in enumerate(variables)}
        self.variables = list(variables.values())
        self.target = target
        self.class_count = class_count
        self.rows = len(target)
        shape = (len(variables), self.rows)
        self.values: Floats = np.empty(shape)
        self.ranks: Array = np.empty(shape, np.int32)
        self.keys: Ints = np.empty(shape, np.int64)
        for column, variable in enumerate(self.variables):
            self.values[column] = variable.values
            self.ranks[column] = variable.ranks
            self.keys[column] = variable.ranks.take(variable.order)
            self.keys[column] <<= FIELD_BITS
            self.keys[column] |= variable.order
        self.is_category = np.array([variable.categories is not None for variable in self.variables], bool)
        self.has_blanks = (self.keys[:, -1:] >> FIELD_BITS == BLANK_RANK).any(axis=1)

    @property
    def nbytes(self) -> int:
        # The variables hold about as much again as the matrices made from them.
        return 2 * (self.values.nbytes + self.ranks.nbytes + self.keys.nbytes) + self.target.nbytes
