"""Telling which of the five kinds a column's texts are."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from wakagi.table.kinds import vocabulary
from wakagi.table.kinds.cells import Cells, Kind
from wakagi.table.kinds.conversion import read_as, read_either
from wakagi.table.kinds.dates import looks_like_date_or_time
from wakagi.table.kinds.numbers import MEASURES, SYMBOLS, means_absent, means_blank, take_apart
from wakagi.table.kinds.order import MOST_LEVELS, natural_order
from wakagi.table.kinds.style import Style, split_qualifier
from wakagi.table.texts import Texts

_CLOCK_KINDS: tuple[Kind, ...] = ("date", "time")
_STRAY_SHARE = 0.1  # of a column of dates or times


def recognise(texts: Texts, style: Style) -> tuple[Cells, bool]:
    """The cells in the kind that they seem to be, and whether they are categories yet mostly numbers."""
    if cells := _dates_or_times(texts, style):
        return cells, False
    cells, mostly_numbers = read_either(texts, style)
    if cells.kind == "number" and not cells.altered.any():
        return cells, False
    labels = cells if cells.kind == "category" else None
    if (labels is None or _has_digits(labels)) and (worded := worded_numbers(texts, style)):
        return read_as("number", texts, worded), False
    if labels is None and len(np.unique(cells.numbers)) <= MOST_LEVELS and not _only_absences(cells):
        labels = read_as("category", texts, style)
    if labels and (ordered := in_natural_order(labels)):
        return read_as("ordered", texts, ordered), False
    return cells, mostly_numbers


def _has_digits(labels: Cells) -> bool:
    return any(char.isdigit() for name in islice(labels.names, 3) for char in name)


def _is_absence(text: str) -> bool:
    return means_blank(text) or means_absent(text)


def _only_absences(cells: Cells) -> bool:
    return all(map(_is_absence, set(cells.texts.at(np.flatnonzero(cells.altered)))))


def _dates_or_times(texts: Texts, style: Style) -> Cells | None:
    if texts.is_blank:
        return None
    first = list(islice((text for text in islice(filter(None, texts), 200) if not _is_absence(text)), 9))
    if 2 * sum(map(looks_like_date_or_time, first)) <= len(first):
        return None
    for kind in _CLOCK_KINDS:
        cells = read_as(kind, texts, style)
        read = len(cells) - cells.blanks
        strays = Counter(texts.at(np.flatnonzero(cells.altered)) if read else ())
        words = sum(count for text, count in strays.items() if not means_absent(text))
        # A bound among times, such as "after 8:00", makes them bands.
        if read and words <= _STRAY_SHARE * (read + words) and not (words and _are_bands(texts, style)):
            return cells
    return None


def _are_bands(texts: Texts, style: Style) -> bool:
    return natural_order({style.label(text) for text in set(texts)} - {""}) is not None


def worded_numbers(texts: Texts, style: Style) -> Style | None:
    """The style that reads scores, top codes and plural units, if every text is then a number."""
    units, found = set[str](), dict[str, list[float]]()
    for text in dict.fromkeys(texts):
        if style.is_declared_blank(text) or _is_absence(text):
            continue
        number, qualifier = split_qualifier(text)
        if not (written := take_apart(number)):
            return None
        units.add(written.unit)
        found.setdefault(qualifier, []).append(written.value(style.decimal))
    words = units - SYMBOLS
    stems = set(map(vocabulary.stem, words))
    is_unit = len(words) > 1 or stems <= vocabulary.UNITS or all(map(MEASURES.fullmatch, words))
    qualifiers = tuple(sorted(filter(None, found)))
    if len(stems) > 1 or not is_unit or not (words or qualifiers) or not _qualifiers_fit(found):
        return None
    return replace(style, units=tuple(sorted(units)) if any(units) else (), qualifiers=qualifiers)


def _qualifiers_fit(found: dict[str, list[float]]) -> bool:
    """Whether all scores are out of one total, and each bound lies at its end of the plain numbers."""
    plain = found.get("", [])
    for qualifier, numbers in found.items():
        if qualifier.startswith("/"):
            fits = len(found) == 1 + bool(plain) and max(numbers) <= float(qualifier[1:].replace(",", "."))
        elif qualifier in vocabulary.AT_LEAST:
            fits = len(plain) > 1 and min(numbers) >= max(plain)
        else:
            fits = not qualifier or (len(plain) > 1 and max(numbers) <= min(plain))
        if not fits:
            return False
    return True


def in_natural_order(labels: Cells) -> Style | None:
    """The style that reads these categories as levels, with "Don't know" and the like as blanks."""
    if len(labels.names) > MOST_LEVELS:
        return None
    if levels := natural_order(labels.categories):
        return replace(labels.style, levels=tuple(levels))
    unanswered = [name for name in labels.categories if vocabulary.plain(name) in vocabulary.NO_ANSWER]
    if unanswered and (levels := natural_order(set(labels.categories).difference(unanswered))):
        return replace(
            labels.style, levels=tuple(levels), blank_values=(*labels.style.blank_values, *unanswered)
        )
    return None
