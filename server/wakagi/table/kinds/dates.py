"""Dates and times as people write them, read as seconds.

A column has many different dates but few shapes (2027/1/12 has the shape 0000/0/00). A pattern finds the
parts of each shape once, and numpy then reads the digits of every row at those places.
"""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.vocabulary import MONTHS
from wakagi.table.texts import Texts, pack

MINUTE, HOUR, DAY = 60, 3600, 86400
_EPOCH = datetime(1970, 1, 1)
EARLIEST, LATEST = ((end - _EPOCH) // timedelta(seconds=1) for end in (datetime.min, datetime.max))
_LONGEST = 64
_TO_SHAPE = bytes.maketrans(b"123456789", b"0" * 9)

_CLOCK = (
    r"(?P<early>午前|午後)? ?(?P<hour>0{1,3})(?::(?=00)|時)(?:(?P<minute>00?)分?|(?P<half>半))?"
    r"(?:(?::|(?<=分))(?P<second>00?)秒?(?P<fraction>\.0{1,9})?)? ?(?P<late>[ap]\.?m\.?|午前|午後)?"
)
_ZONE = r" ?(?:z|utc|gmt|[a-z]{1,2}[sd]t)?(?:[-+]0{1,4}(?::00)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_MONTH_NAME = r"(?P<name>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|\.)?"
_DATES = [
    re.compile(rf"{_WEEKDAY}{date}(?: ?\(\w{{1,3}}\))?(?:(?:t|,? {{0,2}}|,? at ){_CLOCK}{_ZONE})?")
    for date in (
        r"(?P<year>0000)[-/.年] ?(?P<month>00?)[-/.月] ?(?P<day>00?)日?",
        # Day and month in either order. A short year needs more to go on, as 1.2.10 may be a version.
        r"(?P<either>)(?=.{3,7}0000|00?/|00\.00\.)(?P<month>00?)[-/.] ?(?P<day>00?)[-/.] ?(?P<year>0000|00)",
        rf"{_DAY}[- /]?{_MONTH_NAME},?[- /]?(?P<year>0000|00)",
        rf"{_MONTH_NAME} {_DAY},? (?P<year>0000)",
    )
]
_TIMES = [re.compile(_CLOCK)]


def _match(shape: str, patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
    if len(shape) > _LONGEST:
        return None
    start, end = len(shape) - len(shape.lstrip()), len(shape.rstrip())
    return next(filter(None, (pattern.fullmatch(shape, start, end) for pattern in patterns)), None)


class _Parts:
    """The parts of each row's date or time. A part that is not written is 0."""

    def __init__(self, texts: Texts, patterns: list[re.Pattern[str]]) -> None:
        whole = normalized("NFKC", texts.blob.decode()).lower()
        shapes = Texts(whole.encode().translate(_TO_SHAPE)).strings()
        index = {shape: at for at, shape in enumerate(dict.fromkeys(shapes))}
        self._shape_of_row = np.fromiter(map(index.__getitem__, shapes), np.intp, len(shapes))
        self._matches = [_match(shape, patterns) for shape in index]
        self._characters = np.frombuffer(whole.encode("utf-32-le"), "<i4")
        self._starts = np.append(0, np.flatnonzero(self._characters == 0) + 1)[:-1]
        self.matched = self.by_row([match is not None for match in self._matches]).astype(bool)

    def by_row(self, by_shape: Sequence[int]) -> NDArray[np.int64]:
        return np.array(by_shape, np.int64)[self._shape_of_row]

    def written(self, part: str) -> list[str | None]:
        """By shape."""
        return [match and match.groupdict().get(part) for match in self._matches]

    def digits(self, part: str) -> NDArray[np.int64]:
        return self.by_row([len(text or "") for text in self.written(part)])

    def number(self, part: str) -> NDArray[np.int64]:
        digits = self.digits(part)
        offsets = [m.start(part) if m and part in m.re.groupindex else 0 for m in self._matches]
        starts, numbers = self._starts + self.by_row(offsets), np.zeros(len(digits), np.int64)
        for place in range(digits.max(initial=0)):
            digit = self._characters.take(starts + place, mode="clip") - ord("0")
            numbers = np.where(place < digits, numbers * 10 + digit, numbers)
        return numbers

    def clock(self, hours: int) -> NDArray[np.float64]:
        """Seconds since midnight; NaN where the row did not match or is no time below `hours`."""
        hour, minute, second = map(self.number, ("hour", "minute", "second"))
        minute += 30 * self.digits("half")
        halves = [
            early or late or "" for early, late in zip(*map(self.written, ("early", "late")), strict=True)
        ]
        twelve_hour = self.by_row([bool(half) for half in halves]) & (hour <= 12)
        afternoon = self.by_row([half.startswith(("p", "午後")) for half in halves])
        hour = np.where(twelve_hour, hour % 12 + 12 * afternoon, hour)
        valid = self.matched & (hour < hours) & (minute < 60) & (second < 60)
        return np.where(valid, hour * HOUR + minute * MINUTE + second, np.nan)


def read_times(texts: Texts) -> NDArray[np.float64]:
    """Seconds, with NaN for whatever is not a time."""
    parts = _Parts(texts, _TIMES)
    # Rounding a stopwatch's hundredths away would make different results equal.
    return np.where(parts.digits("fraction"), np.nan, parts.clock(hours=1000))


class DateReading:
    """A column's dates, read both with the day first and with the month first."""

    def __init__(self, texts: Texts) -> None:
        parts = _Parts(texts, _DATES)
        year, day, clock = parts.number("year"), parts.number("day"), parts.clock(hours=24)
        year += np.where(parts.digits("year") == 2, np.where(year < 69, 2000, 1900), 0)
        month = parts.number("month") + parts.by_row([MONTHS.get(n or "", 0) for n in parts.written("name")])
        either = parts.by_row([mark is not None for mark in parts.written("either")])
        self._month_first = _seconds(year, month, day) + clock
        self._day_first = self._month_first
        if either.any():
            self._day_first = np.where(either, _seconds(year, day, month) + clock, self._month_first)
        self._has_slashes = b"/" in texts.blob

    def seconds(self, *, day_first: bool) -> NDArray[np.float64]:
        """Since 1970, with NaN for whatever is not a date. A time zone is ignored."""
        return self._day_first if day_first else self._month_first

    def likely_day_first(self) -> bool:
        """The order that reads more cells; failing that, the one that keeps the dates closer together."""

        def badness(seconds: NDArray[np.float64]) -> tuple[int, float]:
            read = seconds[~np.isnan(seconds)]
            return -len(read), float(np.ptp(read)) if len(read) and self._has_slashes else 0.0

        by_day, by_month = badness(self._day_first), badness(self._month_first)
        if by_day == by_month:  # only dates with slashes are commonly written month first
            return not self._has_slashes and self._day_first is not self._month_first
        return by_day < by_month

    def swappable_row(self) -> int | None:
        """The first row that the two orders read as different dates."""
        differing = np.flatnonzero(np.abs(self._day_first - self._month_first) > 0)
        return int(differing[0]) if len(differing) else None


def _seconds(
    year: NDArray[np.int64], month: NDArray[np.int64], day: NDArray[np.int64]
) -> NDArray[np.float64]:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    first, following = ((months + later).astype("datetime64[D]").astype(np.int64) for later in (0, 1))
    valid = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(valid, (first + day - 1) * DAY, np.nan)


def looks_like_date_or_time(text: str) -> bool:
    shape = pack([normalized("NFKC", text).lower()])[:-1].translate(_TO_SHAPE).decode()
    return _match(shape, _DATES + _TIMES) is not None


def format_date(seconds: float, step: float) -> str:
    """ISO 8601, as precise as `step` and the date itself need."""
    moment = _EPOCH + timedelta(seconds=round(seconds))
    if step == DAY and not seconds % DAY:
        return moment.date().isoformat()
    return moment.isoformat(timespec="seconds" if step < MINUTE or moment.second else "minutes")


def format_time(seconds: float, step: float) -> str:
    """H:MM, or H:MM:SS where `step` or the time itself needs it."""
    minutes, second = divmod(round(seconds), MINUTE)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{second:02}" if step < MINUTE or second else "")
