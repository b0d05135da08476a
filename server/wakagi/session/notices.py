"""What a session has to say about its table."""

from wakagi.messages import Message
from wakagi.session.problem import has_too_many_categories, too_many_categories
from wakagi.session.workbench import Workbench
from wakagi.table.model import Notice


def notices_of(bench: Workbench, *, owner: bool) -> list[Notice]:
    """Anything about the file, or about a column not in use, is for the owner alone."""
    state, table = bench.state, bench.table
    used = {column.name for column in table.columns if column.use}
    notices = list(table.notices)
    notices += [
        Notice(too_many_categories(column), (column.name,), None)
        for column in table.columns
        if not (column.use or column.set_aside) and has_too_many_categories(column)
    ]
    if state.target and 0 < (blanks := table.column(state.target).cells.blanks) < table.rows:
        message = Message("Rows with a blank target are left out of the tree: %(count)s.", count=blanks)
        notices.append(Notice(message, (state.target,), None))
    if state.lost_columns:
        notices.insert(0, Notice(lost_splits(state.lost_columns), state.lost_columns, None))
    return [notice for notice in notices if owner or (notice.columns and used.issuperset(notice.columns))]


def lost_splits(columns: tuple[str, ...]) -> Message:
    return Message(
        "The splits on %(names)s no longer fit the table and were removed. Undo brings them back.",
        names=list(columns),
    )
