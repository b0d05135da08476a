"""A tree as Python. Users' text appears only inside string literals written by `repr`."""

import inspect
import keyword
import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np

from wakagi.export import readers
from wakagi.session.workbench import Workbench
from wakagi.table.cells import Cells
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut


def module_name(title: str) -> str:
    """A file name that `import` takes, and that hides no module of Python's own."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", title).lower())[:60].strip("_")
    name = "".join(char for char in name if f"_{char}".isidentifier())
    taken = keyword.iskeyword(name) or name in sys.stdlib_module_names or name in ("numpy", "sklearn")
    return name if name.isidentifier() and not taken else f"tree_{name}".rstrip("_")


def _comment(lines: list[str]) -> str:
    return "".join(f"# {line}\n" for line in lines)


def _hints(cells: Cells) -> dict[str, Any]:
    """What a column's reader must be told, so that it reads each of these cells as the app did."""
    hints: dict[str, Any] = {}
    if cells.kind == "number" and cells.style.decimal == ",":
        hints["thousands"] = "."
    if cells.kind == "number" and any(cells.style.units):
        hints["units"] = sorted(filter(None, cells.style.units), key=len, reverse=True)
    read = readers.number if cells.kind == "number" else readers.category

    def agrees(text: str, value: float | str | None) -> bool:
        try:
            return bool(read(text, **hints) == value)
        except ValueError:
            return False

    own = dict(zip(map(str.strip, cells.texts.strings()), cells.values(np.arange(len(cells))), strict=True))
    spellings = {text: value for text, value in own.items() if not agrees(text, value)}
    return hints | {"spellings": spellings} if spellings else hints


def as_python(bench: Workbench, notes: list[str]) -> str:
    asked = {node.split.column for node in bench.tree.nodes if node.split}
    columns = [column for column in bench.table.columns if column.name in asked]
    hints = {column.name: found for column in columns if (found := _hints(column.cells))}
    kinds = {column.kind for column in columns}
    body = "\n".join(_statements(bench, bench.tree.root, 1, hints))
    imports = "import re\nimport unicodedata\n" if "number" in kinds else ""
    parts = [_comment(notes) + imports, f"def predict(row: dict):\n{body}\n"]
    if hints:
        entries = "".join(f"    {name!r}: {found!r},\n" for name, found in hints.items())
        parts.append(f"WRITTEN = {{\n{entries}}}\n")
    parts += [
        _without_types(inspect.getsource(reader))
        for reader in (readers.number, readers.category)
        if reader.__name__ in kinds
    ]
    return "\n\n".join(parts)


def _without_types(source: str) -> str:
    signature, _, body = source.partition("\n")
    return re.sub(r"(: | -> )(Any|str)", "", signature).replace(" = ", "=") + "\n" + body


def _statements(bench: Workbench, node: Node, depth: int, hints: dict[str, Any]) -> Iterator[str]:
    indent, split, classes = "    " * depth, node.split, bench.problem.classes
    if split is None:
        prediction = classes[int(node.prediction)] if classes else node.prediction
        yield f"{indent}return {prediction!r}"
        return
    cell = f"row.get({split.column!r})" + (f", **WRITTEN[{split.column!r}]" if split.column in hints else "")
    # Every branch returns, so the one that takes all else needs no test.
    if isinstance(split, Cut):
        yield f"{indent}value = number({cell})"
        blank = "value is None or" if split.blank_branch == 0 else "value is not None and"
        tests, last = {0: f"{blank} value < {split.threshold!r}"}, 1
    else:
        yield f"{indent}value = category({cell})"
        last = node.largest_branch
        tests = {at: f"value in {list(group)!r}" for at, group in enumerate(split.groups) if at != last}
    for branch, test in tests.items():
        yield f"{indent}if {test}:"
        yield from _statements(bench, node.children[branch], depth + 1, hints)
    yield from _statements(bench, node.children[last], depth, hints)


def as_scikit_learn(bench: Workbench, notes: list[str]) -> str:
    """A script that holds the table, and grows scikit-learn's tree under the nearest settings."""
    data, rules, state, table = bench.tree.data, bench.rules, bench.state, bench.table
    rows, classes = bench.problem.labelled, bench.problem.classes
    columns = "".join(f"    {name!r}: {table.column(name).cells.values(rows)!r},\n" for name in data.names)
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
