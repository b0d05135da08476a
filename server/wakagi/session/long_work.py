"""The work that may run in another process. Arguments and results cross a pipe."""

from collections.abc import Callable

from wakagi.session.apply import Blob
from wakagi.table.limits import Limits
from wakagi.table.reading import ReadOptions, read_table
from wakagi.table.storage import dump_table


def read_upload(
    content: bytes | str, options: ReadOptions, limits: Limits, progress: Callable[[float], None]
) -> Blob:
    """The table, as it is stored."""
    return Blob.of(dump_table(read_table(content, options, limits, progress)))
