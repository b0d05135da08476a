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
from wakagi.export.names import Names
from wakagi.export.spreadsheet import stray_words
from wakagi.session.problem import LABELLED
from wakagi.session.workbench import Workbench
from wakagi.table.column import Column
from wakagi.table.formats.exported import guarded
from wakagi.table.kinds.cells import Kind
from wakagi.table.kinds.ticks import OTHERS
from wakagi.tree.arrays import Ints
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut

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
        text: _shown(names, column.name, value) for text, value in own.items() if not agrees(text, value)
    }
    if cells.kind in LABELLED:
        spellings |= _unguarded([names.value(column.name, label) for label in cells.categories])
    else:
        spellings |= dict.fromkeys(stray_words(cells).values())
    return hints | {"spellings": spellings} if spellings else hints


def _unguarded(texts: list[str]) -> dict[str, str]:
    return {written: text for text, written in guarded(texts).items()}


def _shown(names: Names, column: str, value: float | str | None) -> float | str | None:
    return names.value(column, value) if isinstance(value, str) else value


def _labels(bench: Workbench, names: Names) -> list[str]:
    return [names.value(str(bench.state.target), label) for label in bench.problem.classes or ()]


def as_python(bench: Workbench, columns: Sequence[Column], names: Names, notes: list[str]) -> str:
    """`columns` are those of the table that is exported with it."""
    asked = {node.split.column for node in bench.tree.nodes if node.split}
    needed = [column for column in columns if column.name in asked]
    hints = {names.column(column.name): found for column in needed if (found := _hints(column, names))}
    kinds = {column.kind for column in needed}
    headings = [names.column(column.name) for column in columns]
    body = [*_opening(headings, {names.column(name) for name in asked})] if asked else []
    ticks = [*_ticks(needed)]
    body += [*ticks, *_statements(bench, bench.tree.root, 1, names, _labels(bench, names), hints)]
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


def _statements(
    bench: Workbench, node: Node, depth: int, names: Names, labels: list[str], hints: dict[str, Any]
) -> Iterator[str]:
    indent, split = "    " * depth, node.split
    if split is None:
        prediction = labels[int(node.prediction)] if labels else node.prediction
        if not labels and bench.target.kind == "time":
            prediction = bench.target.cells.text_of(node.prediction)
        yield f"{indent}return {prediction!r}"
        return
    name, cells = names.column(split.column), bench.table.column(split.column).cells
    read = _READERS[cells.kind][-1].__name__
    yield f"{indent}value = {read}(row[{name!r}]{f', **WRITTEN[{name!r}]' if name in hints else ''})"

    def among(values: Sequence[str | None]) -> str:
        return f"value in {[_shown(names, split.column, value) for value in values]!r}"

    # Every branch returns, so the one that takes all else needs no test.
    if not isinstance(split, Cut):
        last = node.largest_branch
        tests = {at: among(group) for at, group in enumerate(split.groups) if at != last}
    elif cells.kind == "ordered":
        tests, last = {0: among([*cells.sides(split.threshold)[0], *[None] * (split.blank_branch == 0)])}, 1
    else:
        blank = "value is None or" if split.blank_branch == 0 else "value is not None and"
        limit = f"{read}({cells.text_of(split.threshold)!r})" if cells.step else repr(split.threshold)
        tests, last = {0: f"{blank} value < {limit}"}, 1
    for branch, test in tests.items():
        yield f"{indent}if {test}:"
        yield from _statements(bench, node.children[branch], depth + 1, names, labels, hints)
    yield from _statements(bench, node.children[last], depth, names, labels, hints)


def _feature(column: Column, rows: Ints, names: Names) -> str:
    """An entry of the script's columns. Levels, dates and times are counted in steps, as a comment shows."""
    cells, name = column.cells, names.column(column.name)
    if not cells.step:
        return f"    {name!r}: {[_shown(names, column.name, value) for value in cells.values(rows)]!r},\n"
    # From the first date, as seconds since 1970 do not fit a 32-bit float.
    start = float(np.nanmin(cells.numbers)) if cells.kind == "date" and cells.blanks < len(cells) else 0
    steps = [None if np.isnan(step) else int(step) for step in (cells.numbers[rows] - start) / cells.step]
    shown = cells.levels or [cells.text_of(start + step * cells.step) for step in range(2)]
    key = ", ".join(f"{step} = {names.value(column.name, text)!r}" for step, text in enumerate(shown))
    return f"    # {key}{'' if cells.levels else ', ...'}\n    {name!r}: {steps!r},\n"


def as_scikit_learn(bench: Workbench, names: Names, notes: list[str]) -> str:
    """A script that holds the table, and grows scikit-learn's tree under the nearest settings."""
    data, rules, state, table = bench.tree.data, bench.rules, bench.state, bench.table
    rows, classes = bench.problem.labelled, _labels(bench, names)
    columns = "".join(_feature(table.column(name), rows, names) for name in data.names)
    target = [classes[code] for code in data.target[rows].tolist()] if classes else data.target[rows].tolist()
    kind = "DecisionTreeClassifier" if classes else "DecisionTreeRegressor"
    criterion = {"gain_ratio": "entropy", "error": "gini", "variance": "squared_error"}.get(
        rules.criterion, rules.criterion
    )
    return f"""{_comment(notes)}
import numpy as np
from sklearn.tree import {kind}, export_text

COLUMNS = {{
{columns}}}
TARGET = np.array({target!r})
IS_TEST = np.array({bench.is_test[rows].astype(int).tolist()!r}, bool)

features = {{}}
for name, values in COLUMNS.items():
    if any(isinstance(value, str) for value in values):
        for label in dict.fromkeys(values):
            features[f"{{name}} = {{label}}"] = [value == label for value in values]
    else:
        features[name] = values
X = np.array(list(features.values()), float).T

tree = {kind}(
    criterion={criterion!r},
    max_depth={max(rules.max_depth, 1)},
    min_samples_split={rules.min_rows_split},
    min_samples_leaf={rules.min_rows_leaf},
    random_state={state.settings.seed},
).fit(X[~IS_TEST], TARGET[~IS_TEST])

print(export_text(tree, feature_names=list(features), max_depth=64, decimals=4))
print("train:", tree.score(X[~IS_TEST], TARGET[~IS_TEST]))
if IS_TEST.any():
    print("test:", tree.score(X[IS_TEST], TARGET[IS_TEST]))
"""
