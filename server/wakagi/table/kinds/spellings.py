"""When two spellings are one category, and the order that categories come in."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Literal

from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import DecimalMark, parse_number

# "usual" merges what is surely one word, "merge" ignores all case, "apart" only trims spaces.
Spellings = Literal["usual", "merge", "apart"]

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a\u202c\ufeff]")
_SHORT_WORDS = frozenset(["no", "ok", "ng", "on", "up", "ja", "si", "sí"])
_GENOTYPE = re.compile(r"(?:([a-z])\1++[ /]?)+")


def label(text: str) -> str:
    """The text as a category shows it; empty for a blank."""
    trimmed = (text if text.isascii() else _INVISIBLE.sub("", text)).strip()
    return "" if trimmed in ("?", "？") else trimmed


def spelling_key(name: str, spellings: Spellings) -> str:
    """A key that is equal for the labels that are one category."""
    if spellings == "apart":
        return name
    plain = " ".join(normalized("NFKC", name).split())
    lower = plain.lower()
    if lower == plain or spellings == "merge":
        return lower
    # Case carries meaning in codes (M and m, Co and CO, AA and Aa), but not in words.
    has_third_letter = any(islice((char for char in lower if char.isalpha()), 2, None))
    is_word = lower in _SHORT_WORDS or (has_third_letter and not _GENOTYPE.fullmatch(lower))
    usual_case = plain in (lower.upper(), lower.capitalize(), lower.title())
    return lower if is_word and usual_case else plain


def doubtful_spellings(categories: Iterable[str]) -> list[str]:
    """Categories that differ only in case, where that may or may not be meant."""
    groups = defaultdict(list)
    for name in categories:
        groups[spelling_key(name, "merge")].append(name)
    return [
        name
        for key, names in groups.items()
        if len(names) > 1 and not _GENOTYPE.fullmatch(key)
        for name in names
    ]


def in_order(categories: Iterable[str], decimal: DecimalMark) -> list[str]:
    """The categories sorted by value if all are numbers, and otherwise by code point."""
    ordered, values = sorted(categories), {}
    for name in ordered:
        value = parse_number(name, decimal)
        if value is None:
            return ordered
        values[name] = value
    return sorted(ordered, key=values.__getitem__)
