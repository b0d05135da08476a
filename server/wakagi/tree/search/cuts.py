"""The gain of every cut of a number variable."""

from typing import Any

import numpy as np

from wakagi.tree.arrays import Array, Bools, Floats, Ints, starts_of
from wakagi.tree.data import BLANK_RANK
from wakagi.tree.search.grid import grid_cuts
from wakagi.tree.search.scan import CLOSED, Running, Scan
from wakagi.tree.search.statistics import Judge, Scorer


def blanks_go_left(if_left: Any, if_right: Any, left_rows: Any, right_rows: Any, tolerance: Any) -> Any:
    """The higher gain decides, and on a tie the side with more filled rows. Takes numbers or arrays."""
    return (if_left > if_right + tolerance) | ((if_left >= if_right - tolerance) & (left_rows >= right_rows))


class CutGains:
    """For a cut after each position of each lane, its gain. The arrays are lanes × positions."""

    def __init__(self, scan: Scan, lanes: int) -> None:
        self.scan = scan
        shape = (lanes, scan.size)
        self.curves: Floats = np.empty(shape)
        self.gains = np.full(shape, CLOSED) if scan.rules.cuts == "grid" else self.curves
        # Where they are not kept, they follow from the position.
        is_plain = scan.frontier.weights is None and not scan.data.any_blanks
        self._left_rows: Array | None = None if is_plain else np.empty(shape, np.int32)
        self._blank_left: Bools | None = np.empty(shape, bool) if scan.data.any_blanks else None
        self._judge: Judge | None = None
        self._shared: Scorer | None = None

    def measure(self, block: slice, running: Running) -> Floats:
        """Fills in a block of lanes, and gives its best gains by lane and node."""
        scan = self.scan
        if scan.data.any_blanks and scan.data.has_blanks[running.columns].any():
            self._measure_with_blanks(block, running)
        else:
            closed = None if running.ranks is None else running.tied()
            if scan.mixing and not running.words:
                scan.mixing.score(running.positions, running.rows, self.curves[block])
                self._close(running.rows, closed, self.curves[block])
            else:
                self._score(running.rows, running.words, closed, self.curves[block])
            if self._left_rows is not None:
                self._left_rows[block] = running.rows
            if self._blank_left is not None:
                self._blank_left[block] = 2 * running.rows >= scan.frontier.spread(scan.summary.rows)
        if self.gains is not self.curves:
            on_grid = grid_cuts(scan, running)
            self.gains[block].ravel()[on_grid] = self.curves[block].take(on_grid)
        # Integers compare faster, and floats keep their order as integers when CLOSED is the only negative.
        best = np.maximum.reduceat(self.gains[block].view(np.int64), scan.frontier.starts, axis=1)
        return best.view(np.float64)

    def locate(self, lanes: Ints, nodes: Ints, best: Floats) -> tuple[Ints, Ints, Bools]:
        """Each pair's lowest cut that equals its best: position, rows on the left, and the blanks' side."""
        scan = self.scan
        sizes, starts = scan.frontier.sizes[nodes], scan.frontier.starts[nodes]
        origins = lanes * scan.size
        offsets = starts_of(sizes)
        flat = (origins + starts - offsets).repeat(sizes)
        flat += np.arange(len(flat))
        equal = (
            self.gains.take(flat, mode="wrap") >= (best - scan.tolerance[nodes]).repeat(sizes)
        ).nonzero()[0]
        found = flat.take(equal.take(equal.searchsorted(offsets)))
        positions = found - origins
        left_rows = positions - starts + 1 if self._left_rows is None else self._left_rows.take(found)
        if self._blank_left is None:
            return positions, left_rows, 2 * left_rows >= scan.summary.rows[nodes]
        return positions, left_rows, self._blank_left.take(found)

    def _measure_with_blanks(self, block: slice, running: Running) -> None:
        """Blanks sort last, so the running totals have them on the right; adding them puts them left."""
        assert self._left_rows is not None and self._blank_left is not None
        scan, spread = self.scan, self.scan.frontier.spread
        assert running.ranks is not None
        blank = running.ranks == BLANK_RANK
        closed = running.tied() | blank
        closed[:, :-1] |= blank[:, 1:]
        last_filled = np.arange(0, blank.size, scan.size)[:, None] + scan.last_filled(
            running.positions, running.ranks
        )
        filled_rows = running.rows_at(last_filled)
        blank_rows = spread(scan.summary.rows - filled_rows)
        with_blanks = [
            word + spread(total - word.take(last_filled))
            for word, total in zip(running.words, scan.tally.totals, strict=True)
        ]
        if_left, if_right = np.empty(blank.shape), np.empty(blank.shape)
        self._score(running.rows + blank_rows, with_blanks, closed, if_left)
        self._score(running.rows, running.words, closed, if_right)
        np.maximum(if_left, if_right, out=self.curves[block])
        right_rows = spread(filled_rows) - running.rows
        blank_left = blanks_go_left(if_left, if_right, running.rows, right_rows, spread(scan.tolerance))
        self._blank_left[block] = blank_left
        self._left_rows[block] = running.rows + blank_left * blank_rows

    def _score(self, left_rows: Ints, words: list[Ints], closed: Bools | None, gains: Floats) -> None:
        scan = self.scan
        judge = self._judge = self._judge or scan.tally.judge(scan.frontier.spread)
        if left_rows.ndim == 1:
            self._shared = self._shared or judge(left_rows)
            self._shared(words, gains)
        else:
            judge(left_rows)(words, gains)
        self._close(left_rows, closed, gains)

    def _close(self, left_rows: Ints, closed: Bools | None, gains: Floats) -> None:
        """Closes these cuts, those that leave too few rows, and the one after each node's end."""
        scan = self.scan
        if (least := scan.rules.min_rows_leaf) > 1:
            cramped = (left_rows < least) | (left_rows > scan.frontier.spread(scan.summary.rows - least))
            closed = np.broadcast_to(cramped, gains.shape) if closed is None else closed | cramped
        if closed is not None:
            gains.ravel()[closed.ravel().nonzero()[0]] = CLOSED
        gains[:, scan.ends if len(scan.frontier.sizes) > 1 else -1] = CLOSED
