"""Finding where the data ends: notes, totals and further tables come after it."""

import math
import re
from collections import Counter

import numpy as np

from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import parse_number
from wakagi.table.structure.profile import EDGE, Profile

_NOTE = re.compile(
    r"[#*※†©]|//|\(?(?:注|出典|出所|資料|備考|単位)|(?:sources?|notes?|quelle|copyright)\b|\(\d+ rows?", re.I
)
_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|avg|median|max|min|sd|stdev|count|summe|gesamt|insgesamt"
    r"|mittelwert|moyenne|[合総小]?計|総数|合計[値点]|平均[値点]?|中央値|最[大小高低][値点]?|標準偏差)[:.]?(?:\(.*\))?",
    re.IGNORECASE,
)


def find_end(profile: Profile, start: int, header: list[str] | None) -> int:
    """The row after the last row of data."""
    grid = profile.grid
    end = len(grid)
    for row in (start + 1 + np.flatnonzero(grid.after_gap[start + 1 :])[:EDGE]).tolist():
        if grid.row(row) != header and _starts_something_else(profile, row):
            end = row
            break
    floor = max(start + 1, end - EDGE)
    while end > floor and (_is_note(profile, end - 1) or _is_total(profile, start, end - 1)):
        end -= 1
    return end


def _starts_something_else(profile: Profile, row: int) -> bool:
    """After an empty line: the header of another table, or nothing but sparse remarks."""
    grid, found = profile.grid, profile.likeness(row)
    if found.is_foreign and found.words >= 2:
        return True
    sparse = (2 * grid.counts[row:] <= profile.typical_count).all()
    labelled = not profile.is_number(next(filter(None, grid.row(row))))
    return bool(sparse and len(grid) - row <= EDGE and not found.familiar and labelled)


def _is_note(profile: Profile, row: int) -> bool:
    grid, found = profile.grid, profile.likeness(row)
    text = normalized("NFKC", grid.line_text(row))
    if found.familiar or found.numbers > 1:
        return False
    if grid.is_prose(row, row - 1) and found.is_foreign and (found.words or grid.after_gap[row]):
        return True
    unlike_in_shape = grid.lengths[row] != grid.lengths[len(grid) // 2] or grid.counts[row] == 1
    if _NOTE.match(text) and not text.startswith("#N/A") and (profile.typical_count > 1 or found.words):
        return bool(unlike_in_shape or found.words or grid.after_gap[row] or grid.is_prose(row, row - 1))
    if found.numbers or grid.counts[row] > 1 or profile.typical_count == 1:
        return False
    # A lone name padded with separators may be a row whose other cells are blank.
    sentence = len(text) > 20 or text.endswith((".", "。")) or ":" in text
    return bool(grid.lengths[row] < profile.typical_reach or found.words or sentence)


def _is_total(profile: Profile, start: int, row: int) -> bool:
    grid, found = profile.grid, profile.likeness(row)
    if not found.numbers or found.familiar:
        return False
    cells = grid.row(row)
    labels = [text for text in cells if text and not profile.is_number(text)]
    if labels:
        leading = next(filter(None, cells)) == labels[0] or not found.novel + found.free > 1
        name = normalized("NFKC", labels[0])
        is_label = _TOTAL.fullmatch(name) or _TOTAL.fullmatch(name.replace(" ", ""))
        in_last_place = labels[0] == cells[profile.typical_reach - 1]
        # At the end of a row, "average" is more likely a class than the name of a summary.
        return bool(is_label and leading and (not in_last_place or _adds_up(profile, start, row)))
    return (found.numbers > 1 or grid.counts[row] < profile.typical_count) and _adds_up(profile, start, row)


def _adds_up(profile: Profile, start: int, row: int) -> bool:
    """Whether each number in the row is the sum of those above it."""
    if not 3 <= row - start <= 5000:
        return False
    sums = 0
    for texts, numeric in zip(profile.grid.columns, profile.numeric, strict=True):
        total = parse_number(texts[row]) if numeric else None
        if total is not None:
            texts_above = Counter(texts.take(np.arange(start, row)).strings())
            above = [(parse_number(text) or 0, count) for text, count in texts_above.items()]
            if not math.isclose(sum(number * count for number, count in above), total, rel_tol=1e-6):
                return False
            sums += sum(count for number, count in above if number) >= 3
    return sums > 0
