"""The only way to start or change a session, for pages and the API alike."""

from dataclasses import dataclass, field

from wakagi.messages import TooLarge
from wakagi.session import editing, holdout, judging, splitting
from wakagi.session.commands import (
    Command,
    Configure,
    Grow,
    Prune,
    Revert,
    SetDetail,
    SetTarget,
    ShowRegions,
    SplitNode,
    Unsplit,
)
from wakagi.session.state import State, Task, digest_of
from wakagi.session.workbench import Workbench
from wakagi.table.edits import Edit, SetColumn
from wakagi.table.limits import Limits
from wakagi.table.model import Table
from wakagi.table.new_edits import make_edit
from wakagi.table.options import ReadOptions
from wakagi.table.rereading import keep_out_of_use
from wakagi.table.storage import dump_table
from wakagi.tree.arrays import Ints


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
    """The same tree on a table of the columns in use, and nothing else of the original."""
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
        test_rows=test_rows,
        lost_columns=(),
    )
    return Outcome(bench.but(state, source.table), (source.stored,))


def reread(bench: Workbench, source: Source) -> Outcome:
    bench = bench.but(bench.state.but(read_options=source.options))
    if (table := keep_out_of_use(bench.table, source.table)) is not source.table:
        source = Source.of(table)
    return Outcome(editing.after_reading(bench, source.stored.id, table), (source.stored,))


def apply(bench: Workbench, command: Command) -> Outcome:
    """Undo and redo need the log, so they are not taken here."""
    assert not isinstance(command, Revert)
    if bench.state.lost_columns:
        bench = bench.but(bench.state.but(lost_columns=()))
    match command:
        case SplitNode():
            if (state := splitting.split_node(bench, command)) is not bench.state:
                return Outcome(bench.after_split(state, command.node))
        case Grow():
            state = splitting.grow(bench, command).but(target_floats=False)
        case Unsplit():
            state = splitting.unsplit(bench, command.node)
        case Prune():
            state = splitting.without_splits(
                bench.state, *(n.path for n in judging.pruning(bench).fallen(command.alpha))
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
