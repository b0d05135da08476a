"""Which columns start private, so that only their owner sees them. One rule serves files and edits."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from wakagi.table.column import Column, Reason
from wakagi.table.kinds.cells import Cells
from wakagi.table.kinds.dates import DAY
from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import parse_number
from wakagi.table.kinds.personal import is_personal, may_be_personal
from wakagi.table.kinds.vocabulary import pattern

_CODE_HEADING, _COUNTER_HEADING, _LABEL_HEADING, _FORM_CLOCK_HEADING, _ANSWER = map(
    pattern, ("code_heading", "counter_heading", "label_heading", "form_clock_heading", "yes_or_no")
)
_COMMENT_HEADING = pattern("comment_heading")
_SMALL = 20  # below this many rows, a true variable may well differ in every row
_LONG_TEXT = 150  # characters, on average; no label of a choice is as long


def set_aside(columns: Sequence[Column], headings: Sequence[str], hidden: Collection[int]) -> list[Column]:
    """A file's columns, with the private ones marked. A heading is empty where the file gave none."""
    result = list(columns)
    for position, column in enumerate(columns):
        if column.chosen or column.is_private:
            continue
        if reason := "hidden" if position in hidden else why_private(result, headings, position):
            result[position] = replace(column, role="private", set_aside=reason)
    return result


def newly_private(before: Sequence[Column], after: Sequence[Column]) -> dict[str, Reason]:
    """The columns that an edit has made private, apart from any that the user has given a role."""
    old_names, names = [column.name for column in before], [column.name for column in after]
    found = {}
    for position, column in enumerate(after):
        # An edit either moves columns or renames them, never both.
        old = old_names.index(column.name) if column.name in old_names else position
        is_new = old >= len(before) or (column.name not in old_names and old_names[old] in names)
        same = not is_new and (before[old].name, before[old].cells) == (column.name, column.cells)
        if same or column.chosen or not column.use:
            continue
        reason = why_private(after, names, position)
        if reason and (is_new or reason != why_private(before, old_names, old)):
            found[column.name] = reason
    return found


def why_private(columns: Sequence[Column], headings: Sequence[str], position: int) -> Reason | None:
    cells, heading = columns[position].cells, normalized("NFKC", headings[position])
    has_header = any(headings)
    if is_personal(heading) or (may_be_personal(heading) and not _are_answers(cells)):
        return "personal"
    if _starts_with_personal_heading(cells):
        return "personal"
    if has_header and not heading and 3 * (len(cells) - cells.blanks) <= len(cells):
        return "remarks"
    if cells.kind == "date":
        # A form's own record of when each answer came tells who gave it, as a timestamp does.
        return "personal" if cells.step < DAY and _FORM_CLOCK_HEADING.fullmatch(heading) else None
    if cells.kind in ("ordered", "time"):
        return None
    # It takes more to take away a small table's one variable, or its labels.
    is_last = position == len(columns) - 1
    needed = len(cells) < _SMALL and (is_last or sum(other.use for other in columns) <= 2)
    if cells.kind == "number":
        numbering = _is_numbering(cells, heading, has_header, first=position == 0, needed=needed)
        return "identifier" if numbering else None
    if _is_naming(cells, heading, needed=needed):
        return "identifier"
    if _COMMENT_HEADING.search(heading) and _are_own_words(cells):
        return "comments"
    return "long_text" if len(cells.names.blob.decode()) > _LONG_TEXT * len(cells.names) else None


def _are_answers(cells: Cells) -> bool:
    if cells.has_thresholds:
        return cells.kind == "number" and bool(np.isin(cells.numbers[~np.isnan(cells.numbers)], (0, 1)).all())
    return all(map(_ANSWER.fullmatch, cells.names))


def _are_own_words(cells: Cells) -> bool:
    """Whether most of the different answers were given once, as a choice among options is not."""
    once = np.count_nonzero(np.bincount(cells.codes[cells.codes >= 0]) == 1)
    return bool(once >= 3 and 2 * once > len(cells.names))


def _starts_with_personal_heading(cells: Cells) -> bool:
    """Whether the first cell is such a heading, as when a block is pasted with its headings into row 1."""
    if cells.has_thresholds:
        return bool(cells.altered[:1].any()) and is_personal(cells.text(0))
    if len(cells.names) < 3 or np.count_nonzero(cells.codes == cells.codes[0]) > 1:
        return False
    return is_personal(cells.text(0)) or (may_be_personal(cells.text(0)) and len(cells.names) > 3)


def _is_numbering(cells: Cells, heading: str, has_header: bool, *, first: bool, needed: bool) -> bool:
    coded = _CODE_HEADING.fullmatch(heading)
    if heading and not coded and not _COUNTER_HEADING.fullmatch(heading):
        return False
    numbers = cells.numbers[~np.isnan(cells.numbers)]
    if len(numbers) < 2 or (numbers % 1).any() or np.abs(numbers).max() > 1e30:
        return False
    steps = np.diff(numbers)
    distinct = len(np.unique(numbers)) >= 0.9 * len(numbers)
    if coded:
        # A class register starts again from 1 with each class.
        return distinct or bool((steps == 1).mean() >= 0.8)
    if first and has_header and not heading:
        return distinct
    if needed:
        return False
    long_codes = first and not heading and distinct and len(numbers) >= _SMALL and numbers.min() >= 10_000
    return bool(long_codes or (len(numbers) >= 3 and numbers[0] in (0, 1) and (steps == 1).all()))


def _is_naming(cells: Cells, heading: str, *, needed: bool) -> bool:
    filled, distinct = len(cells) - cells.blanks, len(cells.names)
    if distinct < max((0.7 if distinct >= _SMALL else 0.9) * filled, 3):
        return False
    if _CODE_HEADING.fullmatch(heading) or (_LABEL_HEADING.fullmatch(heading) and not needed):
        return True
    if all(parse_number(cells.names[code]) is not None for code in (0, distinct - 1)):
        return False  # numbers that are read as categories
    if distinct >= 8:
        return True
    numbered = all(any(map(str.isdigit, name)) for name in cells.categories)
    return not needed and distinct >= 5 and (numbered or not heading)
