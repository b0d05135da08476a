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
from wakagi.export.spreadsheet import guarded
from wakagi.session.workbench import Workbench
from wakagi.table.column import Column
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut

_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def module_name(title: str) -> str:
    """A file name that `import` takes, and that hides no module of Python's own."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", title).lower())[:60].strip("_")
    name = "".join(char for char in name if f"_{char}".isidentifier())
    taken = keyword.iskeyword(name) or name in sys.stdlib_module_names or name in ("numpy", "sklearn")
    return name if name.isidentifier() and not taken else f"tree_{name}".rstrip("_")


def _comment(lines: list[str]) -> str:
    return "".join(f"# {line}\n" for line in lines)


def _hints(column: Column, names: Names) -> dict[str, Any]:
    """What a column's reader must be told, to read its own cells and the exported table's as the app does."""
    cells, hints = column.cells, dict[str, Any]()
    if cells.kind == "number" and cells.style.decimal == ",":
        hints["thousands"] = "."
    if cells.kind == "number" and any(cells.style.units):
        hints["units"] = sorted(filter(None, cells.style.units), key=len, reverse=True)
    read = readers.number if cells.kind == "number" else readers.category

    def agrees(text: str, value: float | str | None) -> bool:
        # Normalising a long run of accents takes quadratic time, and no number is that long.
        if cells.kind == "number" and len(text) > 100:
            return False
        try:
            # Most numbers are written plainly, and the reader is slow.
            is_plain = not hints and cells.kind == "number" and _PLAIN.fullmatch(text)
            return bool((float(text) if is_plain else read(text, **hints)) == value)
        except ValueError:
            return False

    own = dict(zip(map(str.strip, cells.texts.strings()), cells.values(np.arange(len(cells))), strict=True))
    spellings = {
        text: _shown(names, column.name, value) for text, value in own.items() if not agrees(text, value)
    }
    if cells.kind == "category":
        spellings |= _unguarded([names.value(column.name, label) for label in cells.categories])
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
    body += _statements(bench.tree.root, 1, names, _labels(bench, names), hints)
    imports = "import re\n" * ("number" in kinds) + "import unicodedata\n" * bool(asked)
    parts = [_comment(notes) + imports, "def predict(row: dict):\n" + "\n".join(body) + "\n"]
    if hints:
        entries = "".join(f"    {name!r}: {found!r},\n" for name, found in hints.items())
        parts.append(f"WRITTEN = {{\n{entries}}}\n")
    helpers: list[Callable[..., Any]] = [
        *(reader for reader in (readers.number, readers.category) if reader.__name__ in kinds),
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


def _statements(
    node: Node, depth: int, names: Names, labels: list[str], hints: dict[str, Any]
) -> Iterator[str]:
    indent, split = "    " * depth, node.split
    if split is None:
        yield f"{indent}return {labels[int(node.prediction)] if labels else node.prediction!r}"
        return
    name = names.column(split.column)
    cell = f"row[{name!r}]" + (f", **WRITTEN[{name!r}]" if name in hints else "")
    # Every branch returns, so the one that takes all else needs no test.
    if isinstance(split, Cut):
        yield f"{indent}value = number({cell})"
        blank = "value is None or" if split.blank_branch == 0 else "value is not None and"
        tests, last = {0: f"{blank} value < {split.threshold!r}"}, 1
    else:
        yield f"{indent}value = category({cell})"
        last = node.largest_branch
        tests = {
            at: f"value in {[_shown(names, split.column, value) for value in group]!r}"
            for at, group in enumerate(split.groups)
            if at != last
        }
    for branch, test in tests.items():
        yield f"{indent}if {test}:"
        yield from _statements(node.children[branch], depth + 1, names, labels, hints)
    yield from _statements(node.children[last], depth, names, labels, hints)


def as_scikit_learn(bench: Workbench, names: Names, notes: list[str]) -> str:
    """A script that holds the table, and grows scikit-learn's tree under the nearest settings."""
    data, rules, state, table = bench.tree.data, bench.rules, bench.state, bench.table
    rows, classes = bench.problem.labelled, _labels(bench, names)
    columns = "".join(
        f"    {names.column(name)!r}: "
        f"{[_shown(names, name, value) for value in table.column(name).cells.values(rows)]!r},\n"
        for name in data.names
    )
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
