"""The saved file: a table, its settings and its tree, as JSON that any Wakagi opens."""

import re
from dataclasses import replace
from operator import not_
from typing import Any, Literal

import numpy as np
from pydantic import Field, ValidationError, field_serializer, field_validator
from pydantic_core import from_json

from wakagi.errors import UserError
from wakagi.messages import Message, printable
from wakagi.session import holdout
from wakagi.session.problem import LABELLED
from wakagi.session.state import Detail, Record, Settings, State, Task
from wakagi.session.workbench import Workbench
from wakagi.table.column import Column, Role, tidy_name
from wakagi.table.kinds.cells import CategoryCells, Cells, Kind
from wakagi.table.kinds.conversion import read_as
from wakagi.table.kinds.stepped import NUMBER_BACKED
from wakagi.table.kinds.style import Style
from wakagi.table.limits import Limits
from wakagi.table.model import Table
from wakagi.table.samples import LESSON_SAMPLES, SAMPLES
from wakagi.table.texts import Texts, pack
from wakagi.tree.rules import DEEPEST
from wakagi.tree.splits import ROOT, Cut, Split, branch_count

# Format 2 added kinds, roles, styles, a task, costs and labels. A file that needs none is written as 1.
FORMAT = 2
LONGEST_ASSIGNMENT = 1000
# The format allows a larger tree than can be grown.
_MOST_NODES = 100_000
DAMAGED = Message(
    "This looks like a saved Wakagi file, but it is damaged or is some other JSON. Save it again."
)
_STARTS_LIKE_JSON = re.compile(r'\ufeff?\s*\{\s*"')


class SavedColumn(Record):
    name: str
    kind: Kind
    use: bool
    role: Role | None = Field(None, exclude_if=lambda role: role is None)  # where `use` does not tell it
    style: Style
    texts: list[str]  # as typed
    values: list[float | str | None]  # as read, so that a later reader cannot change them

    @field_serializer("style")
    def _stored_style(self, style: Style) -> dict[str, Any]:
        return style.stored()

    @property
    def fits_first_format(self) -> bool:
        is_plain = self.style.stored().keys() == Style().stored().keys()
        return self.kind in ("number", "category") and self.role is None and is_plain


class Saved(Record):
    wakagi: Literal["saved tree"]
    format: int
    title: str
    sample: str | None
    target: str | None
    task: Task
    settings: Settings
    detail: Detail
    test_rows: list[int]
    splits: dict[str, Split]
    labels: dict[str, str] = Field({}, exclude_if=not_)
    columns: list[SavedColumn]
    assignment: str = Field("", max_length=LONGEST_ASSIGNMENT, exclude_if=not_)

    @field_validator("assignment")
    @classmethod
    def _printable(cls, text: str) -> str:
        return printable(text)


_FROM_STATE = ("sample", "target", "task", "settings", "detail", "splits", "labels", "assignment")


def save(bench: Workbench, title: str, columns: list[Column]) -> bytes:
    state, rows = bench.state, np.arange(bench.table.rows)
    saved = [
        SavedColumn.model_construct(
            name=column.name,
            kind=column.kind,
            use=column.use,
            role=None if column.use or column.is_private else column.role,
            style=column.cells.style,
            texts=column.cells.texts.strings(),
            values=column.cells.values(rows),
        )
        for column in columns
    ]
    kept = {name: getattr(state, name) for name in _FROM_STATE}
    needs_more = state.assignment or state.labels or state.settings.costs
    whole = Saved.model_construct(
        wakagi="saved tree",
        format=1 if all(column.fits_first_format for column in saved) and not needs_more else FORMAT,
        title=title,
        test_rows=rows[bench.is_test].tolist(),
        columns=saved,
        **kept,
    )
    return whole.model_dump_json().encode()


def is_saved(content: bytes | str) -> bool:
    start = content[:200]
    return bool(_STARTS_LIKE_JSON.match(start if isinstance(start, str) else start.decode(errors="ignore")))


def reopen(content: bytes | str, limits: Limits) -> tuple[Table, State, str]:
    """The table, the state (which has yet to be given its table's id) and the title."""
    try:
        fields = from_json(
            content.removeprefix("\ufeff")
            if isinstance(content, str)
            else content.removeprefix(b"\xef\xbb\xbf")
        )
        if (
            fields.get("wakagi") == "saved tree"
            and isinstance(version := fields.get("format"), int)
            and version > FORMAT
        ):
            raise UserError(
                Message("This file was saved by a newer Wakagi. Open it with the latest version.")
            )
        saved = Saved.model_validate(fields)
        del fields
        table = _table(saved, limits)
        return table, state_of(saved, table), printable(saved.title)[:80]
    except (ValueError, ValidationError):
        raise UserError(DAMAGED) from None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _table(saved: Saved, limits: Limits) -> Table:
    names = [column.name for column in saved.columns]
    _require(
        names and len(set(names)) == len(names) and all(name and name == tidy_name(name) for name in names)
    )
    rows = len(saved.columns[0].texts)
    limits.check_shape(rows, len(names))
    for column in saved.columns:
        _require(len(column.texts) == len(column.values) == rows)
        longest = max(
            map(len, [column.name, *column.texts, *(v for v in column.values if isinstance(v, str))])
        )
        if longest > limits.cell_characters:
            raise limits.long_cell(1)
    return Table.of(
        [
            Column(each.name, _cells(each), each.role or ("variable" if each.use else "private"), quiet=True)
            for each in saved.columns
        ]
    )


def _cells(column: SavedColumn) -> Cells:
    texts, unaltered = (
        Texts("".join(text + "\0" for text in column.texts).encode()),
        np.zeros(len(column.texts), bool),
    )
    _require(len(texts) == len(column.texts))
    kinds = {type(value) for value in column.values} - {type(None)}
    _require(kinds <= ({float} if column.kind == "number" else {str}))
    levels = column.style.levels
    _require(all(name and "\0" not in name for name in levels))
    if column.kind == "number":
        return NUMBER_BACKED["number"](texts, column.style, unaltered, np.array(column.values, float) + 0.0)
    if column.kind != "category":
        # The values are levels, or dates and times in the one form that the API gives them.
        written = Texts(pack([str(value or "") for value in column.values]))
        read = read_as(column.kind, written, replace(column.style, blank_values=()))
        _require(len(read) == len(texts) and not read.altered.any() and read.style.levels == levels)
        return NUMBER_BACKED[column.kind](texts, column.style, unaltered, read.numbers)
    codes = {
        name: code
        for code, name in enumerate(dict.fromkeys(value for value in column.values if value is not None))
    }
    _require(all(name and "\0" not in str(name) for name in codes))
    coded = np.array([-1 if value is None else codes[value] for value in column.values], np.int32)
    return CategoryCells.tidied(texts, column.style, unaltered, coded, list(map(str, codes)))


def state_of(saved: Saved, table: Table) -> State:
    kinds = {column.name: column.kind for column in table.columns if column.use}
    _require(
        saved.sample in (None, *SAMPLES, *LESSON_SAMPLES)
        and all(0 <= row < table.rows for row in saved.test_rows)
    )
    _require((saved.task == "regression") == (saved.settings.criterion == "variance"))
    target = kinds.pop(saved.target or "", None)
    is_class = target in LABELLED and saved.task == "classification"
    _require(saved.target is None or target in ("number", "time") or is_class)
    _require(saved.task == "classification" or not (saved.labels or saved.settings.costs))
    _require(saved.labels.keys().isdisjoint(saved.splits))
    for path in saved.splits.keys() | saved.labels.keys():
        parent, _, branch = path.rpartition("-")
        _require(path == ROOT or (parent in saved.splits and re.fullmatch(r"0|[1-9][0-9]*", branch)))
        _require(path == ROOT or int(branch) < branch_count(saved.splits[parent]))
    for path, split in saved.splits.items():
        _require(path.count("-") < DEEPEST)
        if isinstance(split, Cut):
            _require(
                kinds.get(split.column, "category") != "category"
                and split.blank_branch in (0, 1)
                and np.isfinite(split.threshold)
                and table.column(split.column).cells.can_cut_at(split.threshold)
            )
        else:
            _require(kinds.get(split.column) == "category" and len(split.groups) > 1 and all(split.groups))
    kept = {name: getattr(saved, name) for name in _FROM_STATE}
    test_rows = holdout.pack(np.array(saved.test_rows)) if saved.test_rows else ""
    state = State(table="", test_rows=test_rows, **kept)
    _require(state.leaves + len(state.splits) <= _MOST_NODES)
    return state
