"""Finding the order of a set of labels: a known scale, or bands and counted labels."""

import math
import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from wakagi.table.kinds import vocabulary
from wakagi.table.kinds.numbers import MEASURES
from wakagi.table.kinds.vocabulary import any_of, plain

MOST_LEVELS = 1000
_FEWEST_LEVELS = 3  # two labels split the same way in any order
_LONGEST_LABEL = 60
_MOST_PLAIN_NUMBERS = 24  # with more, they are measurements, and a band among them is a stray

_NUMBERING = re.compile(r"\d[.):]? ?-? ?")
_POINT = re.compile(r"(\d\d?)(?: ?[-=:.(] ?\D.*)?")
_UPWARD = re.compile(any_of(vocabulary.AT_LEAST | vocabulary.ABOVE) + "|[~-]$")
_DOWNWARD = re.compile(any_of(vocabulary.AT_MOST | vocabulary.BELOW) + "|^~")
_JOINER = re.compile(any_of(vocabulary.JOINERS) + "|[~ー-]")
_QUANTITY = re.compile(
    r"(?P<minus>(?:^|(?<=~)|(?<=to )|(?<=under )|(?<=below ))-)?"
    r"(?P<number>\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?)(?:,(?P<tenths>\d)(?!\d))?(?::(?P<minutes>\d\d))?"
    rf"(?: ?(?P<unit>{'|'.join(sorted(vocabulary.SIZES, key=len, reverse=True))})s?(?![a-z目]))?"
)
_ORDINAL = re.compile(r"#(?:st|nd|rd)\b")
_CODE = re.compile(r"[a-pr-z][-_ ]?\d+")  # such as S01; Q1 is a quarter
_COUNTERS = {*map(vocabulary.stem, vocabulary.COUNTERS), *vocabulary.COUNTERS, *vocabulary.UNITS}
_WORD = re.compile(r"[^\W\d_]+|[%°]")


class _Band(NamedTuple):
    """The numbers that a label covers. `low` and `high` are tuples so that 2026年4月 sorts part by part."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    words: tuple[str, ...] = ()  # what else the label says, such as its unit
    is_measured: bool = False  # a range, a bound or a length of time, which only a quantity has


def natural_order(labels: Collection[str]) -> list[str] | None:
    """The labels from low to high, or None if they have no order of their own."""
    if not _FEWEST_LEVELS <= len(labels) <= MOST_LEVELS or max(map(len, labels)) > _LONGEST_LABEL:
        return None
    texts = {label: plain(label) for label in sorted(labels)}
    return _by_scale(texts) or _by_points(texts) or _by_bands(texts)


def _by_scale(texts: dict[str, str]) -> list[str] | None:
    numbered = {label: _NUMBERING.match(text) for label, text in texts.items()}
    if all(numbered.values()):
        texts = {label: texts[label][match.end() :] for label, match in numbered.items() if match}
    for scale in vocabulary.SCALES:
        if all(text in scale for text in texts.values()):
            return sorted(texts, key=lambda label: scale[texts[label]])
    return None


def _by_points(texts: dict[str, str]) -> list[str] | None:
    """A numbered scale with words at its ends, such as "1 - Not at all", "2", "3 - Very"."""
    points = {label: int(match[1]) for label, text in texts.items() if (match := _POINT.fullmatch(text))}
    if len(set(points.values())) < len(texts):
        return None
    order = sorted(points, key=lambda label: points[label])
    worded = {label for label in order if not texts[label].isdecimal()}
    return order if worded and worded <= {order[0], order[-1]} else None


def _by_bands(texts: dict[str, str]) -> list[str] | None:
    bands = {}
    for label, text in texts.items():
        if (band := _band(text)) is None:
            return None
        bands[label] = band
    words = {band.words for band in bands.values() if band.words}
    if len(words) > 1:  # "1 a week" and "2 a month" cannot be compared
        return None
    if not any(map(_is_counter, words)) and not any(band.is_measured for band in bands.values()):
        return None
    if sum(not (band.words or band.is_measured) for band in bands.values()) > _MOST_PLAIN_NUMBERS:
        return None
    order = sorted(bands, key=lambda label: bands[label][:2])
    return order if all(_precedes(bands[lower], bands[upper]) for lower, upper in pairwise(order)) else None


def _precedes(lower: _Band, upper: _Band) -> bool:
    """Neighbouring bands may share an end, as 1-2 and 2-3 do, but 1-2 covers 2."""
    if upper.low == (math.inf,):
        return lower.low < upper.low
    covers = lower.low > (-math.inf,) and lower.high == upper.high
    return lower.high <= upper.low and lower[:2] != upper[:2] and not covers


def _is_counter(words: tuple[str, ...]) -> bool:
    joined = "".join(words)
    return bool(MEASURES.fullmatch(joined)) or joined in _COUNTERS or words[0] == "th"


def _band(text: str) -> _Band | None:
    if text in vocabulary.LOWEST or text in vocabulary.HIGHEST:
        end = (-math.inf if text in vocabulary.LOWEST else math.inf,)
        return _Band(end, end)
    matches = list(_QUANTITY.finditer(text))
    if not 1 <= len(matches) <= 4 or _CODE.fullmatch(text):
        return None
    rest, upward = _UPWARD.subn(" ", _ORDINAL.sub("#th", _QUANTITY.sub("#", text)))
    rest, downward = _DOWNWARD.subn(" ", rest)
    rest, joiners = _JOINER.subn(" ", rest)
    words = tuple(dict.fromkeys(vocabulary.stem(word) or word for word in _WORD.findall(rest)))
    values = _values(matches)
    if len(values) == 2 and (joiners or upward or downward):
        return _Band(values[:1], values[1:], words, True) if values[0] < values[1] else None
    if len(values) == 1 and (upward or downward):
        low, high = (values, (math.inf,)) if upward else ((-math.inf,), values)
        return _Band(low, high, words, True)
    return _Band(values, values, words, any(match["unit"] for match in matches))


def _values(matches: list[re.Match[str]]) -> tuple[float, ...]:
    """A label's quantities. "1 h 30 min" is one, and the 1 of "1-2 hours" takes the unit of the 2."""
    values: list[float] = []
    for before, match in pairwise([None, *matches]):
        assert match
        number = float(match["number"].replace(",", "")) + int(match["minutes"] or 0) / 60
        number += int(match["tenths"] or 0) / 10
        size = vocabulary.SIZES.get(match["unit"], 1)
        value = (-number if match["minus"] else number) * size
        if before and before["unit"] and not match.string[before.end() : match.start()].strip():
            values[-1] += value
            continue
        if before and not before["unit"] and values[-1] * size < value:
            values[-1] *= size
        values.append(value)
    return tuple(values)
