"""How an exported tree reads a row. The functions are copied into the file, so they stand alone."""

import re
import unicodedata
from typing import Any


def by_heading(row: Any, width: Any, spellings: Any = ()) -> Any:
    """The row under the table's own column names. `width` is how many columns the table has."""
    named = {}
    for place, (key, value) in enumerate(row.items(), 1):
        text = str(key)
        if text.startswith('\ufeff"'):
            if not text.endswith('"'):
                raise ValueError("Open the file with encoding='utf-8-sig'.")
            text = text[2:-1].replace('""', '"')
        text = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
        text = " ".join(unicodedata.normalize("NFC", text).split())
        # A blank heading is named by its place, which is lost once a dict has merged two headings.
        if text or (len(row) >= width and f"X{place}" not in row):
            stem = dict(spellings).get(text, text) or f"X{place}"
            name, copy = stem, 1
            while name in named or (copy > 1 and name in row):
                copy += 1
                name = f"{stem} ({copy})"
            named[name] = value
    return named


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
