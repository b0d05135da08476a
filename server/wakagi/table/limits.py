"""How large a table may be, and the refusals that name each limit."""

from dataclasses import dataclass

from wakagi.errors import TooLarge
from wakagi.messages import Message

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 50 * MEGABYTE
    rows: int = 200_000
    columns: int = 500
    cells: int = 5_000_000
    classes: int = 50
    cell_characters: int = 10_000

    def check_upload(self, size: int) -> None:
        if size > self.upload_bytes:
            raise TooLarge(
                Message(
                    "The file is larger than the limit of %(limit)s MB. Remove some rows or columns.",
                    limit=_megabytes(self.upload_bytes),
                )
            )

    def check_unpacked(self, size: int) -> None:
        """A workbook's XML takes about six times the bytes of the same table as CSV."""
        limit = 6 * max(self.upload_bytes, MEGABYTE)
        if size > limit:
            raise TooLarge(
                Message(
                    "The workbook unpacks to more than the limit of %(limit)s MB. "
                    "Save the sheet you need as CSV.",
                    limit=_megabytes(limit),
                )
            )

    def check_text(self, size: int) -> None:
        """One uploaded byte is at most three in UTF-8, so only workbooks and edits can pass this."""
        limit = 3 * max(self.upload_bytes, MEGABYTE)
        if size > limit:
            raise TooLarge(
                Message("The table holds more text than the limit of %(limit)s MB.", limit=_megabytes(limit))
            )

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.rows:
            raise TooLarge(Message("The table has more rows than the limit of %(limit)s.", limit=self.rows))
        if columns > self.columns:
            raise TooLarge(
                Message("The table has more columns than the limit of %(limit)s.", limit=self.columns)
            )
        if rows * columns > self.cells:
            raise TooLarge(
                Message(
                    "The table has more cells (rows × columns) than the limit of %(limit)s.",
                    limit=self.cells,
                )
            )

    def check_extent(self, rows: int, columns: int) -> None:
        """Like `check_shape`, for a grid that still has its titles, notes and empty columns."""
        self.check_shape(max(rows - 200, 0), columns - min(columns // 5, 100))

    def long_cell(self, line: int) -> TooLarge:
        return TooLarge(
            Message(
                "A cell on line %(line)s has more characters than the limit of %(limit)s.",
                line=line,
                limit=self.cell_characters,
            )
        )


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:.4g}"


DEFAULT_LIMITS = Limits()
