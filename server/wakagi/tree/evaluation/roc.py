"""The ROC curve: the rows that are found, and the false alarms, as the threshold falls."""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class Roc:
    """A point for each distinct share, the highest first: the rates if rows from that share up are positive.

    The curve starts before the first point, at (0, 0).
    """

    thresholds: Floats
    false_positive_rates: Floats
    true_positive_rates: Floats

    @property
    def area(self) -> float:
        heights = np.append(0, self.true_positive_rates)
        return float(np.diff(self.false_positive_rates, prepend=0) @ (heights[:-1] + heights[1:]) / 2)


def roc_of(shares: Floats, positives: Array, negatives: Array) -> Roc | None:
    """From each leaf's share, and the rows of either kind that reach it. There must be rows of both kinds."""
    if not (positives.any() and negatives.any()):
        return None
    reached = positives + negatives > 0
    thresholds, rank = np.unique(-shares[reached], return_inverse=True)
    alarms, found = (np.bincount(rank, rows[reached]).cumsum() for rows in (negatives, positives))
    return Roc(-thresholds, alarms / alarms[-1], found / found[-1])
