"""How an exported tree reads a row. The functions are copied into the file, so they stand alone."""

import re
import unicodedata
from typing import Any

from wakagi.table.column import distinct_names, tidy_name


def by_heading(row: Any, width: Any, spellings: Any = ()) -> Any:
    """The row under the table's own column names. `width` is how many columns the table has."""
    keys = list(row.keys())
    headings = [str(key) for key in keys]
    if headings and headings[0].startswith('\ufeff"'):
        if not headings[0].endswith('"'):
            raise ValueError("Open the file with encoding='utf-8-sig'.")
        headings[0] = headings[0][2:-1].replace('""', '"')
    headings = [tidy_name(heading) for heading in headings]
    names = distinct_names([dict(spellings).get(text, text) for text in headings])
    # A blank heading is named by its place, which is lost once a dict has merged two headings.
    return {
        name: row[key]
        for name, heading, key in zip(names, headings, keys, strict=True)
        if heading or len(headings) >= width
    }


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
