"""A tree as Python. Users' text appears only inside string literals written by `repr`."""

from collections.abc import Iterator

from wakagi.session.workbench import Workbench
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut

_READERS = """
def number(row, name):
    value = row.get(name)
    if value is None or str(value).strip() in ("", "?", "NA", "N/A"):
        return None
    value = float(value)
    return None if value != value else value


def category(row, name):
    value = row.get(name)
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip()
    return None if text in ("", "?") else text
"""


def _comment(lines: list[str]) -> str:
    return "".join(f"# {line}\n" for line in lines)


def as_python(bench: Workbench, notes: list[str]) -> str:
    body = "\n".join(_statements(bench, bench.tree.root, 1))
    return f"{_comment(notes)}\n\ndef predict(row: dict):\n{body}\n\n{_READERS}"


def _statements(bench: Workbench, node: Node, depth: int) -> Iterator[str]:
    indent, split, classes = "    " * depth, node.split, bench.problem.classes
    if split is None:
        prediction = classes[int(node.prediction)] if classes else node.prediction
        yield f"{indent}return {prediction!r}"
        return
    # Every branch returns, so the one that takes all else needs no test.
    if isinstance(split, Cut):
        yield f"{indent}value = number(row, {split.column!r})"
        blank = "value is None or" if split.blank_branch == 0 else "value is not None and"
        tests, last = {0: f"{blank} value < {split.threshold!r}"}, 1
    else:
        yield f"{indent}value = category(row, {split.column!r})"
        sizes = [child.rows for child in node.children]
        last = sizes.index(max(sizes))
        tests = {at: f"value in {list(group)!r}" for at, group in enumerate(split.groups) if at != last}
    for branch, test in tests.items():
        yield f"{indent}if {test}:"
        yield from _statements(bench, node.children[branch], depth + 1)
    yield from _statements(bench, node.children[last], depth)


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
