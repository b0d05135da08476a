"""Reading a file another way must not publish what its owner had put out of sight."""

from dataclasses import replace

from wakagi.table.model import Column, Table


def keep_out_of_use(old: Table, new: Table) -> Table:
    """The new reading, without the use of any column that was out of use or deleted in the old."""
    width = old.width_as_read or len(old.columns)
    before = {column.origin if old.is_edited else at: column for at, column in enumerate(old.columns)}
    sheets = {table.reading.sheet for table in (old, new) if table.reading}
    # Headings change with the encoding and the header line, so position is the surer guide.
    same_layout = width == len(new.columns) and len(sheets) < 2
    used = {column.name for column in old.columns if column.use}
    any_withheld = any(
        (column := before.get(at)) is None or not (column.use or column.set_aside) for at in range(width)
    )

    def carried(at: int, column: Column) -> Column:
        if not same_layout:
            # Any unfamiliar column may hold what was withheld.
            return replace(column, use=False) if any_withheld and column.name not in used else column
        was = before.get(at)
        if was is None:
            return replace(column, use=False, set_aside=None)
        # The reader's own guess lapses once the column reads as another kind.
        if was.use or (was.set_aside and (was.kind != column.kind or not column.use)):
            return column
        return replace(column, use=False, set_aside=was.set_aside)

    columns = tuple(carried(at, column) for at, column in enumerate(new.columns))
    return new if columns == new.columns else replace(new, columns=columns)
