"""Unicode's normal forms, in linear time."""

import re
import unicodedata
from typing import Literal

_MARKS = re.compile(r"((?:[^\w\s\0-\x7f]|[ﾞﾟ]){32})")


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Python sorts a run of accents in quadratic time, so a run longer than any script has goes in pieces."""
    if len(text) <= 64 or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in _MARKS.split(text))
