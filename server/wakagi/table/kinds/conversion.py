"""Reading a column's texts as a given kind, and telling numbers from categories."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from wakagi.table.kinds.cells import CategoryCells, Cells, Kind, NumberCells
from wakagi.table.kinds.dates import DateReading, read_times
from wakagi.table.kinds.normal_forms import normalized
from wakagi.table.kinds.numbers import MEASURES, SYMBOLS, Written, means_absent, means_blank, take_apart
from wakagi.table.kinds.spellings import label, spelling_key
from wakagi.table.kinds.stepped import DateCells, OrderedCells, TimeCells
from wakagi.table.kinds.style import Style
from wakagi.table.texts import Texts

_SWAP_MARKS = bytes.maketrans(b".,_", b",.!")
_KEEP_MARKS = bytes.maketrans(b"_", b"!")  # float() would read 1_2 as twelve
_GROUPED = re.compile(rb"(?:-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?\0|[^,\0]*\0)*+")
_JSON_LIST = TypeAdapter(list[float])


def read_as(kind: Kind, texts: Texts, style: Style) -> Cells:
    match kind:
        case "number":
            return _read_numbers(texts, style, any_unit=True)
        case "category":
            return _read_categories(texts, style)
        case "ordered":
            return _read_levels(texts, style)
        case "time":
            return TimeCells.of(texts, style, read_times(texts))
    reading = DateReading(texts)
    day_first = reading.likely_day_first() if style.day_first is None else style.day_first
    return DateCells.of(texts, replace(style, day_first=day_first), reading.seconds(day_first=day_first))


def _read_levels(texts: Texts, style: Style) -> Cells:
    """Ordered cells. Labels that `style.levels` lacks are added to its end."""
    labels = _read_categories(texts, style)
    levels = {spelling_key(name, style.spellings): name for name in style.levels if style.label(name)}
    keys = [spelling_key(name, style.spellings) for name in labels.categories]
    for key, name in zip(keys, labels.categories, strict=True):
        levels.setdefault(key, name)
    index = {key: at for at, key in enumerate(levels)}
    numbers = np.array([*map(index.__getitem__, keys), math.nan], np.float64)[labels.codes]
    return OrderedCells(texts, replace(style, levels=tuple(levels.values())), labels.altered, numbers)


def read_either(texts: Texts, style: Style) -> tuple[Cells, bool]:
    """The cells as numbers or as categories, and whether they are categories yet mostly numbers."""
    if texts.is_blank or plainly_words(texts):
        return _read_categories(texts, style), False
    cells = _read_numbers(texts, style, any_unit=False)
    numbers = len(cells) - cells.blanks
    strays = Counter(texts.take(np.flatnonzero(cells.altered)).strings())
    words = [count for text, count in strays.items() if not means_absent(text)]
    if numbers and (not words or _are_strays(words, cells.numbers[~np.isnan(cells.numbers)])):
        return cells, False
    return _read_categories(texts, style), numbers > 0 and numbers >= sum(words)


def plainly_words(texts: Texts) -> bool:
    """Whether a sample of a long column is mostly words, so that it need not be tried as numbers."""
    if len(texts.blob) < 20_000 or any(map(take_apart, islice(texts, 3))):
        return False
    sample = Counter(texts.at(np.linspace(0, len(texts) - 1, 200).astype(int)))
    words = [text for text in sample if not (take_apart(text) or means_blank(text) or means_absent(text))]
    return sum(sample[text] for text in words) > 160


def _are_strays(words: list[int], numbers: NDArray[np.float64]) -> bool:
    """Whether words with these counts are slips among the numbers, not levels such as 2, 4, more."""
    share = sum(words) / (sum(words) + len(numbers))
    if share <= 0.05:
        return True
    if share > 1 / 3 or (len(words) > 5 and share > 0.1):
        return False
    distinct = len(np.unique(numbers))
    return sum(words) == 1 or distinct > 10 or distinct > len(numbers) / 2


def _read_numbers(texts: Texts, style: Style, *, any_unit: bool) -> NumberCells:
    plain, symbol = _without_symbol(texts)
    if symbol and not style.units:
        style = replace(style, units=(symbol,))
    plain = plain.translate(_SWAP_MARKS if style.decimal == "," else _KEEP_MARKS)
    if b"," in plain and _GROUPED.fullmatch(plain):
        plain = plain.replace(b",", b"")
    numbers = _floats(plain, len(texts))
    altered = np.zeros(len(numbers), bool)
    # Only what float() cannot read takes the slow way, once for each distinct text.
    unread = ~np.isfinite(numbers)
    rest = np.flatnonzero(unread & (np.diff(texts.starts) > 1))
    if len(rest):
        others = texts.take(rest).strings()
        written = {text: style.number_in(text) for text in dict.fromkeys(others)}
        found = [number for number in written.values() if number]
        if found and not style.units:
            style = replace(style, units=_units(found, bare=not unread.all(), any_unit=any_unit))
        read = {
            text: number.value(style.decimal)
            for text, number in written.items()
            if number and (number.unit in SYMBOLS or number.unit in style.units)
        }
        strays = {
            text
            for text in written
            if text not in read and not (means_blank(text) or style.is_declared_blank(text))
        }
        numbers[rest] = [read.get(text, math.nan) for text in others]
        altered[rest] = [text in strays for text in others]
    if style.blank_numbers:
        numbers[np.isin(numbers, style.blank_numbers)] = math.nan
    return NumberCells(texts, style, altered, numbers + 0.0)


def _without_symbol(texts: Texts) -> tuple[bytes, str]:
    """Takes off a % or currency sign that every filled cell has, to keep such a column on the fast way."""
    first = take_apart(next(filter(None, texts), ""))
    if first and first.unit and first.unit in SYMBOLS:
        blob, sign = b"\0" + texts.blob, first.unit.encode()
        for affix in (sign + b"\0", b"\0" + sign):
            if blob.count(affix) == np.count_nonzero(texts.filled()):
                return blob.replace(affix, b"\0")[1:], first.unit
    return texts.blob, ""


def _floats(blob: bytes, count: int) -> NDArray[np.float64]:
    """Packed texts as floats, with NaN for whatever float() refuses."""
    if b"," not in blob:
        # Most columns are a JSON list but for the commas, and that parser is as exact and much faster.
        listing = b"[" + blob[:-1].replace(b"\0", b",") + b"]"
        if b"\0\0" in blob:
            listing = listing.replace(b",,", b",NaN,").replace(b",,", b",NaN,")
        with suppress(ValueError):
            return np.fromiter(_JSON_LIST.validate_json(listing, strict=True), np.float64, count)
    refused, values = set(), []
    for text in Texts(blob).strings():
        try:
            values.append(math.nan if text in refused else float(text))
        except ValueError:
            refused.add(text)
            values.append(math.nan)
    return np.array(values, np.float64)


def _units(found: list[Written], *, bare: bool, any_unit: bool) -> tuple[str, ...]:
    """The signs beside these numbers, and their one unit: 170cm is a number, but 3月 and 1st are labels."""
    counts = Counter(number.unit for number in found)
    units = {unit for unit in counts if unit in SYMBOLS} | ({""} if bare else set())
    words = [unit for unit, _ in counts.most_common() if unit not in SYMBOLS]
    if words:
        measured = len(found) > 31 or any(number.value(".") % 1 for number in found)
        if MEASURES.fullmatch(words[0]) or (len(words) == 1 and not units and (measured or any_unit)):
            units.add(words[0])
    return tuple(sorted(units)) if any(units) else ()


def _read_categories(texts: Texts, style: Style) -> CategoryCells:
    if texts.is_blank:
        return CategoryCells(
            texts, style, np.zeros(len(texts), bool), np.full(len(texts), -1, np.int32), Texts(b"")
        )
    strings = texts.strings()
    counts = Counter(strings)
    groups: dict[str, list[str]] = {}
    for text in counts:
        if name := style.label(text):
            groups.setdefault(spelling_key(name, style.spellings), []).append(text)

    def preference(text: str) -> tuple[int, bool, int, bool, str]:
        # The commonest spelling names the category. Ties go to the tidiest, whatever the order of the rows.
        return -counts[text], normalized("NFKC", text) != text, len(text), text.isupper(), text

    names, merged = [], set()
    codes = dict.fromkeys(counts, -1)
    for code, variants in enumerate(groups.values()):
        if len(variants) > 1:
            variants.sort(key=preference)
            merged.update(variants[1:])
        names.append(label(variants[0]))
        for text in variants:
            codes[text] = code
    return CategoryCells.tidied(
        texts,
        style,
        np.fromiter(map(merged.__contains__, strings), bool, len(strings)),
        np.fromiter(map(codes.__getitem__, strings), np.int32, len(strings)),
        names,
    )
