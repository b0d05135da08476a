"""Reading a file another way must not publish what its owner had put out of sight."""

from dataclasses import replace

from wakagi.table.model import Column, Table


def keep_out_of_use(old: Table, new: Table) -> Table:
    """The new reading, without the use of any column that was out of use or deleted in the old.

    A column that the user put in use stays so.
    """
    width = old.width_as_read or len(old.columns)
    before = {column.origin if old.is_edited else at: column for at, column in enumerate(old.columns)}
    sheets = {table.reading.sheet for table in (old, new) if table.reading}
    # Headings change with the encoding and the header line, so position is the surer guide.
    same_layout = width == len(new.columns) and len(sheets) < 2
    used = {column.name for column in old.columns if column.use}
    any_withheld = any(
        (column := before.get(at)) is None or not (column.use or column.set_aside) for at in range(width)
    )
    # Where columns have run together, what the reader set aside is now inside another.
    merged = len(new.columns) < width and len(sheets) < 2
    guess = next((column.set_aside for column in old.columns if merged and column.set_aside), None)
    chosen = {column.name for column in old.columns if column.chosen and len(sheets) < 2}

    def carried(at: int, column: Column) -> Column:
        was = before.get(at)
        if (was and was.chosen) if same_layout else column.name in chosen:
            return replace(column, use=True, chosen=True, set_aside=None)
        if not same_layout:
            # Any unfamiliar column may hold what was withheld.
            if column.name in used or not (any_withheld or guess):
                return column
            return replace(column, use=False, set_aside=None if any_withheld else column.set_aside or guess)
        if was is None:
            return replace(column, use=False, set_aside=None)
        # A guess from the cells alone lapses once they read as another kind.
        lapsed = was.set_aside not in (None, "personal") and was.kind != column.kind
        if was.use or lapsed or (was.set_aside and not column.use):
            return column
        return replace(column, use=False, set_aside=was.set_aside)

    columns = tuple(carried(at, column) for at, column in enumerate(new.columns))
    return new if columns == new.columns else replace(new, columns=columns)
