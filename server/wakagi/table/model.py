"""A table. It never changes: an edit makes a new one that shares the untouched columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.column import Column, Role
from wakagi.table.kinds.cells import shorten
from wakagi.table.notices import Action, Notice, column_notices
from wakagi.table.options import Reading
from wakagi.table.texts import Rows

__all__ = ["Action", "Column", "Notice", "Reading", "Table"]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    row_ids: NDArray[np.int64]  # a row keeps its id through edits
    next_row_id: int  # so that the id of a deleted row is never used again
    reading: Reading | None = None
    file_notices: tuple[Notice, ...] = ()
    names_as_read: tuple[str, ...] | None = None  # None until it is edited
    # The roles that the owner gave in earlier readings of the file, such as of another sheet.
    roles_by_name: dict[str, Role] = field(default_factory=dict)

    @classmethod
    def of(
        cls, columns: Sequence[Column], reading: Reading | None = None, file_notices: Sequence[Notice] = ()
    ) -> "Table":
        """A new table, with its rows numbered from 0."""
        rows = len(columns[0].cells) if columns else 0
        return cls(tuple(columns), np.arange(rows, dtype=np.int64), rows, reading, tuple(file_notices))

    @property
    def rows(self) -> int:
        return len(self.row_ids)

    @property
    def is_edited(self) -> bool:
        return self.names_as_read is not None

    @property
    def nbytes(self) -> int:
        return self.row_ids.nbytes + sum(column.cells.nbytes for column in self.columns)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.file_notices, *column_notices(self.columns))

    @property
    def row_name(self) -> Column | None:
        """The column whose cells name the rows."""
        return next((column for column in self.columns if column.role == "row_name"), None)

    def position(self, name: str) -> int:
        for position, column in enumerate(self.columns):
            if column.name == name:
                return position
        raise UserError(Message("There is no column named “%(name)s”.", name=shorten(name)))

    def column(self, name: str) -> Column:
        return self.columns[self.position(name)]

    def in_use(self, rows: Rows | Sequence[int] | None = None) -> "Table":
        """What a copy gets: the columns that are not private, with no trace of the file or of the others."""
        chosen = None if rows is None else np.arange(self.rows)[rows if len(rows) else slice(0)]
        return Table.of(
            [
                Column(
                    column.name,
                    column.cells if chosen is None else column.cells.take(chosen),
                    column.role,
                    open_kind=column.open_kind,
                    quiet=True,
                )
                for column in self.columns
                if not column.is_private
            ]
        )
