"""The test rows. They are stored by row id, so that editing the table does not change them."""

import base64

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.problem import Problem
from wakagi.tree.arrays import Bools, Ints


def draw_rows(problem: Problem, share: float, seed: int) -> Ints:
    """A seeded share of each class, or of all rows for regression. Every class keeps a row."""
    rows = np.random.default_rng(seed).permutation(problem.labelled)
    strata = problem.data.target[rows] if problem.classes else np.zeros(len(rows), np.int64)
    members = [rows[strata == stratum] for stratum in np.unique(strata)]
    drawn = np.concatenate([own[: min(int(len(own) * share + 0.5), len(own) - 1)] for own in members])
    if not len(drawn):
        raise UserError(Message("There are too few rows to set that share aside. Try a larger share."))
    return np.sort(drawn)


def pack(row_ids: Ints) -> str:
    return base64.b64encode(np.packbits(np.bincount(row_ids) > 0).tobytes()).decode()


def unpack(packed: str, row_ids: Ints) -> Bools:
    """Which of these rows are in the set."""
    bits = np.unpackbits(np.frombuffer(base64.b64decode(packed) + b"\0", np.uint8))
    return bits.take(row_ids, mode="clip").astype(bool)
