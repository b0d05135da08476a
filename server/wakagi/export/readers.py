"""How an exported tree reads a row. The functions are copied into the file, so they stand alone."""

import re
import unicodedata
from datetime import datetime, timedelta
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


def number(value: Any, thousands: str = ",", units: Any = (), blanks: Any = (), spellings: Any = ()) -> Any:
    if isinstance(value, str):
        if value.strip() in spellings:
            return spellings[value.strip()]
        text = unicodedata.normalize("NFKC", value).replace("−", "-").replace("/ ", "/").strip()
        if re.fullmatch(r"(?i)n/?a|#n/a|null|[-?.]*", text):
            return None
        for unit in units:
            text = text.replace(unit, "")
        text = re.sub(rf"(?<=\d)(?<!\b0)[{thousands} '](?=\d{{3}}\b)", "", text)
        value = float(text.replace(",", "."))
    return None if value is None or value != value or value in blanks else value


def category(value: Any, spellings: Any = ()) -> Any:
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip()
    if text in spellings:
        return spellings[text]
    return None if text in ("", "?") else text


def level(value: Any, levels: Any, spellings: Any = ()) -> Any:
    text = category(value, spellings)
    if text is not None and text not in levels:
        raise ValueError(f"{text!r} is not one of {levels!r}.")
    return text


def time(value: Any, spellings: Any = ()) -> Any:
    """In seconds."""
    if (text := category(value, spellings)) is None:
        return None
    text = unicodedata.normalize("NFKC", text).lower()
    if not (found := re.fullmatch(r"(\d+):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m\.?)?", text)):
        raise ValueError(f"{text!r} is not a time like 6:45 or 1:02:03.")
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4] and hour <= 12:
        hour = hour % 12 + 12 * (found[4] == "p")
    return hour * 3600 + minute * 60 + second


def date(value: Any, day_first: bool = False, spellings: Any = ()) -> Any:
    if (text := category(value, spellings)) is None:
        return None
    text = unicodedata.normalize("NFKC", text)
    if named := re.fullmatch(r"(\d*)[a-z]{0,2}?\W?([A-Z][a-z]{2})[a-z]*\W+(\d*?)\D*(\d{4}),?(.*)", text):
        text = f"{named[4]}-{datetime.strptime(named[2], '%b').month}-{named[1] or named[3]}{named[5]}"
    if not (found := re.fullmatch(r"(\d+)[-/.年](\d+)[-/.月](\d+)日?(?:[T ](.+))?", text)):
        raise ValueError(f"{text!r} is not a date like 2027-01-12.")
    year, month, day = map(int, found.groups()[:3])
    if len(found[1]) < 4:
        year, month, day = (day, month, year) if day_first else (day, year, month)
        year += (2000 if year < 69 else 1900) * (len(found[3]) == 2)
    return datetime(year, month, day) + timedelta(seconds=time(found[4]) or 0)


def add_tick(row: Any, name: str, question: str, option: str) -> None:
    """Answers `name` with yes or no, if the row has the whole of a tick-all answer instead."""
    if name not in row and question in row:
        answer = category(row[question])
        is_ticked = re.search(rf"(^|[;,、|\n])[^\S\n]*{re.escape(option)}[^\S\n]*($|[;,、|\n])", answer or "")
        row[name] = answer and ("yes" if is_ticked else "no")
