"""One column's original texts, packed: a Python string per cell would take ten times the memory."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.integer]


def pack(strings: Sequence[str]) -> bytes:
    """UTF-8 with a NUL after each cell. Readers and edits keep NUL out of the cells."""
    return ("\0".join(strings) + "\0").encode(errors="replace") if strings else b""


class Texts:
    def __init__(self, blob: bytes, starts: NDArray[np.int32] | None = None) -> None:
        self.blob = blob
        if starts is not None:
            self.starts = starts

    @cached_property
    def starts(self) -> NDArray[np.int32]:
        """Where each cell begins, and then where the blob ends."""
        ends = np.flatnonzero(np.frombuffer(self.blob, np.uint8) == 0)
        return np.concatenate([[0], ends + 1], dtype=np.int32)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def is_blank(self) -> bool:
        return len(self.blob) == len(self)

    def __getitem__(self, row: int) -> str:
        return self.blob[self.starts[row] : self.starts[row + 1] - 1].decode()

    def at(self, rows: Rows) -> list[str]:
        spans = zip(self.starts.take(rows).tolist(), self.starts[1:].take(rows).tolist(), strict=True)
        return [self.blob[start : end - 1].decode() for start, end in spans]

    def __iter__(self) -> Iterator[str]:
        """The cells, unpacked a block at a time for callers that stop early."""
        position = 0
        while position < len(self.blob):
            end = self.blob.index(0, min(position + 4096, len(self.blob) - 1))
            yield from self.blob[position:end].decode().split("\0")
            position = end + 1

    def strings(self) -> list[str]:
        return self.blob.decode().split("\0")[:-1]

    def filled(self) -> NDArray[np.bool_]:
        """Which cells hold more than white space."""
        filled = np.diff(self.starts) > 1
        first = np.frombuffer(self.blob, np.uint8)[self.starts[:-1]]
        # These bytes begin the ASCII, no-break, typographic and ideographic spaces.
        if (filled & ((first <= 0x20) | (first == 0xC2) | (first == 0xE2) | (first == 0xE3))).any():
            return np.array([bool(text.strip()) for text in self.strings()], dtype=bool)
        return filled

    def splice(self, start: int, stop: int, strings: Sequence[str]) -> "Texts":
        new, view = Texts(pack(strings)), memoryview(self.blob)
        begin, end = self.starts[start], self.starts[stop]
        shift = len(new.blob) - (end - begin)
        return Texts(
            b"".join([view[:begin], new.blob, view[end:]]),
            np.concatenate([self.starts[:start], new.starts[:-1] + begin, self.starts[stop:] + shift]),
        )

    def take(self, rows: Rows) -> "Texts":
        if not len(rows):
            return Texts(b"")
        # Neighbouring rows are copied as one run.
        breaks = np.flatnonzero(np.diff(rows) != 1)
        starts = np.concatenate([[0], np.diff(self.starts)[rows].cumsum()], dtype=np.int32)
        if len(breaks) > max(len(self.blob) // 100, 100) and (np.diff(rows) > 0).all():
            # With so many runs, it is quicker to sift the bytes.
            wanted = np.zeros(len(self), bool)
            wanted[rows] = True
            return Texts(
                np.frombuffer(self.blob, np.uint8)[wanted.repeat(np.diff(self.starts))].tobytes(), starts
            )
        begins = self.starts[rows[np.append(0, breaks + 1)]].tolist()
        ends = self.starts[rows[np.append(breaks, -1)] + 1].tolist()
        view = memoryview(self.blob)
        return Texts(b"".join([view[begin:end] for begin, end in zip(begins, ends, strict=True)]), starts)
