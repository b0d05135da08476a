"""The only way to start or change a session, for pages and the API alike."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from wakagi.errors import TooLarge, UserError
from wakagi.messages import Message
from wakagi.session import editing, growing, holdout, labelling, splitting
from wakagi.session.commands import (
    Command,
    Configure,
    Grow,
    Label,
    Prune,
    Rename,
    Revert,
    SetDetail,
    SetTarget,
    ShowRegions,
    SplitNode,
    Unsplit,
)
from wakagi.session.state import State, Task, digest_of
from wakagi.session.studies import evaluation
from wakagi.session.workbench import Workbench
from wakagi.table.edits.apply import Edit, SetColumn
from wakagi.table.edits.new import make_edit
from wakagi.table.limits import Limits
from wakagi.table.model import Table
from wakagi.table.options import ReadOptions
from wakagi.table.rereading import keep_roles
from wakagi.table.storage import dump_table
from wakagi.tree.arrays import Bools, Ints
from wakagi.tree.splits import ROOT

# What becomes of a tree when rows that it was grown on turn into test rows. "ask" is "regrow" unless
# some of its splits were made by hand, and "confirm" is "remove" on the same terms.
Replacement: TypeAlias = Literal["regrow", "remove", "ask", "confirm"]


class ChoiceNeeded(UserError):
    """The change would replace splits made by hand, and the student has not yet been asked."""


@dataclass(frozen=True, slots=True)
class Blob:
    """Content stored once under its hash: a file, a table or, with a parent, one edit to a table."""

    id: str
    data: bytes
    parent: str | None = None

    @classmethod
    def of(cls, data: bytes, parent: str | None = None) -> "Blob":
        return cls(digest_of((parent or "").encode() + b"\n" + data), data, parent)


@dataclass(frozen=True, slots=True)
class Outcome:
    bench: Workbench
    blobs: tuple[Blob, ...] = ()  # what the new state needs stored
    note: Message | None = None  # what the student should be told


@dataclass(frozen=True, slots=True)
class Source:
    """A table ready to be stored, and where it came from."""

    table: Table
    stored: Blob
    upload: Blob | None = None
    sample: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    saved: State | None = None  # the work that a saved file came with

    @classmethod
    def of(cls, table: Table, sample: str | None = None) -> "Source":
        return cls(table, Blob.of(dump_table(table)), None, sample)


def start(
    source: Source,
    limits: Limits,
    target: str | None = None,
    task: Task | None = None,
    *,
    typed: bool = False,
) -> Outcome:
    upload = source.upload
    state = State(
        table=source.stored.id,
        upload=upload.id if upload else None,
        read_options=source.options,
        sample=source.sample,
        target_floats=typed,
    )
    state = source.saved or editing.with_fitting_criterion(editing.with_usual_target(state, source.table))
    outcome = Outcome(
        Workbench(state, source.table, limits), (source.stored, upload) if upload else (source.stored,)
    )
    if (target or task) and (column := target or state.target):
        chosen = apply(outcome.bench, SetTarget(column=column, task=task))
        return Outcome(chosen.bench, outcome.blobs + chosen.blobs)
    return outcome


def copy(bench: Workbench, rows: Ints | None = None) -> Outcome:
    """The same tree on a table of the columns that are not private, and nothing else of the original."""
    source = Source.of(bench.table.in_use(rows))
    is_test = bench.is_test if rows is None else bench.is_test[rows]
    test_rows = holdout.pack(source.table.row_ids[is_test]) if is_test.any() else ""
    used = {column.name for column in source.table.columns} | {""}
    regions = bench.state.regions if used.issuperset(bench.state.regions or ()) else ("", "")
    state = bench.state.but(
        regions=regions,
        table=source.stored.id,
        upload=None,
        read_options=ReadOptions(),
        target_floats=False,
        added_columns=(),
        test_rows=test_rows,
        lost_columns=(),
        link="",
    )
    return Outcome(bench.but(state, source.table), (source.stored,))


def reread(bench: Workbench, source: Source, replacement: Replacement = "regrow") -> Outcome:
    if (table := keep_roles(bench.table, source.table)) is not source.table:
        source = Source.of(table)
    after = editing.after_reading(
        bench.but(bench.state.but(read_options=source.options)), source.stored.id, table
    )
    # A new reading numbers its rows afresh, so they are the old ones only if the same lines were read.
    is_same = table.rows == bench.table.rows and not bench.table.is_edited and _same_lines(bench.table, table)
    unseen = bench.is_test if is_same else np.zeros(table.rows, bool)
    return _keep_test_rows_unseen(Outcome(after, (source.stored,)), unseen, replacement)


def _same_lines(old: Table, new: Table) -> bool:
    places = {(table.reading.sheet, table.reading.header_row) for table in (old, new) if table.reading}
    return len(places) == 1


def apply(bench: Workbench, command: Command, replacement: Replacement = "regrow") -> Outcome:
    """Applies any command but undo and redo. Raises `Pending` if a tree must first be grown as a job."""
    outcome = _apply(bench, command)
    if outcome.bench.state.test_rows == bench.state.test_rows:
        return outcome
    unseen = holdout.unpack(bench.state.test_rows, outcome.bench.table.row_ids)
    return _keep_test_rows_unseen(outcome, unseen, replacement)


def _keep_test_rows_unseen(outcome: Outcome, unseen: Bools, replacement: Replacement) -> Outcome:
    """Regrows or removes the tree if a training row became a test row. `unseen` marks the old test rows."""
    bench, state = outcome.bench, outcome.bench.state
    if not state.splits or not (bench.is_test & ~unseen).any():
        return outcome
    if replacement in ("ask", "confirm") and state.passed_over:
        raise ChoiceNeeded(
            Message(
                "Your splits were chosen using rows that would now be test rows. The test score would "
                "look better than it really is, so this tree cannot be kept."
            )
        )
    bare = bench.but(splitting.without_splits(state, ROOT))
    if replacement in ("remove", "confirm") or bare.obstacle:
        note = Message("The test rows have changed, so the splits were removed. Undo brings them back.")
        return replace(outcome, bench=bare, note=note)
    note = Message(
        "The test rows have changed, so the algorithm grew the tree again without them. "
        "Undo brings back the old tree."
    )
    return replace(outcome, bench=bare.but(growing.grow(bare, Grow(max_leaves=state.leaves))), note=note)


def _apply(bench: Workbench, command: Command) -> Outcome:
    assert not isinstance(command, Revert | Rename)
    if bench.state.lost_columns:
        bench = bench.but(bench.state.but(lost_columns=()))
    match command:
        case SplitNode():
            state = splitting.split_node(bench, command)
        case Grow():
            state = growing.grow(bench, command).but(target_floats=False)
        case Unsplit():
            state = splitting.unsplit(bench, command.node)
        case Label():
            state = labelling.label(bench, command)
        case Prune():
            state = splitting.without_splits(
                bench.state, *(n.path for n in evaluation.pruning(bench).fallen(command.alpha))
            )
        case ShowRegions():
            state = bench.state.but(regions=command.columns)
        case SetDetail():
            state = bench.state.but(detail=command.detail)
        case Configure():
            return Outcome(editing.configure(bench, command.settings))
        case SetTarget():
            return _set_target(bench, command)
        case _:
            return _edit(bench, command)
    return Outcome(bench.but(state))


def _edit(bench: Workbench, edit: Edit) -> Outcome:
    editing.check_edit(bench.state, edit)
    table, edits = make_edit(bench.table, edit, bench.limits)
    blobs: list[Blob] = []
    for made in edits:
        blobs.append(Blob.of(made.model_dump_json().encode(), blobs[-1].id if blobs else bench.state.table))
    return Outcome(editing.after_edit(bench, edit, blobs[-1].id, table), tuple(blobs))


def _set_target(bench: Workbench, command: SetTarget) -> Outcome:
    outcome = Outcome(bench)
    if not bench.table.column(command.column).use:
        outcome = _edit(bench, SetColumn(type="set_column", column=command.column, use=True))
    bench = editing.set_target(outcome.bench, command.column, command.task)
    if isinstance(bench.obstacle, TooLarge):
        raise bench.obstacle
    return Outcome(bench, outcome.blobs)
