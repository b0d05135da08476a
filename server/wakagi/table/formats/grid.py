"""A file's cells as text, before anything is known about its header or its kinds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats.delimited import Record
from wakagi.table.limits import Limits
from wakagi.table.texts import Rows, Texts, pack

_BLOCK_CELLS = 10_000  # small enough for a block's strings to stay in the processor's cache
_SHEET_HEIGHT = 2**20  # a spreadsheet may pad a file with empty lines down to its last row


class NoTable(UserError):
    """The file or sheet has no rows of data."""


@dataclass(frozen=True)
class Grid:
    """Empty rows are left out. The arrays have one entry for each row that remains."""

    columns: list[Texts]
    lines: NDArray[np.int64]  # where the row starts in the file, from 1
    lengths: NDArray[np.int64]  # how many cells were written, empty ones included
    gaps: NDArray[np.int64]  # how many empty rows come just before it
    long_cells: list[tuple[int, int]]  # the row and column of each cell that was cut at the length limit

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """Rows by columns."""
        return np.stack([texts.filled() for texts in self.columns], axis=1)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return np.asarray(self.filled.sum(axis=1))

    @cached_property
    def reaches(self) -> NDArray[np.int64]:
        """How many columns a row spans, up to its last filled cell."""
        return np.asarray(len(self.columns) - self.filled[:, ::-1].argmax(axis=1))

    @cached_property
    def after_gap(self) -> NDArray[np.bool_]:
        """In a double-spaced file, one empty line is no gap."""
        return self.gaps > (np.median(self.gaps) if len(self) > 3 else 0)

    def used(self, rows: Rows | list[int] | slice) -> NDArray[np.bool_]:
        """Which columns hold anything in these rows."""
        return np.asarray(self.filled[rows].any(axis=0))

    def row_at(self, line: int) -> int | None:
        """The row that starts on this line of the file, if one does."""
        rows = np.flatnonzero(self.lines == line)
        return int(rows[0]) if len(rows) else None

    def row(self, row: int) -> list[str]:
        return [texts[row].strip() for texts in self.columns]

    def is_prose(self, row: int, beside: int) -> bool:
        """Whether the row is a sentence: it has a space after each comma, unlike the row beside it."""

        def spaced(index: int) -> list[bool]:
            return [texts[index].startswith(" ") for texts in self.columns[1 : self.reaches[index]]]

        return bool(self.counts[row] > 1) and all(spaced(row)) and not any(spaced(beside))

    def line_text(self, row: int) -> str:
        return " ".join(" ".join(self.row(row)).split())


def collect(records: Iterable[Record], limits: Limits) -> Grid:
    """Packs the records a block at a time, and stops as soon as they are past a limit."""
    parts: list[list[bytes]] = []
    block: list[list[str]] = []
    lines: list[int] = []
    lengths, gaps = [], []
    long_cells: list[tuple[int, int]] = []
    gap = widest = size = 0

    def flush() -> None:
        nonlocal size
        earlier = len(lines) - len(block)
        columns = list(zip_longest(*block, fillvalue=""))
        while len(columns) > len(parts) and not "".join(columns[-1]).strip():
            columns.pop()
        limits.check_extent(len(lines), max(len(columns), len(parts)))
        parts.extend([b"\0" * earlier] for _ in range(len(columns) - len(parts)))
        columns += [("",) * len(block)] * (len(parts) - len(columns))
        longest = limits.cell_characters
        for position, (part, cells) in enumerate(zip(parts, columns, strict=True)):
            packed = pack(cells)
            if len(packed) > longest and max(map(len, cells)) > longest:
                long_cells.extend(
                    (row, position) for row, text in enumerate(cells, earlier) if len(text) > longest
                )
                packed = pack([text[:longest] for text in cells])
            part.append(packed)
            size += len(packed)
        limits.check_text(size)
        block.clear()

    for line, cells in records:
        if not (cells and (cells[0].strip() or "".join(cells).strip())):
            gap += 1
            if line > _SHEET_HEIGHT + 2 * limits.rows:
                limits.check_shape(line, 0)
            continue
        lengths.append(len(cells))
        if len(cells) > 2 * limits.columns and not "".join(cells[2 * limits.columns :]).strip():
            del cells[2 * limits.columns :]
        block.append(cells)
        lines.append(line)
        gaps.append(gap)
        gap = 0
        widest = max(widest, len(cells))
        if widest * len(block) >= _BLOCK_CELLS:
            flush()
            widest = 0
    flush()
    if not lines:
        raise NoTable(Message("There is nothing to read: the file or the pasted text is empty."))
    columns = [Texts(b"".join(parts.pop(0))) for _ in range(len(parts))]
    return Grid(columns, np.array(lines), np.array(lengths), np.array(gaps), long_cells)
