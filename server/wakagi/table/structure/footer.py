"""Finds where the data ends. Notes, totals and further tables come after it."""

import re
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import parse_number
from wakagi.table.kinds.vocabulary import pattern
from wakagi.table.structure.profile import EDGE, Profile

_NOTE = pattern("note")
_STATISTICS: dict[str, Callable[[list[float]], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "max": np.max,
    "min": np.min,
    "std": lambda numbers: np.std(numbers, ddof=1),
    "size": len,
}
_SUMMARY = re.compile(
    "(?:" + "|".join(f"(?P<{name}>{pattern(name).pattern})" for name in _STATISTICS) + r")[:.]?(?:\(.*\))?"
)


def find_end(profile: Profile, start: int, header: list[str] | None, kept: Collection[int]) -> int:
    """The row after the last row of data. The rows in `kept` were marked as data by the user."""
    grid = profile.grid
    gaps = (start + 1 + np.flatnonzero(grid.after_gap[start + 1 :])[:EDGE]).tolist()
    breaks = (row for row in gaps if row not in kept and grid.row(row) != header)
    end = next((row for row in breaks if _starts_other_text(profile, row)), len(grid))
    floor = max(start + 1, end - EDGE)
    # A summary is checked against the rows above the first line that may be one.
    body = end
    while body > floor and (_is_note(profile, body - 1) or _summary_name(profile, body - 1)):
        body -= 1
    while end > floor and (_is_note(profile, end - 1) or _is_summary(profile, end - 1, start, body)):
        end -= 1
    return end


def _starts_other_text(profile: Profile, row: int) -> bool:
    """Whether a row after an empty line heads another table, or has nothing but sparse remarks under it."""
    grid, cells = profile.grid, profile.count_cells(row)
    sparse = len(grid) - row <= EDGE and (2 * grid.counts[row:] <= profile.typical_count).all()
    labelled = not profile.is_number(next(filter(None, grid.row(row))))
    return (cells.words >= 2 and not cells.fitting) or bool(sparse and labelled and not cells.repeated)


def _is_note(profile: Profile, row: int) -> bool:
    """Whether the row shows at least two signs of being a note, and hardly fits the columns."""
    grid, cells = profile.grid, profile.count_cells(row)
    text = normalized("NFKC", grid.line_text(row))
    is_marked, is_alone = bool(_NOTE.match(text)), int(grid.counts[row]) == 1 < profile.typical_count
    is_first = grid.reaches[row] == 1 or cells.words
    is_sentence = is_alone and is_first and (len(text) > 30 or text.endswith((".", "。")) or ":" in text)
    is_misshapen = grid.lengths[row] != grid.lengths[len(grid) // 2]
    is_prose = is_sentence or grid.is_prose(row, row - 1)
    if cells.repeated or cells.numbers > is_marked:
        return False
    misfit = max(bool(cells.words) + int(is_misshapen), int(is_alone))
    return is_marked + bool(is_prose) + bool(grid.after_gap[row]) + misfit >= 2


def _summary_name(profile: Profile, row: int) -> str | None:
    label = next((text for text in profile.grid.row(row) if text and not profile.is_number(text)), "")
    match = _SUMMARY.fullmatch(normalized("NFKC", label).replace(" ", ""))
    return match.lastgroup if match else None


def _is_summary(profile: Profile, row: int, start: int, stop: int) -> bool:
    """Whether the row sums up those from `start` to `stop`. A label such as Max is never enough."""
    grid, cells, name = profile.grid, profile.count_cells(row), _summary_name(profile, row)
    above = np.arange(start, min(row, stop))
    if cells.repeated or not cells.numbers or (name is None and cells.numbers < grid.counts[row]):
        return False
    is_sparse = grid.counts[row] < profile.typical_count
    if name and (grid.after_gap[row] or (is_sparse and cells.words)):
        return True
    if name is None and len(above) >= 5000:
        return False
    # A long table's statistics are estimated from a sample of its rows.
    step = len(above) // 5000 + 1
    # Published totals are rounded, but a row with no label has only its arithmetic to show.
    tolerance = 0.2 if step > 1 else 0.02 if name in ("sum", "mean", "std") else 1e-9
    agrees = []
    for texts in (texts for texts, numeric in zip(grid.columns, profile.numeric, strict=True) if numeric):
        if (given := parse_number(texts[row])) is not None:
            numbers = [number for number in map(parse_number, texts.at(above[::step])) if number is not None]
            is_enough = np.count_nonzero(numbers) >= (2 if name else 3)
            with np.errstate(all="ignore"):
                error = abs(_STATISTICS[name or "sum"](numbers * step) - given) if is_enough else np.inf
            # A total may also cover rows that are not listed.
            exceeds = name == "sum" and is_enough and 0 < 2 * max(numbers) < given
            is_rounded = name in ("mean", "std") and error <= 0.5
            agrees.append(error <= tolerance * abs(given) or exceeds or is_rounded)
            if name is None and not agrees[-1]:
                return False
    if name in (None, "max", "min"):
        return all(agrees) and len(agrees) + is_sparse > 1
    return any(agrees)
