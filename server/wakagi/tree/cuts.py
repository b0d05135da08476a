"""The gain of every cut of a number variable."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wakagi.tree.arrays import Bools, Floats, Ints
from wakagi.tree.data import BLANK_RANK, FIELD, FIELD_BITS
from wakagi.tree.scan import CLOSED, Running, Scan
from wakagi.tree.tally import Scorer
from wakagi.tree.thresholds import grid_ranks


def blanks_go_left(if_left: Any, if_right: Any, left_rows: Any, right_rows: Any, tolerance: Any) -> Any:
    """The higher gain decides, and on a tie the side with more filled rows. Takes numbers or arrays."""
    return (if_left > if_right + tolerance) | ((if_left >= if_right - tolerance) & (left_rows >= right_rows))


@dataclass(frozen=True, eq=False)
class BestCuts:
    """Lanes × nodes, except `curves`."""

    gain: Floats
    position: Ints  # the last one left of the cut
    left_rows: Ints
    blank_left: Bools
    curves: Floats  # lanes × positions: the gain of a cut after each, on the grid or not


class CutSearch:
    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self._shared: tuple[Scorer, Bools] | None = None

    def best(self, running: Running) -> BestCuts:
        scan = self.scan
        rows = scan.summary.rows
        lanes = np.arange(0, running.keys.size, scan.size)[:, None]
        if not scan.data.has_blanks[running.columns].any():
            curves = self._gains(running.rows, running.words, running.tied)
            gain, flat = self._first_best(self._on_grid(running, curves), lanes)
            left_rows = running.rows_at(flat)
            return BestCuts(gain, flat - lanes, left_rows, 2 * left_rows >= rows, curves)

        # Blanks sort last, so the running totals have them on the right; adding them puts them on the left.
        blank = _ranks(running) == BLANK_RANK
        closed = running.tied | blank
        closed[:, :-1] |= blank[:, 1:]
        last_filled = lanes + np.maximum(self._last_filled(blank), scan.frontier.starts)
        filled_rows = running.rows_at(last_filled)
        spread = scan.frontier.spread
        with_blanks = [
            word + spread(total - word.take(last_filled))
            for word, total in zip(running.words, scan.tally.totals, strict=True)
        ]
        if_right = self._gains(running.rows, running.words, closed)
        if_left = self._gains(running.rows + spread(rows - filled_rows), with_blanks, closed)
        curves = np.maximum(if_left, if_right)
        gain, flat = self._first_best(self._on_grid(running, curves), lanes)
        left_rows = running.rows_at(flat)
        blank_left = blanks_go_left(
            if_left.take(flat), if_right.take(flat), left_rows, filled_rows - left_rows, scan.tolerance
        )
        return BestCuts(gain, flat - lanes, left_rows + blank_left * (rows - filled_rows), blank_left, curves)

    def _gains(self, left_rows: Ints, words: list[Ints], closed: Bools) -> Floats:
        if left_rows.ndim == 1:
            score, too_small = self._shared = self._shared or self._prepare(left_rows)
        else:
            score, too_small = self._prepare(left_rows)
        gains = score(words)
        np.putmask(gains, closed | too_small, CLOSED)
        return gains

    def _prepare(self, left_rows: Ints) -> tuple[Scorer, Bools]:
        scan, least = self.scan, self.scan.rules.min_rows_leaf
        too_small = left_rows > scan.frontier.spread(scan.summary.rows - least)
        if least > 1:
            too_small |= left_rows < least
        return scan.tally.scorer(scan.frontier.spread, left_rows), too_small

    def _first_best(self, gains: Floats, lanes: Ints) -> tuple[Floats, Ints]:
        frontier = self.scan.frontier
        best = np.maximum.reduceat(gains, frontier.starts, axis=1)
        equal = (gains >= frontier.spread(best - self.scan.tolerance)).ravel().nonzero()[0]
        if len(equal) == best.size:
            return best, equal.reshape(best.shape)
        return best, equal.take(equal.searchsorted(lanes + frontier.starts))

    def _last_filled(self, blank: Bools) -> Ints:
        blanks: Ints = np.add.reduceat(blank, self.scan.frontier.starts, axis=1, dtype=np.int64)
        return self.scan.ends - blanks

    def _on_grid(self, running: Running, curves: Floats) -> Floats:
        """Closes every cut that no grid point makes."""
        scan = self.scan
        if scan.rules.cuts != "grid":
            return curves
        gains = np.full_like(curves, CLOSED)
        starts, ranks = scan.frontier.starts, _ranks(running)
        last_filled = self._last_filled(ranks == BLANK_RANK)
        for lane, columns in enumerate(np.broadcast_to(running.columns, last_filled.shape)):
            places = scan.frontier.nodes << FIELD_BITS | ranks[lane]
            least, most = ranks[lane].take(starts), ranks[lane].take(np.maximum(last_filled[lane], starts))
            usable = (least < most) & ~scan.data.is_category[columns]
            for column in np.unique(columns[usable]).tolist():
                nodes = (usable & (columns == column)).nonzero()[0]
                distinct = scan.data.variables[column].distinct
                below = grid_ranks(distinct, distinct[least[nodes]], distinct[most[nodes]])
                positions = places.searchsorted(nodes[:, None] << FIELD_BITS | below) - 1
                gains[lane, positions] = curves[lane, positions]
        return gains


def _ranks(running: Running) -> Ints:
    return running.keys >> FIELD_BITS & FIELD
