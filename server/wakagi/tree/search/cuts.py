"""The gain of every cut of a number variable."""

from typing import Any

import numpy as np

from wakagi.tree.arrays import Array, Bools, Floats, Int64s, Ints, starts_of
from wakagi.tree.data import BLANK_RANK
from wakagi.tree.search.context import INVALID, CumulativeSums, SearchContext
from wakagi.tree.search.grid import grid_cuts
from wakagi.tree.search.statistics import Scorer, ScorerFactory


def blanks_go_left(if_left: Any, if_right: Any, left_rows: Any, right_rows: Any, tolerance: Any) -> Any:
    """Whether blanks go left: the higher gain decides, and on a tie the side with more filled rows."""
    return (if_left > if_right + tolerance) | ((if_left >= if_right - tolerance) & (left_rows >= right_rows))


class CutGains:
    """The gain of a cut after each position of each feature. The arrays are features × positions."""

    def __init__(self, context: SearchContext, feature_count: int) -> None:
        self.context = context
        shape = (feature_count, context.size)
        self.curves: Floats = np.empty(shape)  # at every cut
        self.gains = np.full(shape, INVALID) if context.rules.cuts == "grid" else self.curves  # at candidates
        # The filled rows on the left. Unless rows have weights, they follow from the position.
        self._left_rows: Array | None = (
            None if context.frontier.weights is None else np.empty(shape, np.int32)
        )
        # How much more a cut gains with its blanks on the left. Their side is settled only for a best cut.
        self._left_lead: Floats | None = np.zeros(shape) if context.data.any_blanks else None
        self._blank_rows = np.zeros((feature_count, len(context.ends)), np.intp)  # features × nodes
        self._factory: ScorerFactory | None = None
        self._shared: Scorer | None = None  # serves every block whose left rows follow from the position

    def measure(self, block: slice, cumulative: CumulativeSums) -> Floats:
        """Fills in a block of features, and returns their best gains: features × nodes."""
        context = self.context
        if context.data.any_blanks and context.data.has_blanks[cumulative.columns].any():
            self._measure_with_blanks(block, cumulative)
        else:
            invalid = None if cumulative.ranks is None else cumulative.tied()
            if context.pair_count_gini and not cumulative.sums:
                context.pair_count_gini.score(cumulative.positions, cumulative.rows, self.curves[block])
                self._invalidate(cumulative.rows, invalid, self.curves[block])
            else:
                self._score(cumulative.rows, cumulative.sums, invalid, self.curves[block])
        if self._left_rows is not None:
            self._left_rows[block] = cumulative.rows
        if self.gains is not self.curves:
            on_grid = grid_cuts(context, cumulative)
            self.gains[block].ravel()[on_grid] = self.curves[block].take(on_grid)
        # Integers compare faster, and floats keep their order as integers when INVALID is the only negative.
        best = np.maximum.reduceat(self.gains[block].view(np.int64), context.frontier.starts, axis=1)
        return best.view(np.float64)

    def locate(self, features: Ints, nodes: Ints, best: Floats) -> tuple[Ints, Ints, Bools]:
        """Each pair's lowest cut that equals its best: position, rows on the left, and the blanks' side."""
        context = self.context
        sizes, starts = context.frontier.sizes[nodes], context.frontier.starts[nodes]
        origins = features * context.size
        offsets = starts_of(sizes)
        flat = (origins + starts - offsets).repeat(sizes)
        flat += np.arange(len(flat))
        equal = (self.gains.take(flat) >= (best - context.tolerance[nodes]).repeat(sizes)).nonzero()[0]
        found = flat.take(equal.take(equal.searchsorted(offsets)))
        positions = found - origins
        left_rows = positions - starts + 1 if self._left_rows is None else self._left_rows.take(found)
        if self._left_lead is None:
            return positions, left_rows, 2 * left_rows >= context.summary.rows[nodes]
        blank_rows = self._blank_rows[features, nodes]
        right_rows = context.summary.rows[nodes] - blank_rows - left_rows
        lead = self._left_lead.take(found)
        blank_left = blanks_go_left(lead, 0, left_rows, right_rows, context.tolerance[nodes])
        return positions, left_rows + blank_left * blank_rows, blank_left

    def _measure_with_blanks(self, block: slice, cumulative: CumulativeSums) -> None:
        """Scores each cut with the blanks on the right, where they sort, and again on the left."""
        assert self._left_lead is not None and cumulative.ranks is not None
        context, spread = self.context, self.context.frontier.spread
        blank = cumulative.ranks == BLANK_RANK
        invalid = cumulative.tied() | blank
        invalid[:, :-1] |= blank[:, 1:]
        last_filled = np.arange(0, blank.size, context.size)[:, None] + context.last_filled(cumulative)
        self._blank_rows[block] = context.summary.rows - cumulative.rows_at(last_filled)
        pairs = zip(cumulative.sums, context.statistics.totals, strict=True)
        with_blanks = [left + spread(total - left.take(last_filled)) for left, total in pairs]
        if_left, if_right = np.empty(blank.shape), self.curves[block]
        self._score(cumulative.rows + spread(self._blank_rows[block]), with_blanks, invalid, if_left)
        self._score(cumulative.rows, cumulative.sums, invalid, if_right)
        np.subtract(if_left, if_right, out=self._left_lead[block])
        np.maximum(if_left, if_right, out=if_right)

    def _score(self, left_rows: Ints, sums: list[Int64s], invalid: Bools | None, gains: Floats) -> None:
        self._factory = self._factory or self.context.statistics.scorer_factory(self.context.frontier.spread)
        if left_rows.ndim == 1:
            self._shared = self._shared or self._factory(left_rows)
            self._shared(sums, gains)
        else:
            self._factory(left_rows)(sums, gains)
        self._invalidate(left_rows, invalid, gains)

    def _invalidate(self, left_rows: Ints, invalid: Bools | None, gains: Floats) -> None:
        """Rules out these cuts, those that leave too few rows, and the one after each node's end."""
        context = self.context
        if (least := context.rules.min_rows_leaf) > 1:
            most = context.frontier.spread(context.summary.rows - least)
            cramped = (left_rows < least) | (left_rows > most)
            invalid = np.broadcast_to(cramped, gains.shape) if invalid is None else invalid | cramped
        if invalid is not None:
            gains.ravel()[invalid.ravel().nonzero()[0]] = INVALID
        gains[:, context.ends if len(context.ends) > 1 else -1] = INVALID
