"""What boosting minimises. A *score* is what its trees add up: the prediction itself, or log-odds.

Scores are outputs × rows. There is one output for a number or for two classes, and else one for each class.
"""

from dataclasses import dataclass

import numpy as np

from wakagi.tree.arrays import Array, Floats

# A class with no training rows starts from this share, as its logarithm must be finite.
_LEAST_SHARE = 1e-7


@dataclass(frozen=True, slots=True)
class SquaredError:
    outputs = 1

    def start(self, target: Array) -> Floats:
        """The scores before any tree."""
        return np.array([target.mean()])

    def residuals(self, target: Array, scores: Floats) -> Floats:
        residuals: Floats = target - scores
        return residuals

    def curvatures(self, residuals: Floats) -> Floats:
        """A leaf's value is the sum of its rows' residuals ÷ the sum of these."""
        return np.ones(residuals.shape)

    def mean(self, target: Array, scores: Floats) -> float:
        return float(np.square(target - scores).mean())

    def predictions(self, scores: Floats) -> Array:
        predictions: Floats = scores[0]
        return predictions


@dataclass(frozen=True, slots=True)
class LogLoss:
    """The methods are SquaredError's. With two classes, the one output belongs to the second."""

    class_count: int

    @property
    def outputs(self) -> int:
        return 1 if self.class_count == 2 else self.class_count

    def start(self, target: Array) -> Floats:
        shares = np.bincount(target, minlength=self.class_count) / len(target)
        logs: Floats = np.log(np.maximum(shares, _LEAST_SHARE))
        return np.diff(logs) if self.outputs == 1 else logs

    def _of_each_class(self, scores: Floats) -> Floats:
        return np.concatenate([np.zeros_like(scores), scores]) if self.outputs == 1 else scores

    def _log_probabilities(self, scores: Floats) -> Floats:
        scores = self._of_each_class(scores)
        scores = scores - scores.max(axis=0)
        logs: Floats = scores - np.log(np.exp(scores).sum(axis=0))
        return logs

    def probabilities(self, scores: Floats) -> Floats:
        """Classes × rows, by softmax."""
        return np.exp(self._log_probabilities(scores))

    def residuals(self, target: Array, scores: Floats) -> Floats:
        residuals: Floats = (target == np.arange(self.class_count)[:, None]) - self.probabilities(scores)
        return residuals[-self.outputs :]

    def curvatures(self, residuals: Floats) -> Floats:
        # A residual's size is p or 1 − p.
        size = np.abs(residuals)
        return size * (1 - size) * (1 if self.outputs == 1 else self.outputs / (self.outputs - 1))

    def mean(self, target: Array, scores: Floats) -> float:
        return float(-self._log_probabilities(scores)[target, np.arange(len(target))].mean())

    def predictions(self, scores: Floats) -> Array:
        predictions: Array = self._of_each_class(scores).argmax(axis=0)
        return predictions


def loss_for(class_count: int | None) -> SquaredError | LogLoss:
    return LogLoss(class_count) if class_count else SquaredError()
