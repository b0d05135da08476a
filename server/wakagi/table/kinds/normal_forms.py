"""Unicode's normal forms, in linear time."""

import re
import unicodedata
from typing import Literal

_MARKS = re.compile(r"((?:[^\w\s\0-\x7f]|[ﾞﾟ]){32})")


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """The normal form. Long runs of accents are done in pieces, as Python sorts them in quadratic time."""
    if len(text) <= 64 or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in _MARKS.split(text))
