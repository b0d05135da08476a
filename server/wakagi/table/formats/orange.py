"""Orange's tables, whose header declares each column's kind and role."""

import re
from typing import NamedTuple

from wakagi.table.formats.grid import Grid
from wakagi.table.kinds.cells import Kind
from wakagi.table.kinds.inference import Declared
from wakagi.table.kinds.numbers import parse_number

_KINDS: dict[str, Kind | None] = {
    "c": "number",
    "continuous": "number",
    "numeric": "number",
    "d": "category",
    "discrete": "category",
    **dict.fromkeys(["s", "string", "text", "t", "time", "basket"]),
}
_FLAGS = {"class": "c", "meta": "m", "ignore": "i", "weight": "w", "c": "c", "m": "m", "i": "i", "w": "w"}
_PREFIXED = re.compile(r"([cmi]?)([CDST]?)#(.+)")  # as in cD#species


class OrangeHeader(NamedTuple):
    lines: list[int]  # the lines of kinds and flags, under the names
    declared: list[Declared]


def read_header(grid: Grid) -> OrangeHeader | None:
    """What the header declares, in three lines or in prefixes to the names. None for any other table."""
    names = grid.row(0)
    prefixes = [_PREFIXED.fullmatch(name) for name in names]
    if any(match and match[1] for match in prefixes) and any(match and match[2] for match in prefixes):
        parts = [(match[2].lower(), match[1]) if match else ("", "") for match in prefixes]
        return OrangeHeader([], [_declared(kind, [flag]) for kind, flag in parts])
    if len(grid) < 3 or grid.lines[:2].tolist() != [1, 2]:
        return None
    # An empty third line is not in the grid.
    kinds, has_flags = grid.row(1), grid.lines[2] == 3
    flags = [text.replace("\\ ", "").split() for text in grid.row(2)] if has_flags else [[] for _ in names]
    words = [word for cell in flags for word in cell]
    # A discrete column may list its values in place of a kind.
    if not all(kind in _KINDS or not kind or " " in kind for kind in kinds):
        return None
    if not all(word in _FLAGS or "=" in word for word in words):
        return None
    # Letters such as c and d are also common answers, so they need some other sign.
    is_spelled_out = any(len(word) > 1 and (word in _FLAGS or word in _KINDS) for word in [*words, *kinds])
    last = zip(kinds, grid.row(len(grid) - 1), strict=True)
    over_numbers = any(kind == "c" and parse_number(text) is not None for kind, text in last)
    if not (is_spelled_out or over_numbers or (not has_flags and sum(kind in _KINDS for kind in kinds) > 1)):
        return None
    return OrangeHeader([2, 3] if has_flags else [2], list(map(_declared, kinds, flags)))


def without_prefix(name: str) -> str:
    return match[3] if (match := _PREFIXED.fullmatch(name)) and (match[1] or match[2]) else name


def _declared(kind: str, flags: list[str]) -> Declared:
    letters = {_FLAGS.get(flag) for flag in flags}
    return Declared(
        kind="category" if " " in kind else _KINDS.get(kind),
        role="private" if letters & {"m", "i", "w"} else None,
        target="c" in letters,
    )
