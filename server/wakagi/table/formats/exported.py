"""Wakagi's own table with predictions: how its texts are guarded, and how it is read back."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import islice

from wakagi.table.kinds.vocabulary import pattern
from wakagi.table.texts import Texts, pack

_LEAF = re.compile(r"r(?:-\d+)*")
_LEAF_HEADING, _TEST_HEADING = pattern("leaf_heading"), pattern("test_heading")


def looks_like_formula(text: str) -> bool:
    # Japanese Excel also starts a formula at the full-width signs.
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return first.startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))


def _apostrophes(texts: Collection[str]) -> dict[str, int]:
    """The texts that are a formula after any apostrophes, and how many they have."""
    bare = {text: text.lstrip("'") for text in texts}
    return {text: len(text) - len(rest) for text, rest in bare.items() if looks_like_formula(rest)}


def guarded(texts: Collection[str]) -> dict[str, str]:
    """How to write those of one column's texts that look like formulas.

    Each gets one apostrophe more than any of them has, so a guarded text is never one of the column's own.
    """
    found = _apostrophes(texts)
    guard = "'" * (1 + max(found.values(), default=0))
    return {text: guard + text for text in found}


def unguarded(texts: Sequence[str]) -> list[str]:
    """Undoes `guarded`, which turned the longest run of n apostrophes into 2n + 1."""
    found = _apostrophes(set(texts))
    guard = "'" * ((1 + max(found.values(), default=0)) // 2)
    return [text.removeprefix(guard) if text in found else text for text in texts]


def unguarded_column(texts: Texts) -> Texts:
    return Texts(pack(unguarded(texts.strings()))) if b"'" in texts.blob else texts


def added_columns(headings: Sequence[str], columns: Sequence[Texts]) -> range:
    """The positions of the test marks, leaves and predictions; none if this is some other table."""
    has_heading = len(columns) > 2 and _LEAF_HEADING.fullmatch(headings[-2])
    if not has_heading or not all(map(_LEAF.fullmatch, islice(columns[-2], 100))):
        return range(0)
    return range(len(columns) - 2 - bool(_TEST_HEADING.fullmatch(headings[-3])), len(columns))
