"""A tree as Python. Users' text appears only inside string literals written by `repr`."""

import inspect
import keyword
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from wakagi.export import readers
from wakagi.export.conditions import Condition, OneOf, branches
from wakagi.export.named_tree import NamedTree, Value
from wakagi.export.names import Names
from wakagi.export.spreadsheet import stray_words
from wakagi.session.problem import LABELLED
from wakagi.table.column import Column
from wakagi.table.formats.exported import guarded
from wakagi.table.kinds.cells import Kind
from wakagi.table.kinds.ticks import OTHERS
from wakagi.tree.fitted import Node

_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CLOCKS = ("date", "time")
# The function that reads each kind, after those that it calls.
_READERS: dict[Kind, tuple[Callable[..., Any], ...]] = {
    "number": (readers.number,),
    "category": (readers.category,),
    "ordered": (readers.category, readers.level),
    "time": (readers.category, readers.time),
    "date": (readers.category, readers.time, readers.date),
}


def module_name(title: str) -> str:
    """A file name that `import` takes, and that hides no module of Python's own."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", title).lower())[:60].strip("_")
    name = "".join(char for char in name if f"_{char}".isidentifier())
    taken = keyword.iskeyword(name) or name in sys.stdlib_module_names or name in ("numpy", "sklearn")
    return name if name.isidentifier() and not taken else f"tree_{name}".rstrip("_")


def _comment(lines: list[str]) -> str:
    return "".join(f"# {line}\n" for line in lines)


def _options(column: Column, names: Names) -> dict[str, Any]:
    """What a column's reader must be told, to read cells in the column's style."""
    style, options = column.cells.style, dict[str, Any]()
    if column.kind == "number":
        totals = [qualifier for qualifier in style.qualifiers if qualifier.startswith("/")]
        options["thousands"] = "." if style.decimal == "," else None
        options["units"] = sorted(filter(None, [*style.units, *totals]), key=len, reverse=True)
        options["blanks"] = sorted(style.blank_numbers)
    options["levels"] = [names.value(column.name, level) for level in column.cells.levels]
    options["day_first"] = column.kind == "date" and style.day_first
    return {name: option for name, option in options.items() if option}


def _hints(column: Column, names: Names) -> dict[str, Any]:
    """The options, and each text of the column or of the exported table that they would misread."""
    cells, hints, read = column.cells, _options(column, names), _READERS[column.kind][-1]

    def agrees(text: str, value: float | str | None) -> bool:
        # Normalising a long run of accents takes quadratic time, and no number or date is that long.
        if cells.kind not in LABELLED and len(text) > 100:
            return False
        try:
            # Most numbers are written plainly, and the reader is slow.
            is_plain = not hints and cells.kind == "number" and _PLAIN.fullmatch(text)
            found = float(text) if is_plain else read(text, **hints)
            return bool(found == (read(value) if cells.kind in _CLOCKS else value))
        except (ValueError, OverflowError):
            return False

    own: dict[str, float | str | None] = dict.fromkeys(cells.style.blank_values)
    own |= zip(map(str.strip, cells.texts.strings()), cells.values(np.arange(len(cells))), strict=True)
    spellings = {
        text: names.value(column.name, value) if isinstance(value, str) else value
        for text, value in own.items()
        if not agrees(text, value)
    }
    if cells.kind in LABELLED:
        spellings |= _unguarded([names.value(column.name, label) for label in cells.categories])
    else:
        spellings |= dict.fromkeys(stray_words(cells).values())
    return hints | {"spellings": spellings} if spellings else hints


def _unguarded(texts: list[str]) -> dict[str, str]:
    return {written: text for text, written in guarded(texts).items()}


def as_python(tree: NamedTree, columns: Sequence[Column], notes: list[str]) -> str:
    """`columns` are those of the table that is exported with it."""
    asked = tree.asked
    hints = {tree.name(column.name): found for column in asked if (found := _hints(column, tree.names))}
    kinds = {column.kind for column in asked}
    headings = [tree.name(column.name) for column in columns]
    body = [*_opening(headings, {tree.name(column.name) for column in asked})] if asked else []
    ticks = [*_ticks(asked)]
    body += [*ticks, *_body(tree, hints)]
    imports = "import re\n" * bool(ticks or kinds.difference(LABELLED)) + "import unicodedata\n" * bool(asked)
    imports += "from datetime import datetime, timedelta\n" * ("date" in kinds)
    parts = [_comment(notes) + imports, "def predict(row: dict):\n" + "\n".join(body) + "\n"]
    if hints:
        entries = "".join(f"    {name!r}: {found!r},\n" for name, found in hints.items())
        parts.append(f"WRITTEN = {{\n{entries}}}\n")
    helpers: list[Callable[..., Any]] = [
        *dict.fromkeys(reader for kind in _READERS if kind in kinds for reader in _READERS[kind]),
        *((readers.add_tick,) if ticks else ()),
        *((readers.by_heading,) if asked else ()),
    ]
    return "\n\n".join([*parts, *map(_without_types, helpers)])


def _without_types(function: Callable[..., Any]) -> str:
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    body = inspect.getsource(function).partition(":\n")[2]
    return f"def {function.__name__}{inspect.Signature(bare)}:\n{body}"


def _opening(headings: list[str], asked: set[str]) -> Iterator[str]:
    spellings = {written: name for written, name in _unguarded(headings).items() if name in asked}
    yield f"    row = by_heading(row, {len(headings)}{f', {spellings!r}' if spellings else ''})"
    # Of two columns with one heading, a dict holds the second's value under the first's name.
    for name in headings:
        if name.endswith(" (2)") and name.removesuffix(" (2)") in asked:
            yield f"    if {name!r} not in row:"
            yield f"        raise KeyError({name!r})"


def _ticks(columns: Sequence[Column]) -> Iterator[str]:
    """So that a row can come straight from the form, with its tick-all answers whole."""
    for column in columns:
        option = column.name.removeprefix(f"{column.question}: ")
        if column.question and column.kind == "category" and option not in (column.name, OTHERS):
            yield f"    add_tick(row, {column.name!r}, {column.question!r}, {option!r})"


def statements(
    tree: NamedTree, test: Callable[[Condition], str], reading: Callable[[str], str] | None = None
) -> Iterator[str]:
    """The body of a function. `reading` gives a statement to put before the tests of a column."""

    def below(node: Node, indent: str) -> Iterator[str]:
        if node.split is None:
            yield f"{indent}return {tree.prediction(node)!r}"
            return
        if reading:
            yield indent + reading(node.split.column)
        *others, (_, last) = branches(tree.bench, node)
        for condition, child in others:
            yield f"{indent}if {test(condition)}:"
            yield from below(child, indent + "    ")
        yield from below(last, indent)

    return below(tree.bench.tree.root, "    ")


def _body(tree: NamedTree, hints: dict[str, Any]) -> Iterator[str]:
    def reader(column: str) -> str:
        return _READERS[tree.cells(column).kind][-1].__name__

    def reading(column: str) -> str:
        name = tree.name(column)
        return f"value = {reader(column)}(row[{name!r}]{f', **WRITTEN[{name!r}]' if name in hints else ''})"

    def test(condition: Condition) -> str:
        column, cells = condition.column, tree.cells(condition.column)
        if isinstance(condition, OneOf):
            return f"value in {tree.shown(column, condition.values)!r}"
        limit = (
            f"{reader(column)}({cells.text_of(condition.limit)!r})" if cells.step else repr(condition.limit)
        )
        return f"{'value is None or' if condition.blank else 'value is not None and'} value < {limit}"

    return statements(tree, test, reading)


def feature(tree: NamedTree, name: str) -> tuple[str, list[Value]]:
    """A variable for scikit-learn. Levels, dates and times are counted in steps, and come with a key."""
    cells, rows = tree.cells(name), tree.bench.problem.labelled
    if not cells.step:
        return "", tree.shown(name, cells.values(rows))
    # From the first date, as seconds since 1970 do not fit a 32-bit float.
    start = float(np.nanmin(cells.numbers)) if cells.kind == "date" and cells.blanks < len(cells) else 0
    steps = (cells.numbers[rows] - start) / cells.step
    shown = tree.shown(name, cells.levels or [cells.text_of(start + step * cells.step) for step in range(2)])
    key = ", ".join(f"{step} = {text!r}" for step, text in enumerate(shown)) + ", ..." * (not cells.levels)
    return key, [None if np.isnan(step) else int(step) for step in steps]
