"""Commands that change the table, the target or the settings. Splits stay wherever they still fit."""

from dataclasses import replace
from typing import Any

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message
from wakagi.session import holdout, labelling
from wakagi.session.problem import LABELLED, has_too_many_categories, too_many_categories, usual_task
from wakagi.session.splitting import threshold_between, without_splits
from wakagi.session.state import Settings, State, Task
from wakagi.session.targets import can_be_target, default_target, last_filled
from wakagi.session.workbench import Workbench
from wakagi.table.edits.apply import AddColumn, DeleteColumn, Edit, SetCells, SetColumn
from wakagi.table.kinds.cells import Cells
from wakagi.table.model import Table
from wakagi.tree.splits import Cut, Split

# The settings that can move a node's best split.
_SEARCH_SETTINGS = ("criterion", "cuts", "categories", "min_rows_leaf", "test_share", "seed")
# ID3 and C4.5, which can be chosen on any table.
_PRESETS = [{"criterion": criterion, "categories": "multiway"} for criterion in ("entropy", "gain_ratio")]


def configure(bench: Workbench, changes: dict[str, Any]) -> Workbench:
    state, old = bench.state, bench.state.settings
    new = Settings.model_validate(old.model_dump() | changes)
    if state.task == "regression" and new.criterion != "variance":
        raise UserError(Message("The target is a number, so the criterion must be variance."))
    if state.task == "classification" and new.criterion == "variance":
        raise UserError(Message("Variance is for predicting a number. This target is a class."))
    _check_fit(bench, changes)
    labelling.check_classes(bench, [name for name in new.costs if name not in old.costs])
    moved = any(getattr(old, name) != getattr(new, name) for name in _SEARCH_SETTINGS)
    bench = bench.but(state.but(settings=new, shifted=bool(state.splits) and (state.shifted or moved)))
    return _draw_test_rows(bench) if (old.test_share, old.seed) != (new.test_share, new.seed) else bench


def _variable_kinds(table: Table, state: State) -> dict[str, str]:
    return {
        column.name: column.kind for column in table.columns if column.use and column.name != state.target
    }


def _check_fit(bench: Workbench, changes: dict[str, Any]) -> None:
    """Refuses a setting that does not apply to this table or task."""
    kinds = _variable_kinds(bench.table, bench.state).values()
    if changes.get("cuts") == "grid" and set(kinds) <= {"category"}:
        raise UserError(Message("The 24-step grid is for number variables, and this table has none in use."))
    if changes.get("categories") == "multiway" and "category" not in kinds and changes not in _PRESETS:
        raise UserError(
            Message("“One branch each” is for category variables, and this table has none in use.")
        )


def _draw_test_rows(bench: Workbench) -> Workbench:
    settings, test_rows = bench.state.settings, ""
    if settings.test_share:
        rows = holdout.draw_rows(bench.problem, settings.test_share, settings.seed)
        test_rows = holdout.pack(bench.table.row_ids[rows])
    return bench.but(bench.state.but(test_rows=test_rows))


def _draw_again(bench: Workbench) -> Workbench:
    """Picks new test rows, or stops holding rows out if that has become impossible."""
    try:
        return _draw_test_rows(bench)
    except UserError:
        return bench.but(bench.state.but(settings=bench.state.settings.but(test_share=0.0), test_rows=""))


def set_target(bench: Workbench, name: str, task: Task | None) -> Workbench:
    column, state = bench.table.column(name), bench.state
    if column.kind == "date":
        raise UserError(Message("“%(name)s” holds dates, and a date cannot be the target.", name=name))
    if task == "regression" and column.kind in LABELLED:
        raise UserError(
            Message("“%(name)s” holds categories, so it cannot be predicted as a number.", name=name)
        )
    task = task or usual_task(column)
    if (name, task) == (state.target, state.task):
        return bench.but(state.but(target_floats=False))
    return _draw_again(_settle(bench, state.but(target=name, task=task, target_floats=False), bench.table))


def check_edit(state: State, edit: Edit) -> None:
    dropping = isinstance(edit, DeleteColumn) or (
        isinstance(edit, SetColumn) and (edit.new_role not in (None, "variable") or edit.kind == "date")
    )
    names = (getattr(edit, "column", None), *getattr(edit, "also", ()))
    if dropping and state.target in names and not state.target_floats:
        raise UserError(
            Message("“%(name)s” is the target. Pick another target first.", name=str(state.target))
        )


def _check_categories(before: Table, after: Table) -> None:
    """Refuses an edit that takes one more column in use past the limit."""
    old, new = (
        [column for column in table.columns if column.use and has_too_many_categories(column)]
        for table in (before, after)
    )
    if len(new) > len(old):
        known = {column.name for column in old}
        raise TooLarge(too_many_categories(next(column for column in new if column.name not in known)))


def after_edit(bench: Workbench, edit: Edit, table_id: str, table: Table) -> Workbench:
    _check_categories(bench.table, table)
    state = bench.state.but(table=table_id)
    before = {column.name: column.cells for column in bench.table.columns}
    if isinstance(edit, SetColumn | SetCells):
        # Neither moves a column, so a new name is found in the old one's place.
        pairs = list(zip(bench.table.columns, table.columns, strict=False))
        state = _renamed(state, {old.name: new.name for old, new in pairs if old.name != new.name})
        before = {new.name: old.cells for old, new in pairs}
    if state.target_floats and isinstance(edit, AddColumn):
        added = {column.name for column in table.columns} - {column.name for column in bench.table.columns}
        state = state.but(added_columns=(*state.added_columns, *added))
    elif isinstance(edit, SetCells) and edit.row == -1:  # a whole table, pasted over the old one
        state = state.but(added_columns=())
    if state.target_floats or state.target is None or not can_be_target(table.column(state.target)):
        state = with_usual_target(state, table)
    else:
        assert bench.state.target is not None
        target = table.column(state.target)
        if target.kind != bench.table.column(bench.state.target).kind:
            state = state.but(task=usual_task(target))
    return _settle(bench, state, table, before)


def after_reading(bench: Workbench, table_id: str, table: Table) -> Workbench:
    """The workbench after its file has been read another way."""
    state = bench.state.but(table=table_id)
    kept = [column for column in table.columns if column.name == state.target and column.use]
    if not kept or kept[0].kind != bench.table.column(kept[0].name).kind:
        state = with_usual_target(state, table)
    return _draw_again(_settle(bench, state, table))


def with_usual_target(state: State, table: Table) -> State:
    """The state with the default target. In a table being typed, one filled cell is enough."""
    if state.target_floats:
        columns = list(filter(can_be_target, table.columns))
        column = last_filled([each for each in columns if each.name not in state.added_columns] or columns)
    else:
        column = default_target(table)
    return state.but(target=column.name, task=usual_task(column)) if column else state.but(target=None)


def with_fitting_criterion(state: State) -> State:
    if (state.task == "regression") == (state.settings.criterion == "variance"):
        return state
    # A least gain is in the old criterion's units.
    criterion = "variance" if state.task == "regression" else "gini"
    return state.but(settings=state.settings.but(criterion=criterion, min_gain=0.0))


def _renamed(state: State, names: dict[str, str]) -> State:
    def rename(splits: dict[str, Split]) -> dict[str, Split]:
        return {
            path: replace(split, column=names.get(split.column, split.column))
            for path, split in splits.items()
        }

    if not names:
        return state
    target = state.target and names.get(state.target, state.target)
    regions = state.regions and tuple(names.get(axis, axis) for axis in state.regions)
    return state.but(
        added_columns=tuple(names.get(name, name) for name in state.added_columns),
        target=target,
        regions=regions,
        splits=rename(state.splits),
        passed_over=rename(state.passed_over),
        labels=state.labels,
    )


def _settle(
    bench: Workbench, state: State, table: Table, before: dict[str, Cells] | None = None
) -> Workbench:
    """Carries the splits over to a changed table, and removes those that no longer fit it.

    `before` holds each column's earlier cells under its present name.
    """
    old = before or {column.name: column.cells for column in bench.table.columns}
    new = {
        column.name: column.cells for column in table.columns if column.use and column.name != state.target
    }

    def carried(splits: dict[str, Split]) -> dict[str, Split]:
        moved = {path: _carried(s, old.get(s.column), new.get(s.column)) for path, s in splits.items()}
        return {path: split for path, split in moved.items() if split}

    kept = carried(state.splits)
    lost = {path: split.column for path, split in state.splits.items() if path not in kept}
    state = state.but(splits=state.splits | kept, labels=state.labels)
    state = without_splits(state, *lost) if lost else state
    state = state.but(
        # These would otherwise keep the name of a column that is now private.
        passed_over=carried(state.passed_over),
        lost_columns=tuple(dict.fromkeys(lost.values())),
        shifted=bool(state.splits),
    )
    after = bench.but(with_fitting_criterion(state), table)
    # A renamed target is still the same one.
    is_same_target = old.get(state.target or "") is (bench.state.target and bench.target.cells)
    return labelling.carried(bench, after, is_same_target=is_same_target and state.task == bench.state.task)


def _carried(split: Split, old: Cells | None, new: Cells | None) -> Split | None:
    """The split that asks the same question of a column's new cells, if there is one."""
    if old is None or new is None or old.kind != new.kind:
        return None
    if not isinstance(split, Cut) or old.levels == new.levels:
        return split
    index = {name: at for at, name in enumerate(new.levels)}
    below, above = ([index[name] for name in side if name in index] for side in old.sides(split.threshold))
    threshold = threshold_between(below, above)
    return None if threshold is None else replace(split, threshold=threshold)
