"""Numbers as a reader should see them."""

import math
import re
from datetime import datetime
from functools import lru_cache

from babel import Locale
from babel.dates import format_skeleton
from babel.numbers import format_decimal, format_percent

from wakagi.i18n import language
from wakagi.session.problem import plain_number
from wakagi.session.rounding import NUDGE, places, rounded
from wakagi.table.kinds.dates import format_date

_LONG_TAIL = re.compile(r"([.,]0*[1-9]\d{5})\d{4,}$")


def whole(count: int) -> str:
    return _formatted(count, "#,##0", language().code)


def exact(value: float) -> str:
    """A threshold or a cell, with every digit and the reader's decimal mark."""
    return _marked(plain_number(value))


def date(seconds: float, step: float) -> str:
    """A date as the reader writes it, with the time of day where `step` or the date itself needs it."""
    time = format_date(seconds, step).partition("T")[2]
    return f"{short_date(seconds, 'yMMMd')} {time}".rstrip()


def short_date(seconds: float, parts: str) -> str:
    """`parts` is a CLDR skeleton, such as MMMd for the month and the day."""
    return _day(format_date(seconds, 1).partition("T")[0], parts, language().code)


def brief(text: str) -> str:
    """A written number without a long tail of decimals."""
    return _LONG_TAIL.sub(r"\1…", text)


def figure(value: float) -> str:
    """An impurity or a gain."""
    size = abs(value) * NUDGE
    if size == 0:
        return "0"
    decimals = places(value)
    value = rounded(value, decimals)
    return _fixed(value, "0" * decimals) if 1e-5 <= size < 1e15 else _tidy(f"{value:.3g}")


def equals(calculated: float, value: float) -> str:
    """The sign before a sum's result. `calculated` is what a calculator makes of the terms as shown."""
    agrees = rounded(calculated, places(value)) == rounded(value) if value else calculated == 0
    return "=" if agrees else "≈"


def measure(value: float, spread: float = 0.0) -> str:
    """A mean or a prediction: four significant digits, or enough to show differences the size of `spread`."""
    size = abs(value)
    if size == 0:
        return "0"
    # The ratio can overflow or underflow.
    digits = 2 + math.ceil(math.log10(min(max(size / spread, 100), 1e13))) if 0 < spread < math.inf else 4
    if size < 1e-4 or size >= 1e15:
        return _tidy(f"{value:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(size)))
    return _fixed(rounded(value, decimals), "#" * decimals)


def percent(share: float) -> str:
    """Never 100% or 0% unless it is exactly so."""
    shown = rounded(share, 3)
    sign = "" if share in (0, 1) or shown not in (0, 1) else "<" if shown == 0 else ">"
    return sign + _percent(min(max(shown, 0.001), 0.999) if sign else shown, language().code)


# A screen shows the same few numbers many times over.
@lru_cache(maxsize=4096)
def _percent(share: float, code: str) -> str:
    pattern = Locale.parse(code).percent_formats[None].pattern.replace("0", "0.#", 1)
    return format_percent(share, pattern, code)


@lru_cache(maxsize=4096)
def _formatted(value: float, pattern: str, code: str) -> str:
    return format_decimal(value, pattern, code).replace("-", "−")


@lru_cache(maxsize=4096)
def _day(iso: str, parts: str, code: str) -> str:
    return format_skeleton(parts, datetime.fromisoformat(iso), locale=code)


def _fixed(value: float, decimals: str) -> str:
    return _formatted(value + 0.0, f"#,##0.{decimals}".rstrip("."), language().code)


def _marked(text: str) -> str:
    return text.replace(".", language().decimal)


def _tidy(text: str) -> str:
    text = _marked(text).replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return "−" + text[1:] if text.startswith("-") else text


def tick(value: float) -> str:
    """About five characters, for the narrow margin beside an axis."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 10 * size <= abs(value) < 1e12:
            return _tidy(f"{value / size:.0f}{letter}")
    text = _tidy(f"{value:.4g}" if abs(value) >= 100 else f"{value:.3g}")
    text = text.removeprefix("0") if len(text) > 5 else text
    return text if len(text) <= 5 else _tidy(f"{value:.0e}")
