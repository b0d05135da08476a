"""A Jupyter notebook from a script in which `# %% id` starts each cell, and the student's tree in pandas."""

import json
import re
from typing import Any

from wakagi.export.conditions import Condition, OneOf
from wakagi.export.named_tree import NamedTree
from wakagi.export.python import statements

_CELL_START = re.compile(r"^# %% ([\w-]+)(?: \[(markdown|folded)\])?\n", re.MULTILINE)
# The notebook's functions that turn these kinds into numbers.
_READERS = {"date": "days", "time": "minutes"}


def as_notebook(script: str) -> str:
    _, *parts = _CELL_START.split(script)
    notebook = {
        "cells": [_cell(*parts[at : at + 3]) for at in range(0, len(parts), 3)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _cell(name: str, kind: str | None, source: str) -> dict[str, Any]:
    cell = {"id": name, "metadata": {}, "source": source.strip().splitlines(keepends=True)}
    if kind == "markdown":
        return cell | {"cell_type": "markdown"}
    # JupyterLab reads the first of these, and Colab the second.
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"} if kind == "folded" else {}
    return cell | {"cell_type": "code", "metadata": folded, "execution_count": None, "outputs": []}


def code_span(name: str) -> str:
    """A name as Markdown in which nothing is markup, HTML or mathematics."""
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    space = " " * ("`" in name)
    return fence + space + " ".join(name.split()) + space + fence


def predict_body(tree: NamedTree) -> str:
    """For a row in which every blank is NaN, which is below nothing and among nothing."""

    def test(condition: Condition) -> str:
        value, cells = f"row[{tree.name(condition.column)!r}]", tree.cells(condition.column)
        if isinstance(condition, OneOf):
            labels = [label for label in tree.shown(condition.column, condition.values) if label is not None]
            tests, blank = [f"{value} in {labels!r}"] * bool(labels), None in condition.values
        elif read := _READERS.get(cells.kind):
            tests, blank = [f"{read}({value}) < {read}({cells.text_of(condition.limit)!r})"], condition.blank
        else:
            tests, blank = [f"{value} < {condition.limit!r}"], condition.blank
        return " or ".join(tests + [f"pd.isna({value})"] * blank)

    return "\n".join(statements(tree, test))
