"""A named column, and the rules for names."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from wakagi.table.kinds.cells import Cells, Kind
from wakagi.table.kinds.normal_forms import normalized

Reason = Literal["personal", "identifier", "long_text", "remarks", "hidden"]  # for starting out of use


@dataclass(frozen=True)
class Column:
    name: str
    cells: Cells
    use: bool = True
    # The user put it in use, so no guess takes it out again.
    chosen: bool = False
    # Created empty: the kind follows whatever is typed, until the user sets it.
    open_kind: bool = False
    # The reader's guesses. Each is a notice until the user answers it.
    set_aside: Reason | None = None
    mostly_numbers: bool = False
    open_decimal: bool = False
    # A copy's columns raise no notices.
    quiet: bool = False
    # In an edited table, its position as read; None if it was added since. Not stored.
    origin: int | None = None

    @property
    def kind(self) -> Kind:
        return self.cells.kind


def tidy_name(text: str) -> str:
    """On one line, without stray spaces or invisible characters."""
    invisible = {
        ord(char): None
        for char in set(text)
        if not char.isspace() and unicodedata.category(char) in ("Cc", "Cf", "Cs")
    }
    return " ".join(normalized("NFC", text.translate(invisible) if invisible else text).split())


def distinct_names(wanted: Sequence[str], taken: Iterable[str] = (), first: int = 1) -> list[str]:
    """A blank name becomes X and its position, counted from `first`; a repeat gets (2), (3) and so on."""
    used, names = set(taken), []
    reserved = set(wanted)
    copies: dict[str, int] = {}
    for position, given in enumerate(wanted, first):
        name = stem = given or f"X{position}"
        while name in used or (name != given and name in reserved):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        used.add(name)
        names.append(name)
    return names
