"""Finds the header rows under any titles, and makes one heading for each column from them."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from wakagi.table.column import tidy_name
from wakagi.table.formats.surveys import ANSWER_LABELS, is_second_header
from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import MEASURES, SYMBOLS, means_blank, parse_number
from wakagi.table.structure.profile import EDGE, Profile

_MOST_ROWS = 6
_BRACKETED = re.compile(r"[(\[（［【](.*)[)\]）］】]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}")
_CODE = re.compile(r"[A-Za-z#_]*+\d[!-~]*+|\{.*")  # Q1, A1101, or JSON


def find_header(profile: Profile, skipped: Collection[int]) -> range:
    """The header's rows. Without a header, the range is empty and stops at the first row of data."""
    grid, top = profile.grid, _first_table_row(profile)
    # Either of a survey's two header rows may be the first that is full.
    for row in range(max(top - 1, 0), min(top + 2, len(grid) - 2)):
        if row not in skipped and is_second_header(grid.row(row), grid.row(row + 1)):
            return range(row, row + 2)
    while top in skipped and top + 1 < len(grid):
        top += 1
    if _holds_names(profile, top):
        stop = header_end(profile, top)
        # Labels over groups of columns are too sparse to be found as the table's first row.
        while top and not grid.after_gap[top] and _labels_groups(profile, top - 1):
            top -= 1
        return range(top, stop)
    # Just above the data, a row that names half of the columns is no title.
    is_wide = top and not grid.after_gap[top] and grid.lengths[top - 1] >= profile.typical_reach
    is_half = is_wide and 2 * grid.counts[top - 1] >= profile.typical_count
    return range(top - bool(is_half and profile.count_cells(top - 1).words), top)


def header_end(profile: Profile, top: int) -> int:
    """The row after the last one, from `top` down, that is clearly made of names, codes or units."""
    grid, stop = profile.grid, top + 1
    for row in range(top + 1, min(top + _MOST_ROWS, len(grid) - 1)):
        cells = profile.count_cells(row, ignoring=range(top, row))
        upper, texts = grid.row(row - 1), grid.row(row)
        is_open = not (_are_distinct(upper) and all(upper[1:]))
        if row == top + 1 and len(texts) > 1 and not "".join(texts).strip("-="):
            stop = row + 1
        elif cells.numbers and _numbers_are_names(profile, row):
            stop = stop if _are_distinct(upper) else row + 1
        elif cells.fitting and cells.words <= 4 * cells.fitting:
            break
        # One odd cell may be a stray in a row of data, so the rest of the row, or the row above, must agree.
        elif (
            cells.words > 1
            or (cells.words and (not cells.other or is_open or _are_codes(upper) or _are_units(texts)))
            or (cells.unique and not cells.other and is_open)
            or (cells.unique > 1 and _are_codes(upper) != _are_codes(texts))
        ):
            stop = row + 1
    return stop


def naming_rows(profile: Profile, rows: list[int], start: int) -> list[int]:
    """The fewest of these header rows that give readable names. The data begins at `start`."""
    if len(rows) < 2:
        return rows
    grid = profile.grid
    used = grid.used(slice(start, None)) & grid.used(rows)
    cells = {row: [text for text, keep in zip(grid.row(row), used, strict=True) if keep] for row in rows}
    units = [row for row in rows[1:] if _are_units(cells[row])]
    if complete := [
        row for row in rows if row not in units and all(cells[row]) and _are_distinct(cells[row])
    ]:
        best = min(complete, key=lambda row: (_code_share(cells[row]), -row))
        return [best, *(row for row in units if row > best)]
    # A row that says the same over every column tells none of them apart.
    varied = [row for row in rows if len(set(cells[row]) - {""}) > 1 or cells[row].count("") > 1]
    return sorted({*varied, *units}) or rows


def headings(rows: Sequence[list[str]]) -> list[str]:
    """One heading for each column, or "" where the rows have none."""
    table = [[tidy_name(text) for text in row] for row in rows]
    table[0][0] = table[0][0].removeprefix("# ")  # as numpy writes a header
    for upper, lower in reversed(list(pairwise(table))):
        _fill_merged_cells(upper, lower)
    for row in table[1:]:
        row[:] = ["" if text in ANSWER_LABELS else text for text in row]
        if _are_units(row):
            units = [match[1] if (match := _BRACKETED.fullmatch(text)) else text for text in row]
            row[:] = ["" if means_blank(unit) else f"({unit})" for unit in units]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*table, strict=True)]


def _first_table_row(profile: Profile) -> int:
    """The first full row, or a later row of names that is wider or is set apart from the lines above it."""
    grid = profile.grid
    top = next((row for row in range(min(len(grid), EDGE)) if _is_full(profile, row)), 0)
    for row in range(top + 1, min(len(grid) - 1, EDGE)):
        if grid.reaches[row - 1] >= profile.typical_reach and row > top + _MOST_ROWS:
            break
        is_wider = grid.reaches[row] > grid.reaches[top:row].max()
        is_apart = grid.after_gap[row] and 2 * (row - top) <= len(grid) - row
        signs = sum(map(bool, (is_wider, is_apart, grid.is_prose(row - 1, row))))
        if signs and _is_full(profile, row) and grid.row(row) != grid.row(top):
            cells, beneath = profile.count_cells(row), profile.count_cells(row + 1)
            is_unlike = cells.words or beneath.repeated == grid.counts[row] > 1
            is_clear = cells.words > cells.other or cells.unique > 1 or (is_apart and is_unlike)
            if not cells.fitting and (is_clear or signs > 1):
                return row
    return top


def _is_full(profile: Profile, row: int) -> bool:
    """Whether the row is no comment, and fills half of the table's width or holds only numbers."""
    grid, count = profile.grid, profile.grid.counts[row]
    if grid.columns[0][row].startswith("#") and grid.lengths[row] != grid.lengths[len(grid) // 2]:
        return False
    if 2 * count + (grid.reaches[row] >= profile.typical_reach) > profile.typical_count:
        return True
    return bool(grid.lengths[row] >= profile.typical_reach and profile.count_cells(row).numbers == count > 1)


def _holds_names(profile: Profile, row: int) -> bool:
    cells = profile.count_cells(row)
    if not cells.numbers:
        return cells.words > 0 or cells.repeated <= cells.unique + cells.other
    return cells.words > (cells.numbers if cells.repeated else 0) or _numbers_are_names(profile, row)


def _numbers_are_names(profile: Profile, row: int) -> bool:
    """Whether the row's numbers are years, or 1, 2, 3, over columns that hold something else."""
    grid, cells = profile.grid, profile.count_cells(row)
    names, *beneath = (
        [
            text
            for text, numeric in zip(texts, profile.numeric, strict=True)
            if numeric and profile.is_number(text)
        ]
        for texts in map(grid.row, range(row, min(row + _MOST_ROWS, len(grid))))
    )
    if cells.repeated or not beneath:
        return False
    is_labelled = cells.numbers < profile.typical_count
    if all(map(_YEAR.fullmatch, names)):
        are_alike = any(texts and all(map(_YEAR.fullmatch, texts)) for texts in beneath)
        return not are_alike and (len(names) > 1 or is_labelled)
    counts_up = any(names == [str(first + step) for step in range(len(names))] for first in (0, 1))
    fractions = any((parse_number(text) or 0) % 1 for texts in beneath for text in texts)
    return (
        counts_up and len(names) >= 3 and bool(fractions or cells.unique or (is_labelled and not cells.other))
    )


def _labels_groups(profile: Profile, row: int) -> bool:
    grid = profile.grid
    in_first_column = grid.filled[row, grid.filled[row + 1].argmax()]
    is_text = grid.columns[0][row].startswith("#") or grid.is_prose(row, row + 1)
    return bool(grid.counts[row] > 1 or not in_first_column) and not is_text


def _fill_merged_cells(upper: list[str], lower: list[str]) -> None:
    """A merged cell arrives as its text and then blanks. Repeats it where the names beneath need it."""
    if not any(left == right != "" for left, right in pairwise(upper)):
        only_qualifies = upper[0] and not lower[0]
        for position, name in enumerate(lower[1:], 1):
            if name and not upper[position] and (only_qualifies or lower.count(name) > 1):
                upper[position] = upper[position - 1]


def _are_distinct(cells: list[str]) -> bool:
    return len(set(cells) - {""}) == len(cells) - cells.count("")


def _code_share(cells: list[str]) -> float:
    return sum(bool(_CODE.fullmatch(text)) for text in cells) / max(len(cells), 1)


def _are_codes(cells: list[str]) -> bool:
    return _code_share(cells) > 0.5


def _are_units(cells: list[str]) -> bool:
    filled = [normalized("NFKC", text) for text in cells if not means_blank(text)]
    units = [
        text for text in filled if _BRACKETED.fullmatch(text) or text in SYMBOLS or MEASURES.fullmatch(text)
    ]
    return 2 * len(units) > len(filled)
