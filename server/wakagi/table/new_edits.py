"""An edit as it is first made. What is decided here is stored as edits, so a replay never decides again."""

from wakagi.table.edit_types import AddColumn, Edit, SetAside, SetCell, SetCells, SetColumn
from wakagi.table.edits import apply_edit
from wakagi.table.limits import DEFAULT_LIMITS, Limits
from wakagi.table.model import Table
from wakagi.table.privacy import newly_private


def make_edit(table: Table, edit: Edit, limits: Limits = DEFAULT_LIMITS) -> tuple[Table, list[Edit]]:
    """The new table, and the edits that lead to it."""
    edits = [edit]
    edited = apply_edit(table, edit, limits)
    if _brings_text(edit) and (reasons := newly_private(table.columns, edited.columns)):
        edits.append(SetAside(reasons=reasons))
        edited = apply_edit(edited, edits[-1], limits)
    return edited, edits


def _brings_text(edit: Edit) -> bool:
    return isinstance(edit, SetCell | SetCells) or (
        isinstance(edit, SetColumn | AddColumn) and bool(edit.name)
    )
