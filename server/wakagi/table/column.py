"""A named column, and the rules for names."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wakagi.table.kinds.cells import Cells, Kind
from wakagi.table.kinds.normal_forms import normalized

# A group is for comparing errors. Only a private column is kept from viewers, copies and rooms.
Role = Literal["variable", "row_name", "group", "private"]
# Why a column starts private.
Reason = Literal["personal", "identifier", "long_text", "remarks", "hidden", "comments"]


@dataclass(frozen=True)
class Column:
    name: str
    cells: Cells
    role: Role = "variable"
    # The user gave it a role that others can see, so no guess makes it private again.
    chosen: bool = False
    # Created empty: the kind follows whatever is typed, until the user sets it.
    open_kind: bool = False
    # The reader's guesses. Each is a notice until the user answers it.
    set_aside: Reason | None = None
    mostly_numbers: bool = False
    open_decimal: bool = False
    # The user has said whether the day or the month comes first.
    day_order_chosen: bool = False
    # A copy's columns raise no notices.
    quiet: bool = False
    # The heading of the tick-all question that this is one option of.
    question: str | None = None
    # The file names it as its target.
    declared_target: bool = False
    # In an edited table, its position as read; None if it was added since. Not stored.
    origin: int | None = None

    @property
    def kind(self) -> Kind:
        return self.cells.kind

    @property
    def use(self) -> bool:
        """Whether it is a variable or the target."""
        return self.role == "variable"

    @property
    def is_private(self) -> bool:
        return self.role == "private"

    def with_role(self, role: Role) -> "Column":
        """A copy with a role that the user gave it."""
        return replace(self, role=role, chosen=role != "private", set_aside=None)


def tidy_name(text: str) -> str:
    """The name on one line, without stray spaces or invisible characters."""
    invisible = {
        ord(char): None
        for char in set(text)
        if not char.isspace() and unicodedata.category(char) in ("Cc", "Cf", "Cs")
    }
    return " ".join(normalized("NFC", text.translate(invisible) if invisible else text).split())


def distinct_names(wanted: Sequence[str], taken: Iterable[str] = (), first: int = 1) -> list[str]:
    """Names that all differ. A blank becomes X and its position from `first`; a repeat gets (2), (3)…"""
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
