"""The exports that run: Python, the notebook, R, SQL and the workbook, in the reader's language."""

from typing import Any

import numpy as np

from wakagi.errors import TooLarge, UserError
from wakagi.export import r
from wakagi.export.formula import Formula
from wakagi.export.named_tree import NamedTree
from wakagi.export.notebook import as_notebook, code_span, predict_body
from wakagi.export.python import as_python, feature
from wakagi.export.sql import Sql
from wakagi.export.workbook import as_workbook
from wakagi.export.wrapping import wrapped
from wakagi.messages import Message
from wakagi.web.components.subject import Subject
from wakagi.web.core.rendering import markup
from wakagi.web.export.picture import tree_svg

# Of a table that is written into a program or a workbook. More would be slow to make, and to open.
MOST_CELLS, MOST_BYTES = 500_000, 30 << 20
_PICTURED_LEAVES = 16
_NEAREST_CRITERIA = {"gain_ratio": "entropy", "error": "gini", "variance": "squared_error"}
_LARGEST_FLOAT32 = 1e30  # with room to add up a column


def _named(subject: Subject) -> NamedTree:
    return NamedTree(subject.bench, subject.labels.sample)


def _written(template: str, **arguments: Any) -> str:
    """The templates turn off HTML's escaping, and are given users' text as literals of their language."""
    return str(markup(f"export/{template}.jinja", **arguments)).strip() + "\n"


def check_size(subject: Subject) -> None:
    columns = _named(subject).columns
    size = sum(len(column.cells.texts.blob) for column in columns)
    if subject.table.rows * len(columns) > MOST_CELLS or size > MOST_BYTES:
        raise TooLarge(
            Message(
                "This file can hold a table of up to %(cells)s cells and %(size)s MB. "
                "For a larger one, take the table with predictions, and the Python or the SQL.",
                cells=MOST_CELLS,
                size=MOST_BYTES >> 20,
            )
        )


def check_lab(subject: Subject) -> None:
    bench = subject.bench
    bench.require_growable()
    if not bench.tree.root.impurity:
        raise UserError(Message("Every training row has the same target, so a model has nothing to learn."))
    check_size(subject)


def check_workbook(subject: Subject) -> None:
    check_size(subject)
    if Formula(_named(subject)).length * subject.table.rows > MOST_BYTES:
        raise TooLarge(
            Message(
                "With this tree’s formula in every row, the workbook would be too large. "
                "Prune the tree, or export it as SQL or Python."
            )
        )


def python(subject: Subject) -> str:
    phrase = subject.labels.phrase
    notes = [
        phrase("A tree from Wakagi. Give predict() a dict of column names and values; None is a blank."),
        phrase("If a column that the tree needs is not in the dict, that is a KeyError."),
    ]
    return as_python(_named(subject), subject.columns, notes)


def _lab(subject: Subject) -> dict[str, Any]:
    """What every script that grows trees of its own is told."""
    tree = _named(subject)
    bench = tree.bench
    bench.require_growable()
    return {
        "tree": tree,
        "bench": bench,
        "rules": bench.rules,
        "seed": bench.state.settings.seed,
        "criterion": _NEAREST_CRITERIA.get(bench.rules.criterion, bench.rules.criterion),
        "costs": dict(zip(tree.classes, bench.costs, strict=True)) if bench.costs else {},
        "variables": [bench.table.column(name) for name in bench.tree.data.names],
        "kinds": {column.kind for column in tree.columns if column.use},
        "test_rows": bench.test_rows.tolist(),
        "repr": repr,
    }


def scikit_learn(subject: Subject) -> str:
    lab = _lab(subject)
    tree, bench = lab["tree"], lab["bench"]
    rows, data = bench.problem.labelled, bench.tree.data
    target = data.target[rows].tolist()
    return _written(
        "sklearn.py",
        features={tree.name(name): feature(tree, name) for name in data.names},
        target=[tree.classes[code] for code in target] if tree.classes else target,
        is_test=bench.is_test[rows].astype(int).tolist(),
        **lab,
    )


def notebook(subject: Subject) -> str:
    lab = _lab(subject)
    tree, fitted = lab["tree"], lab["bench"].tree
    script = _written(
        "notebook.py",
        body=predict_body(tree),
        picture=tree_svg(subject, with_font=False) if fitted.root.leaves <= _PICTURED_LEAVES else None,
        largest=_LARGEST_FLOAT32 if (np.abs(fitted.data.values) > _LARGEST_FLOAT32).any() else None,
        listed=lambda values, indent=8: f"[{wrapped(map(repr, values), indent)}]",
        code_span=code_span,
        **lab,
    )
    return as_notebook(script)


def r_script(subject: Subject) -> str:
    lab = _lab(subject)
    tree = lab["tree"]
    asked = [tree.name(column.name) for column in tree.asked]
    return _written("lab.R", cases=r.cases(tree), asked=asked, literal=r.literal, vector=r.vector, **lab)


def sql(subject: Subject, *, with_table: bool = False) -> str:
    parts = Sql(_named(subject), subject.labels.phrase("is test row"))
    return _written("tree.sql", sql=parts, with_table=with_table)


def sql_with_table(subject: Subject) -> str:
    return sql(subject, with_table=True)


def workbook(subject: Subject) -> bytes:
    phrase = subject.labels.phrase
    return as_workbook(_named(subject), phrase("is test row"), phrase("prediction"))


def formula_text(subject: Subject) -> str:
    """For the first row under the headings."""
    return Formula(_named(subject)).for_row(2)
