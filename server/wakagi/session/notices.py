"""The notices about a session's table."""

from wakagi.cache import derived
from wakagi.messages import Message
from wakagi.session.problem import has_too_many_categories, too_many_categories
from wakagi.session.targets import restating_variables
from wakagi.session.workbench import Workbench
from wakagi.table.edits.types import SetColumn
from wakagi.table.kinds.cells import shorten
from wakagi.table.model import Action, Notice

_MOST_RESTATING = 3


def notices_of(bench: Workbench, *, owner: bool) -> list[Notice]:
    """The notices to show. Those about the file or a private column are for the owner alone."""
    state, table = bench.state, bench.table
    visible = {column.name for column in table.columns if not column.is_private}
    notices = list(table.notices)
    notices += [
        Notice(too_many_categories(column), (column.name,), None)
        for column in table.columns
        if column.is_private and not column.set_aside and has_too_many_categories(column)
    ]
    if state.target and 0 < (blanks := table.column(state.target).cells.blanks) < table.rows:
        message = Message("Rows with a blank target are left out of the tree: %(count)s.", count=blanks)
        notices.append(Notice(message, (state.target,), None))
    if bench.has_tree and not bench.hides_gains:
        notices += map(_restates_target, _restating(bench))
    if state.lost_columns:
        notices.insert(0, Notice(lost_splits(state.lost_columns), state.lost_columns, None))
    return [notice for notice in notices if owner or (notice.columns and visible.issuperset(notice.columns))]


def _restating(bench: Workbench) -> list[str]:
    """The variables that restate the target. A sample or a copy has none, as its author chose them."""
    state, table = bench.state, bench.table
    if all(column.quiet for column in table.columns):
        return []
    key = ("restating", state.table, state.target, state.task)
    names = derived.get(key, lambda: restating_variables(bench.problem), lambda names: 500)
    return [name for name in names if not table.column(name).chosen][:_MOST_RESTATING]


def _restates_target(name: str) -> Notice:
    message = Message(
        "“%(name)s” matches the target in every row. "
        "If it only restates the answer, the tree learns nothing from it.",
        name=shorten(name),
    )
    leave_out = Action(Message("Leave it out"), SetColumn(column=name, role="private"))
    return Notice(
        message, (name,), leave_out, Action(Message("Use anyway"), SetColumn(column=name, role="variable"))
    )


def lost_splits(columns: tuple[str, ...]) -> Message:
    return Message(
        "The splits on %(names)s no longer fit the table and were removed. Undo brings them back.",
        names=list(columns),
    )
