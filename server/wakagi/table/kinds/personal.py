"""Headings that say a column tells who someone is."""

import re
import unicodedata

from wakagi.table.kinds.vocabulary import pattern

_PERSONAL, _PERSONAL_OR_QUESTION, _ADDRESS, _AND = map(
    pattern, ("personal", "maybe_personal", "address", "and")
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(r"[(\[【][^()\[\]【】]*[)\]】]")
_WORD = re.compile(r"[^\W\d_]+|#")
_LONGEST = 200


def is_personal(heading: str) -> bool:
    """Whether a heading asks who someone is, as `Name` and `Student no.` do but `species name` does not."""
    return any(_PERSONAL.fullmatch(_words(part)) for part in _AND.split(_plain(heading)))


def may_be_personal(heading: str) -> bool:
    """Whether a heading is one like `Student` or `E-mail`, which can also head a column of yes and no."""
    return bool(_PERSONAL_OR_QUESTION.fullmatch(_words(_plain(heading))))


def may_name_rows(heading: str) -> bool:
    """Whether a personal column could label rows for a class to see, as an address should not."""
    return not _ADDRESS.search(_plain(heading))


def _plain(heading: str) -> str:
    text = unicodedata.normalize("NFKC", heading[:_LONGEST])
    return _WORD_BREAK.sub(" ", _ASIDE.sub(" ", text)).lower()


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text))
