"""Reads an upload, perhaps in another process. Arguments and results cross a pipe."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from wakagi.session.apply import Blob
from wakagi.session.problem import has_too_many_categories
from wakagi.session.sources.saved import is_saved, reopen
from wakagi.session.state import State
from wakagi.table.limits import Limits
from wakagi.table.reading import ReadOptions, read_table
from wakagi.table.storage import dump_table


@dataclass(frozen=True)
class Read:
    """An upload, read: the table as it is stored and, for a saved file, the rest of the work."""

    stored: Blob
    state: State | None = None
    title: str | None = None


def read_upload(
    content: bytes | str, options: ReadOptions, limits: Limits, progress: Callable[[float], None]
) -> Read:
    if not is_saved(content):
        table = read_table(content, options, limits, progress)
        columns = tuple(
            replace(column, role="private") if has_too_many_categories(column) else column
            for column in table.columns
        )
        return Read(Blob.of(dump_table(replace(table, columns=columns))))
    table, state, title = reopen(content, limits)
    stored = Blob.of(dump_table(table))
    return Read(stored, state.but(table=stored.id), title)
