"""Commands that change the table, the target or the settings. The student's questions stay."""

from dataclasses import replace
from typing import Any

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message
from wakagi.session import holdout
from wakagi.session.problem import has_too_many_categories, too_many_categories, usual_task
from wakagi.session.splitting import without_splits
from wakagi.session.state import Settings, State, Task
from wakagi.session.workbench import Workbench
from wakagi.table.edits.apply import DeleteColumn, Edit, SetCells, SetColumn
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
        raise UserError(Message("The target is a number to predict, so the criterion must be variance."))
    if state.task == "classification" and new.criterion == "variance":
        raise UserError(Message("Variance is for predicting a number. This target is a class."))
    _check_fit(bench, changes)
    moved = any(getattr(old, name) != getattr(new, name) for name in _SEARCH_SETTINGS)
    bench = bench.but(state.but(settings=new, shifted=bool(state.splits) and (state.shifted or moved)))
    return _draw_test_rows(bench) if (old.test_share, old.seed) != (new.test_share, new.seed) else bench


def _variable_kinds(table: Table, state: State) -> dict[str, str]:
    return {
        column.name: column.kind for column in table.columns if column.use and column.name != state.target
    }


def _check_fit(bench: Workbench, changes: dict[str, Any]) -> None:
    """Refuses a setting that is asked for by name and would have nothing to act on."""
    kinds = _variable_kinds(bench.table, bench.state).values()
    if changes.get("cuts") == "grid" and "number" not in kinds:
        raise UserError(Message("The grid is for number variables, and this table has none in use."))
    if changes.get("categories") == "multiway" and "category" not in kinds and changes not in _PRESETS:
        raise UserError(Message("One branch each is for category variables, and this table has none in use."))


def _draw_test_rows(bench: Workbench) -> Workbench:
    settings, test_rows = bench.state.settings, ""
    if settings.test_share:
        rows = holdout.draw_rows(bench.problem, settings.test_share, settings.seed)
        test_rows = holdout.pack(bench.table.row_ids[rows])
    return bench.but(bench.state.but(test_rows=test_rows))


def _draw_again(bench: Workbench) -> Workbench:
    """After a new target or table; the hold-out is switched off where it has become impossible."""
    try:
        return _draw_test_rows(bench)
    except UserError:
        return bench.but(bench.state.but(settings=bench.state.settings.but(test_share=0.0), test_rows=""))


def set_target(bench: Workbench, name: str, task: Task | None) -> Workbench:
    column, state = bench.table.column(name), bench.state
    if task == "regression" and column.kind == "category":
        raise UserError(
            Message("“%(name)s” holds categories, so it cannot be predicted as a number.", name=name)
        )
    task = task or usual_task(column)
    if (name, task) == (state.target, state.task):
        return bench.but(state.but(target_floats=False))
    return _draw_again(_settle(bench, state.but(target=name, task=task, target_floats=False), bench.table))


def check_edit(state: State, edit: Edit) -> None:
    dropping = isinstance(edit, DeleteColumn) or (isinstance(edit, SetColumn) and edit.use is False)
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
    if isinstance(edit, SetColumn | SetCells):
        # Neither moves a column, so a new name is found in the old one's place.
        pairs = zip(bench.table.columns, table.columns, strict=False)
        state = _renamed(state, {old.name: new.name for old, new in pairs if old.name != new.name})
    if state.target_floats or state.target is None or not table.column(state.target).use:
        state = with_usual_target(state, table)
    else:
        assert bench.state.target is not None
        target = table.column(state.target)
        if target.kind != bench.table.column(bench.state.target).kind:
            state = state.but(task=usual_task(target))
    return _settle(bench, state, table)


def after_reading(bench: Workbench, table_id: str, table: Table) -> Workbench:
    """The same file, read another way."""
    state = bench.state.but(table=table_id)
    kept = [column for column in table.columns if column.name == state.target and column.use]
    if not kept or kept[0].kind != bench.table.column(kept[0].name).kind:
        state = with_usual_target(state, table)
    return _draw_again(_settle(bench, state, table))


def with_usual_target(state: State, table: Table) -> State:
    """The last column in use; in a table being typed, the last that has anything in it."""
    used = [column for column in table.columns if column.use]
    used = [column for column in used if column.cells.blanks < table.rows] or used
    return state.but(target=used[-1].name, task=usual_task(used[-1])) if used else state.but(target=None)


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
        target=target, regions=regions, splits=rename(state.splits), passed_over=rename(state.passed_over)
    )


def _settle(bench: Workbench, state: State, table: Table) -> Workbench:
    """Removes the splits that have lost their column."""
    kinds = _variable_kinds(table, state)

    def is_lost(split: Split) -> bool:
        return kinds.get(split.column) != ("number" if isinstance(split, Cut) else "category")

    lost = {path: split.column for path, split in state.splits.items() if is_lost(split)}
    state = without_splits(state, *lost) if lost else state
    state = state.but(
        # These would otherwise keep the name of a column that is no longer in use.
        passed_over={path: split for path, split in state.passed_over.items() if not is_lost(split)},
        lost_columns=tuple(dict.fromkeys(lost.values())),
        shifted=bool(state.splits),
    )
    return bench.but(with_fitting_criterion(state), table)
