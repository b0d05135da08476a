"""Finding the header under any titles, and making one name for each column from its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.column import tidy_name
from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import MEASURES, SYMBOLS, means_blank, parse_number
from wakagi.table.options import ReadOptions
from wakagi.table.structure.profile import EDGE, Profile

_MOST_ROWS = 6
_BRACKETED = re.compile(r"[(\[（［【](.*)[)\]）］】]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}")


@dataclass(frozen=True)
class Header:
    rows: list[int]  # the grid rows that give the names; none if the file has no header
    start: int  # the first row of data
    subheaders: list[int]  # rows under the first header row that were not taken as data
    doubtful: bool = False  # it holds numbers, so it might be data


def find_header(profile: Profile, options: ReadOptions) -> Header:
    grid = profile.grid
    if options.header_row == 0:
        return Header([], _first_full_row(profile), [])
    if options.header_row:
        top = int(np.searchsorted(grid.lines, min(options.header_row, 2**62)))
        if top == len(grid) or grid.lines[top] != options.header_row:
            raise UserError(
                Message(
                    "No row starts on line %(line)s, so it cannot be the header. Choose another line.",
                    line=options.header_row,
                )
            )
    else:
        top = _past_preamble(profile, _first_full_row(profile))
        if not _is_header(profile, top):
            if not _is_half_a_header(profile, top - 1):
                return Header([], top, [])
            top -= 1

    below = [] if options.keep_subheaders else _subheaders(profile, top)
    start = top + len(below) + 1
    if options.header_row:
        return Header([top], start, below)
    rows = [top, *below]
    # Labels over groups of columns are too sparse to be found as the top row.
    while rows[0] > 0 and not grid.after_gap[rows[0]] and _is_group_row(profile, rows[0] - 1):
        rows.insert(0, rows[0] - 1)
    rows = _naming_rows(profile, rows, start)
    found = profile.likeness(top)
    return Header(rows, start, [row for row in below if row > rows[0]], found.numbers > found.words)


def headings(rows: Sequence[list[str]]) -> list[str]:
    """One heading for each column, or "" where the header has none."""
    table = [[tidy_name(text) for text in row] for row in rows]
    table[0][0] = table[0][0].removeprefix("# ")  # as numpy writes a header
    for upper, lower in reversed(list(pairwise(table))):
        _spread(upper, lower)
    for row in table[1:]:
        if _is_units(row):
            row[:] = [f"({_unit(text)})" if not means_blank(_unit(text)) else "" for text in row]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*table, strict=True)]


def _first_full_row(profile: Profile) -> int:
    grid = profile.grid
    for row in range(min(len(grid), EDGE)):
        count, first = grid.counts[row], grid.columns[0][row]
        if first.startswith("#") and grid.lengths[row] != grid.lengths[len(grid) // 2]:
            continue
        if _is_sentence_above_table(profile, row):
            continue
        if 2 * count > profile.typical_count:
            return row
        # A narrow table's header may name just one column, and its first row may fill just one.
        if profile.typical_count <= 2 and grid.reaches[row] >= profile.typical_reach:
            return row
        if grid.lengths[row] >= profile.typical_reach and profile.likeness(row).numbers == count > 1:
            return row
    return 0


def _is_sentence_above_table(profile: Profile, row: int) -> bool:
    grid = profile.grid
    for below in range(row + 1, min(row + _MOST_ROWS, len(grid) - 1)):
        if grid.counts[below] > 1 and grid.is_prose(row, below):
            found = profile.likeness(below)
            return found.is_foreign and bool(found.words or found.novel or grid.after_gap[below])
    return False


def _is_half_a_header(profile: Profile, row: int) -> bool:
    """Just above the data, a row that names half of the columns is no title."""
    grid = profile.grid
    if row < 0 or grid.after_gap[row + 1] or grid.lengths[row] < profile.typical_reach:
        return False
    return bool(2 * grid.counts[row] >= profile.typical_count) and profile.likeness(row).words > 0


def _past_preamble(profile: Profile, top: int) -> int:
    """Lines such as `Year,2024` are told from the table by being narrower, or by an empty line after them."""
    grid = profile.grid
    for row in range(top + 1, min(len(grid) - 1, EDGE)):
        if grid.reaches[row - 1] >= profile.typical_reach and row > top + 3:
            break
        wider = grid.reaches[row] > grid.reaches[top:row].max()
        apart = grid.after_gap[row] and 2 * (row - top) <= len(grid) - row
        if not (wider or apart) or grid.row(row) == grid.row(top):
            continue
        found = profile.likeness(row)
        if not found.is_foreign or grid.counts[row] < min(grid.counts[top:row].max(), profile.typical_count):
            continue
        all_repeat_beneath = profile.likeness(row + 1).familiar == grid.counts[row] > 1
        if found.words > found.free or found.novel or (apart and (found.words or all_repeat_beneath)):
            return row
    return top


def _is_header(profile: Profile, row: int) -> bool:
    found = profile.likeness(row)
    if found.numbers:
        return (
            (found.words > 0 and not found.familiar)
            or found.words > found.numbers
            or _numbers_are_names(profile, row)
        )
    return found.words > 0 or found.familiar <= found.novel + found.free


def _numbers_are_names(profile: Profile, row: int) -> bool:
    """Years, or 1, 2, 3, over columns that hold something else."""
    grid, found = profile.grid, profile.likeness(row)
    if found.familiar or row + 1 == len(grid):
        return False

    def numeric_cells(index: int) -> list[str]:
        pairs = zip(grid.row(index), profile.numeric, strict=True)
        return [text for text, numeric in pairs if numeric and profile.is_number(text)]

    names = numeric_cells(row)
    beneath = [numeric_cells(index) for index in range(row + 1, min(row + 6, len(grid)))]
    labelled = found.numbers < profile.typical_count
    if all(map(_YEAR.fullmatch, names)):
        alike = any(cells and all(map(_YEAR.fullmatch, cells)) for cells in beneath)
        return not alike and (len(names) > 1 or labelled)
    counting = any(names == [str(first + step) for step in range(len(names))] for first in (0, 1))
    fractions = any((parse_number(text) or 0) % 1 for cells in beneath for text in cells)
    return counting and len(names) >= 3 and bool(fractions or found.novel or (labelled and not found.free))


def _subheaders(profile: Profile, top: int) -> list[int]:
    """The rows under `top`, down to the last that is clearly made of names or units."""
    grid, last = profile.grid, top
    for row in range(top + 1, min(top + _MOST_ROWS, len(grid) - 1)):
        found, cells = profile.likeness(row, ignoring=range(top, row)), grid.row(row)
        if (
            found.numbers
            and row == top + 1
            and not _are_distinct(grid.row(top))
            and _numbers_are_names(profile, row)
        ):
            return [row]
        if not found.is_foreign and found.words <= 4 * (found.numbers + found.familiar):
            break
        # One word among numbers may be a stray in a row of data, unless the rest of the row agrees.
        named = found.words > 1 or (found.words and (found.novel or not found.free))
        grouped = not _are_distinct(grid.row(row - 1)) or not all(grid.row(row - 1)[1:])
        all_text = not any(profile.numeric) and found.novel >= (1 if grouped and not found.free else 2)
        ruled = row == top + 1 and profile.typical_count > 1 and not "".join(cells).strip("-=")
        if named or all_text or ruled or (found.words and _is_units(cells)):
            last = row
    return list(range(top + 1, last + 1))


def _is_group_row(profile: Profile, row: int) -> bool:
    grid = profile.grid
    in_first_column = grid.filled[row, grid.filled[row + 1].argmax()]
    return bool(grid.counts[row] > 1 or not in_first_column) and not grid.columns[0][row].startswith("#")


def _naming_rows(profile: Profile, rows: list[int], start: int) -> list[int]:
    """The fewest header rows that give readable names."""
    if len(rows) == 1:
        return rows
    grid = profile.grid
    used = grid.used(slice(start, None)) & grid.used(rows)
    cells = {row: [text for text, keep in zip(grid.row(row), used, strict=True) if keep] for row in rows}
    units = [row for row in rows[1:] if _is_units(cells[row])]
    complete = [row for row in rows if row not in units and all(cells[row]) and _are_distinct(cells[row])]
    if complete:
        # Where there are both codes and names, the codes are the ones with digits.
        digits = {row: sum(any(map(str.isdigit, text)) for text in cells[row]) for row in complete}
        best = max(complete, key=lambda row: (2 * digits[row] <= len(cells[row]), row))
        return [best, *(row for row in units if row > best)]
    # A row that says the same over every column tells none of them apart.
    telling = [
        row for row in rows if len(set(cells[row]) - {""}) > 1 or cells[row].count("") > 1 or row in units
    ]
    return telling or rows


def _spread(upper: list[str], lower: list[str]) -> None:
    """A merged cell arrives as its text and then blanks. Repeat it where the names beneath need it."""
    if any(left == right != "" for left, right in pairwise(upper)):
        return
    for position in range(1, len(upper)):
        if not upper[position] and lower[position] and lower.count(lower[position]) > 1:
            upper[position] = upper[position - 1]


def _are_distinct(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled)


def _unit(text: str) -> str:
    bracketed = _BRACKETED.fullmatch(text)
    return bracketed[1] if bracketed else text


def _is_units(cells: list[str]) -> bool:
    filled = [normalized("NFKC", text) for text in cells if not means_blank(text)]
    units = sum(
        bool(_BRACKETED.fullmatch(text) or text in SYMBOLS or MEASURES.fullmatch(text)) for text in filled
    )
    return 2 * units > len(filled)
