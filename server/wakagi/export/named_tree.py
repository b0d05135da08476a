"""A tree and its table as a program gets them: under the reader's names, and without private columns."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wakagi.export.conditions import OneOf
from wakagi.export.names import Names
from wakagi.session.workbench import Workbench
from wakagi.table.column import Column
from wakagi.table.kinds.cells import Cells
from wakagi.tree.fitted import Node

Value = str | float | None


class NamedTree:
    def __init__(self, bench: Workbench, names: Names) -> None:
        self.bench = bench
        self.names = names
        self.name = names.column
        self.target = str(bench.state.target)
        # Even the owner's code leaves them out, as code gets passed on.
        self.columns = [column for column in bench.table.columns if not column.is_private]

    @cached_property
    def asked(self) -> list[Column]:
        """The columns that the tree splits on."""
        names = self.bench.tree.split_columns
        return [column for column in self.columns if column.name in names]

    @cached_property
    def classes(self) -> list[str]:
        return [self.names.value(self.target, label) for label in self.bench.problem.classes or ()]

    def cells(self, column: str) -> Cells:
        return self.bench.table.column(column).cells

    def shown(self, column: str, values: Sequence[Value]) -> list[Value]:
        return [self.names.value(column, value) if isinstance(value, str) else value for value in values]

    def matching(self, condition: OneOf) -> list[Value]:
        """Its values, and the other spellings of them in the table, as a program may be run on the file."""
        cells = self.cells(condition.column)
        rows = np.flatnonzero(cells.altered)
        meanings = dict(zip(cells.texts.at(rows), cells.values(rows), strict=True))
        others = [text for text, value in meanings.items() if value in condition.values]
        return list(dict.fromkeys([*self.shown(condition.column, condition.values), *others]))

    def values(self, column: Column) -> list[Value]:
        """Every row's value, with dates in ISO 8601 and times as H:MM or H:MM:SS."""
        return self.shown(column.name, column.cells.values(np.arange(len(column.cells))))

    def values_to_model(self, column: Column) -> list[Value]:
        """As `values`, except that numbers which stand for classes are written as the classes are."""
        if column.name != self.target or not self.classes:
            return self.values(column)
        return [None if code < 0 else self.classes[code] for code in self.bench.tree.data.target.tolist()]

    def prediction(self, leaf: Node) -> str | float:
        if self.classes:
            return self.classes[int(leaf.prediction)]
        cells = self.bench.target.cells
        return cells.text_of(leaf.prediction) if cells.kind == "time" else leaf.prediction

    def shortest_date(self, column: str, seconds: float) -> str:
        """With a space for its T and no zero clock parts. As text, it sorts rightly among longer dates."""
        text = self.cells(column).text_of(seconds).replace("T", " ")
        return (text[:16] if text[16:] == ":00" else text).removesuffix(" 00:00")
