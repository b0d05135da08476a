"""What an export calls the columns and their categories."""

from collections.abc import Sequence
from typing import Protocol

from wakagi.session.problem import LABELLED
from wakagi.table.column import Column


class Names(Protocol):
    def column(self, name: str) -> str: ...

    def value(self, column: str, text: str) -> str: ...


def are_distinct(names: Names, columns: Sequence[Column]) -> bool:
    """An edited sample can have a heading or a category that is spelt as another is shown."""
    groups = [[names.column(column.name) for column in columns]]
    groups += [
        [names.value(column.name, label) for label in column.cells.categories]
        for column in columns
        if column.kind in LABELLED
    ]
    return all(len(set(group)) == len(group) for group in groups)
