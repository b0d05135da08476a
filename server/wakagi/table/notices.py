"""Notices about columns. They are derived from the columns as they are, so they cannot go stale."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

import numpy as np

from wakagi.messages import Message
from wakagi.table.column import Column, Reason
from wakagi.table.edits.types import SetColumn
from wakagi.table.kinds.cells import shorten
from wakagi.table.kinds.numbers import SYMBOLS, survey_marks, take_apart
from wakagi.table.kinds.personal import may_name_rows
from wakagi.table.kinds.spellings import doubtful_spellings, label
from wakagi.table.kinds.stepped import DateCells
from wakagi.table.options import ReadOptions

_LISTED = 5
_SEPARATELY = 3  # up to this many columns get a notice and a button each


class Action(NamedTuple):
    label: Message
    change: SetColumn | ReadOptions


@dataclass(frozen=True)
class Notice:
    message: Message
    columns: tuple[str, ...] = ()  # empty for a notice about the file
    action: Action | None = None
    other_action: Action | None = None

    @property
    def actions(self) -> list[Action]:
        return [action for action in (self.action, self.other_action) if action]


def listed(items: Iterable[str], length: int = 40) -> list[str]:
    """The first few distinct items, each short enough for a sentence."""
    distinct: dict[str, None] = {}
    for item in items:
        if len(distinct) == _LISTED and item not in distinct:
            return [*listed(distinct, length), "…"]
        distinct[item] = None
    return [shorten(item, length) for item in distinct]


def column_notices(columns: Sequence[Column]) -> Iterator[Notice]:
    spoken = [column for column in columns if column.use and not column.quiet]
    numbers, categories, ordered, dates, times = (
        [column for column in spoken if column.kind == kind]
        for kind in ("number", "category", "ordered", "date", "time")
    )

    for mark in ".,":
        if group := [c for c in numbers if c.cells.style.decimal == mark and _open_number(c)]:
            yield _decimal(group)
    yield from _each(_strays, [c for c in numbers if c.cells.altered.any()])
    if group := [c for c in numbers if _has_units(c)]:
        yield _units(group)
    yield from _each(_qualified, [c for c in numbers if c.cells.style.qualifiers])
    yield from _day_order(dates)
    yield from _each(_stray_dates, [c for c in dates + times if c.cells.altered.any()])
    yield from _each(_declared_blank, [c for c in spoken if c.cells.style.blank_values])
    yield from _each(_mostly_numbers, [c for c in categories if c.mostly_numbers])
    yield from _each(_merged, [c for c in categories + ordered if c.cells.altered.any()])
    yield from _each(_kept_apart, [c for c in categories if _doubtful(c)])
    # Even a copy says why it has made a column private.
    for reason in get_args(Reason):
        group = [column for column in columns if column.set_aside == reason]
        named = any(column.role == "row_name" for column in columns)
        names = [] if named else [column for column in group if _could_name_rows(column)][:1]
        yield from map(_name_set_aside, names)
        yield from _each(_set_aside, [column for column in group if column not in names])


def _each(notice: Callable[[list[Column]], Notice], columns: list[Column]) -> list[Notice]:
    return [notice(columns)] if len(columns) > _SEPARATELY else [notice([column]) for column in columns]


def _names(group: list[Column]) -> list[str]:
    return listed(column.name for column in group)


def _about(group: list[Column], message: Message, button: Message | None, **choice: Any) -> Notice:
    names = tuple(column.name for column in group)
    action = Action(button, SetColumn(column=names[0], also=names[1:], **choice)) if button else None
    return Notice(message, names, action)


def _altered_rows(column: Column) -> list[int]:
    return [int(row) for row in np.flatnonzero(column.cells.altered)[:500]]


def _open_number(column: Column) -> str:
    return survey_marks(column.cells.texts, until_open=True).open if column.open_decimal else ""


def _decimal(group: list[Column]) -> Notice:
    text, mark = _open_number(group[0]), group[0].cells.style.decimal
    written = take_apart(text)
    assert written
    message = Message(
        "In %(columns)s, “%(text)s” was read as %(value)s. The other decimal mark gives %(other)s.",
        columns=_names(group),
        text=shorten(text),
        value=written.value(mark),
        other=written.value("," if mark == "." else "."),
    )
    if mark == ".":
        return _about(group, message, Message("Read with a decimal comma"), decimal=",")
    return _about(group, message, Message("Read with a decimal point"), decimal=".")


def _strays(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, text that is not a number is read as blank: %(words)s (cells: %(count)s).",
        columns=_names(group),
        words=_stray_words(group),
        count=sum(int(column.cells.altered.sum()) for column in group),
    )
    return _about(group, message, Message("Treat as categories"), kind="category")


def _stray_words(group: list[Column]) -> list[str]:
    return listed(c.cells.text(row).strip() for c in group[: 4 * _LISTED] for row in _altered_rows(c))


def _stray_dates(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, text that is not a date or a time is read as blank: %(words)s.",
        columns=_names(group),
        words=_stray_words(group),
    )
    return _about(group, message, Message("Treat as categories"), kind="category")


def _day_order(columns: list[Column]) -> Iterator[Notice]:
    for column in columns:
        cells = column.cells
        if (
            isinstance(cells, DateCells)
            and not column.day_order_chosen
            and (row := cells.open_row) is not None
        ):
            message = Message(
                "In %(columns)s, “%(text)s” was read as %(date)s (year, month, day). "
                "Are the day and the month the right way round?",
                columns=_names([column]),
                text=shorten(cells.text(row)),
                date=cells.text_of(cells.numbers[row])[:10],
            )
            swap = _about(
                [column], message, Message("Swap day and month"), day_first=not cells.style.day_first
            )
            keep = SetColumn(column=column.name, day_first=bool(cells.style.day_first))
            yield replace(swap, other_action=Action(Message("They are right"), keep))


def _qualified(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, scores and open-ended answers are read as plain numbers, without %(words)s.",
        columns=_names(group),
        words=listed(f"“{word}”" for column in group for word in column.cells.style.qualifiers),
    )
    return _about(group, message, Message("Treat as categories"), kind="category")


def _declared_blank(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, these are read as blank: %(words)s.",
        columns=_names(group),
        words=listed(text for column in group for text in column.cells.style.blank_values),
    )
    return _about(group, message, Message("Keep them as values"), blank_values=())


def _has_units(column: Column) -> bool:
    """Whether the numbers carry a word or mixed signs. One sign on every number needs no notice."""
    units = column.cells.style.units
    return len(units) > 1 or not SYMBOLS.issuperset(units)


def _units(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, numbers are read without their unit (%(units)s), and are not converted.",
        columns=_names(group),
        units=listed(unit for column in group for unit in column.cells.style.units if unit),
    )
    return _about(group, message, Message("Treat as categories"), kind="category")


def _mostly_numbers(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, numbers and text are mixed, so all are read as categories.", columns=_names(group)
    )
    return _about(group, message, Message("Treat as numbers"), kind="number")


def _merged(group: list[Column]) -> Notice:
    pairs = [
        (label(column.cells.text(row)), column.cells.names[column.cells.codes[row]])
        for column in group[:_LISTED]
        for row in _altered_rows(column)
    ]
    changes = [f"{shorten(text, 18)} → {shorten(name, 18)}" for text, name in pairs if text != name]
    if not changes:
        message = Message(
            "In %(columns)s, spellings that differ only in stray spaces were merged.", columns=_names(group)
        )
        return _about(group, message, None)
    message = Message(
        "In %(columns)s, spellings were merged: %(changes)s.", columns=_names(group), changes=listed(changes)
    )
    return _about(group, message, Message("Keep them apart"), spellings="apart")


def _doubtful(column: Column) -> list[str]:
    cells = column.cells
    asked = cells.style.spellings == "usual" and len(cells.names) <= 1000 and len(cells.names.blob) <= 10_000
    return doubtful_spellings(cells.categories) if asked else []


def _kept_apart(group: list[Column]) -> Notice:
    message = Message(
        "In %(columns)s, spellings that differ only in capitals were kept apart: %(spellings)s.",
        columns=_names(group),
        spellings=listed(name for column in group for name in _doubtful(column)),
    )
    return _about(group, message, Message("Merge them"), spellings="merge")


def _set_aside(group: list[Column]) -> Notice:
    return _about(group, _why_set_aside(group[0].set_aside, _names(group)), Message("Use anyway"), use=True)


def _could_name_rows(column: Column) -> bool:
    if column.kind != "category":
        return False
    return column.set_aside == "identifier" or (column.set_aside == "personal" and may_name_rows(column.name))


def _name_set_aside(column: Column) -> Notice:
    naming = Action(Message("Use as row name"), SetColumn(column=column.name, role="row_name"))
    notice = _set_aside([column])
    return replace(notice, action=naming, other_action=notice.action)


def _why_set_aside(reason: Reason | None, names: list[str]) -> Message:
    match reason:
        case "personal":
            return Message(
                "Not in use: %(columns)s. A column that could identify someone is private at first.",
                columns=names,
            )
        case "hidden":
            return Message(
                "Not in use: %(columns)s. A column that is hidden in the workbook is private at first.",
                columns=names,
            )
        case "comments":
            return Message(
                "Not in use: %(columns)s. A column of comments in people’s own words is private at first.",
                columns=names,
            )
        case "long_text":
            return Message(
                "Not in use: %(columns)s. A column of very long text is private at first.", columns=names
            )
        case "remarks":
            return Message(
                "Not in use: %(columns)s. A column with no name and few filled cells usually holds remarks.",
                columns=names,
            )
    return Message(
        "Not in use: %(columns)s. Names and codes only tell rows apart, so they do not help to "
        "predict new rows.",
        columns=names,
    )
