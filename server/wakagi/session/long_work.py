"""The work that may run in another process. Arguments and results cross a pipe."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from wakagi.session.apply import Blob
from wakagi.table.limits import Limits
from wakagi.table.reading import ReadOptions, read_table
from wakagi.table.storage import dump_table

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    """Work whose result is cached under `key`, and has an `nbytes`."""

    key: Hashable
    work: Callable[[Callable[[float], None]], T]
    quick: bool  # cheaper to do than to hand to another process


def read_upload(
    content: bytes | str, options: ReadOptions, limits: Limits, progress: Callable[[float], None]
) -> Blob:
    """The table, as it is stored."""
    return Blob.of(dump_table(read_table(content, options, limits, progress)))
