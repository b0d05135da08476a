"""Carrying the owner's choice of roles over to a new reading of the same file."""

from dataclasses import replace

from wakagi.table.column import Column, Role
from wakagi.table.model import Table


def keep_roles(old: Table, new: Table) -> Table:
    """The new reading, with the roles that the owner gave. What they hid or deleted comes back private."""
    names = old.names_as_read or [column.name for column in old.columns]
    by_position = {column.origin if old.is_edited else at: column for at, column in enumerate(old.columns)}
    before = [by_position.get(at) for at in range(len(names))]
    roles = [_chosen_role(column) for column in before]
    # Roles are remembered by name, so that they are still there on coming back from another sheet.
    remembered = old.roles_by_name | {name: role for name, role in zip(names, roles, strict=True) if role}
    columns = [_given(column, remembered.get(column.name)) for column in new.columns]

    if len({table.reading.sheet for table in (old, new) if table.reading}) < 2:
        if len(names) == len(columns):
            # Headings change with the encoding and the header line, so position is the surer guide.
            columns = list(map(_in_place_of, columns, before))
        else:
            columns = _untraced_kept_private(columns, old, dict(zip(names, roles, strict=True)))
    if tuple(columns) == new.columns and not remembered:
        return new
    return replace(new, columns=tuple(columns), roles_by_name=remembered)


def _chosen_role(column: Column | None) -> Role | None:
    """The role that the owner gave a column, if they gave one. None stands for a deleted column."""
    if column is None:
        return "private"
    return column.role if column.chosen or (column.is_private and not column.set_aside) else None


def _given(column: Column, role: Role | None) -> Column:
    return column.with_role(role) if role else column


def _in_place_of(column: Column, was: Column | None) -> Column:
    if was is None or _chosen_role(was):
        return _given(column, _chosen_role(was))
    # A guess from the cells alone lapses once they read as another kind.
    holds = was.set_aside == "personal" or (was.set_aside and was.kind == column.kind)
    return replace(column, role="private", set_aside=was.set_aside) if holds and column.use else column


def _untraced_kept_private(columns: list[Column], old: Table, roles: dict[str, Role | None]) -> list[Column]:
    """Where the columns were parted differently, one with a new name may hold what was private."""
    withheld = [name for name, role in roles.items() if role == "private"]
    questions = {column.question for column in old.columns if column.question}
    whole = {question for question in questions if not any(n.startswith(f"{question}: ") for n in withheld)}
    known = whole | {column.name for column in old.columns if not column.is_private}
    known |= {name for name, role in roles.items() if role not in (None, "private")}
    guess = next((c.set_aside for c in old.columns if c.set_aside and len(columns) < len(roles)), None)
    return [
        column
        if column.name in known or column.question in known or not (withheld or guess)
        else replace(column, role="private", set_aside=None if withheld else column.set_aside or guess)
        for column in columns
    ]
