"""How an exported tree reads a cell. The functions are copied into the file, so they stand alone."""

import re
import unicodedata
from typing import Any


def number(value: Any, thousands: str = ",", units: Any = (), spellings: Any = ()) -> Any:
    if isinstance(value, str):
        if value.strip() in spellings:
            return spellings[value.strip()]
        text = unicodedata.normalize("NFKC", value).replace("−", "-").strip()
        if re.fullmatch(r"(?i)n/?a|#n/a|null|[-?.]*", text):
            return None
        for unit in units:
            text = text.replace(unit, "")
        text = re.sub(rf"(?<=\d)(?<!\b0)[{thousands} '](?=\d{{3}}\b)", "", text)
        value = float(text.replace(",", "."))
    return None if value is None or value != value else value


def category(value: Any, spellings: Any = ()) -> Any:
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip()
    if text in spellings:
        return spellings[text]
    return None if text in ("", "?") else text
