"""Columns that name the rows or remark on them. A tree would only learn those by heart."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wakagi.table.cells import Cells
from wakagi.table.column import Column

_CODE_HEADING = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|no|nr|code)\.?|#|row ?names?|unnamed: 0|date|datum)"
    r"|.*[a-z](?:Id|ID)|.*(?:番号|コード|[^ -~](?:ID|No\.?))|連番|通番|日付|年月日"
)
_COUNTER_HEADING = re.compile(r"(?i:(?:.*[ _.-])?(?:index|number|num|row|obs|case))|番|整理|通し")
_NAME_HEADING = re.compile(r"(?i:.*name|student|nom|nombre)|.*(?:名|名前|名称)|なまえ|生徒|日時")
_SMALL = 20  # below this many rows, a true variable may well differ in every row


def set_aside(columns: Sequence[Column], headings: Sequence[str]) -> list[Column]:
    """The columns, with such ones out of use. A heading is empty where the file gave none."""
    result = list(columns)
    has_header = any(headings)
    for position, (column, given) in enumerate(zip(columns, headings, strict=True)):
        cells, heading = column.cells, unicodedata.normalize("NFKC", given)
        if has_header and not heading and 3 * (len(cells) - cells.blanks) <= len(cells):
            result[position] = replace(column, use=False, set_aside="remarks")
            continue
        # Only a heading can take away a small table's one variable, or its labels.
        is_last = position == len(columns) - 1
        needed = len(cells) < _SMALL and (is_last or sum(other.use for other in result) <= 2)
        if cells.kind == "number":
            found = _is_numbering(cells, heading, has_header, first=position == 0, needed=needed)
        else:
            found = _is_naming(cells, heading, is_last=is_last, needed=needed)
        if found:
            result[position] = replace(column, use=False, set_aside="identifier")
    return result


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


def _is_naming(cells: Cells, heading: str, *, is_last: bool, needed: bool) -> bool:
    filled, distinct = len(cells) - cells.blanks, len(cells.names)
    if distinct > 50:
        return distinct >= 0.7 * filled
    if distinct < max(0.9 * filled, 3):
        return False
    if _CODE_HEADING.fullmatch(heading):
        return True
    if _NAME_HEADING.fullmatch(heading):
        return not (is_last and needed)
    numbered = all(any(map(str.isdigit, name)) for name in cells.categories)
    return not needed and not is_last and distinct >= (5 if numbered or not heading else 8)
