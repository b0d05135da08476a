"""Numbers as people write them, and the things they write where a number is missing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

CURRENCIES = "¥$€£₩₹\\"  # Shift_JIS stores the yen sign as a backslash
SYMBOLS = frozenset([*CURRENCIES, "%", ""])
# Stored edits are replayed with these and with _ABSENT, so new words belong in words/ instead.
MEASURES = re.compile(
    r"[kcmμn]?m[23]?|[kmμ]?g|[mdck]?l|cc|t|ha|ft|in|lbs?|oz|mph|km/h|m/s|°[cf]?|k?cal|[hk]?pa|mmhg|ppm|bpm|db"
    r"|k?wh?|k?hz|[kmg]b|m?s|secs?|mins?|h|hrs?|hours?|days?|years?|yrs?|pts?|points?|yen|eur|usd|jpy|gbp"
    r"|[千万億]?[円人]|[度点個歳才分秒回本枚冊件台匹歩名]|時間|日間|ドル|センチ|キロ|グラム|メートル",
    re.IGNORECASE,
)

# Not NFKC, which would also turn 10² into 102.
_NARROW = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
    | dict.fromkeys("−‐‑‒–—―ー", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\u202a\u202c\ufeff", "")
    | {"￥": "¥", "’": "'"}
)
_MONEY = f"[{re.escape(CURRENCIES)}]"
_WRITTEN = re.compile(
    rf"'?(?P<sign>[-+▲△]?) ?(?P<currency>{_MONEY}?) ?(?P<late_sign>-?)"
    # The group is atomic because before Python 3.11.5, `*+` keeps a space whose look-ahead has failed.
    r"(?P<digits>[.,]?\d(?>[\d.,]|[ '](?=\d{3}))*+)(?P<exponent>[eE][-+]?\d+)?"
    rf" ?(?P<unit>(?:[^\W\d_]|[%°℃℉㌀-㏿]|{_MONEY})(?:[^\W\d_]|[/㌀-㏿]){{0,9}}(?:(?<=m)[23])?)?",
)


def _form(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"(?:\d*|{thousands})(?:[{decimal}]\d*)?")


_FORMS: dict[DecimalMark, re.Pattern[str]] = {".": _form(".", ","), ",": _form(",", ".")}
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_PLAINLY_OPEN = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
# As accountants write a loss. A bare (1) is more likely the label of a choice.
_BRACKETED_LOSS = re.compile(rf"({_MONEY}?) ?\(((?=.*[.,]|{_MONEY}).+)\)")
_BLANK = re.compile(r"|n/?a|n\.a\.?|nan|null|<na>|#n/a|#nv|\\n|\?+|-+|[.…・]+", re.IGNORECASE)
_ABSENT = re.compile(
    r"[-+]?(?:inf|infinity|∞)|#[\w/]+[!?]|\*+|none|nil|absent|missing|unknown|error|no data|n\.?d\.?|tbd"
    r"|k\.a\.|fehlt|(?=.*(?:欠測|欠損|欠席|不明|不詳)).*|欠|休み?|なし|未[\w]{0,3}|無回答|×|/+",
    re.IGNORECASE,
)


class Written(NamedTuple):
    """A number taken apart. `values` has one entry for each decimal mark that it can be read with."""

    values: dict[DecimalMark, float]
    unit: str

    def value(self, decimal: DecimalMark) -> float:
        """The number. `decimal` matters only for the likes of 1,234, as 2,5 has just one reading."""
        return self.values.get(decimal, next(iter(self.values.values())))


def take_apart(text: str) -> Written | None:
    text = _narrow(text)
    if text.endswith(")") and (loss := _BRACKETED_LOSS.fullmatch(text)):
        text = f"-{loss[1]}{loss[2]}"
    match = _WRITTEN.fullmatch(text)
    if not match or (match["sign"] and match["late_sign"]):
        return None
    sign = "-" if match["late_sign"] or match["sign"] not in ("", "+") else ""
    digits, values = match["digits"], {}
    for mark, form in _FORMS.items():
        if not form.fullmatch(digits):
            continue
        whole, _, fraction = digits.partition(mark)
        if "," in fraction:
            continue
        whole = whole.replace(",", "").replace(".", "").replace(" ", "").replace("'", "")
        value = float(f"{sign}{whole}.{fraction}{match['exponent'] or ''}")
        if math.isfinite(value):
            values[mark] = value + 0.0
    unit = match["currency"] + unicodedata.normalize("NFKC", match["unit"] or "")
    return Written(values, unit) if values else None


def parse_number(text: str, decimal: DecimalMark = ".") -> float | None:
    """One typed number, or None if the text is not one."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text) + 0.0
    written = take_apart(text)
    return written.value(decimal) if written and written.unit in SYMBOLS else None


def format_number(value: float, decimal: DecimalMark = ".") -> str:
    """The shortest text that reads back as `value`."""
    return repr(value + 0.0).removesuffix(".0").replace(".", decimal)


def means_blank(text: str) -> bool:
    """Whether the text is a usual marker for a missing number, such as NA, which needs no notice."""
    return bool(_BLANK.fullmatch(_narrow(text)))


def means_absent(text: str) -> bool:
    """Whether the text is a word for a missing number, such as "absent", rather than a category."""
    return bool(_ABSENT.fullmatch(_narrow(text)))


class Marks(NamedTuple):
    """What a column's own cells say about its decimal mark."""

    shown: Counter[DecimalMark]
    open: str  # a cell such as 1,234 that reads both ways, if there is one


def survey_marks(cells: Iterable[str], *, until_open: bool = False) -> Marks:
    shown: Counter[DecimalMark] = Counter()
    example = ""
    marked = (text for text in cells if "." in text or "," in text or "．" in text or "，" in text)
    for text in islice(marked, 200) if until_open else marked:
        if example and _PLAINLY_OPEN.fullmatch(text):
            continue
        written = take_apart(text)
        if written is None:
            continue
        if len(written.values) == 1:
            shown.update(written.values.keys())
        elif written.unit in ("¥", "\\", "円", "$", "£") and "," in _narrow(text):
            shown["."] += 1
        elif written.value(".") != written.value(","):
            example = example or text.strip()
        if example if until_open else shown.total() >= 20:
            break
    return Marks(shown, example)


def _narrow(text: str) -> str:
    return (text if text.isascii() else text.translate(_NARROW)).strip()
