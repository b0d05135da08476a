"""The JSON that the API sends about a session."""

from pydantic import BaseModel, Field

from wakagi.session.notices import notices_of
from wakagi.session.state import Settings, Task
from wakagi.session.workbench import Stop, Workbench
from wakagi.table.column import Column, Role
from wakagi.table.kinds.cells import Cells, Kind
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut, Split
from wakagi.web.core.identity import public_base
from wakagi.web.core.session_context import SessionContext


def is_absent(value: object) -> bool:
    """For `exclude_if`: a field that is None is left out of the reply."""
    return value is None


class ColumnReply(BaseModel):
    name: str
    kind: Kind
    role: Role
    use: bool
    blanks: int
    blank_values: tuple[str, ...]
    levels: tuple[str, ...] | None = Field(exclude_if=is_absent)

    @classmethod
    def of(cls, column: Column) -> "ColumnReply":
        return cls(
            name=column.name,
            kind=column.kind,
            role=column.role,
            use=column.use,
            blanks=column.cells.blanks,
            blank_values=column.cells.style.blank_values,
            levels=column.cells.levels if column.kind == "ordered" else None,
        )


class LevelsCut(BaseModel):
    """A split on an ordered column: its lower levels, and its higher."""

    column: str
    groups: tuple[tuple[str, ...], tuple[str, ...]]
    blank_branch: int


class ClockCut(BaseModel):
    """A split on dates or times."""

    column: str
    threshold: str
    blank_branch: int


SplitReply = Split | LevelsCut | ClockCut


def split_reply(bench: Workbench, split: Split) -> SplitReply:
    """In the form that a `split` command takes back."""
    cells = bench.table.column(split.column).cells
    if not isinstance(split, Cut) or cells.kind == "number":
        return split
    if cells.kind == "ordered":
        return LevelsCut(
            column=split.column, groups=cells.sides(split.threshold), blank_branch=split.blank_branch
        )
    return ClockCut(
        column=split.column, threshold=cells.text_of(split.threshold), blank_branch=split.blank_branch
    )


def value_reply(cells: Cells, number: float) -> float | str:
    return number if cells.kind == "number" else cells.text_of(number)


class TableReply(BaseModel):
    rows: int
    target: str | None
    task: Task
    classes: tuple[str, ...] | None
    columns: list[ColumnReply]
    notices: list[str]

    @classmethod
    def of(cls, context: SessionContext) -> "TableReply":
        bench = context.bench
        messages = [bench.obstacle.message] if bench.obstacle else []
        messages += [notice.message for notice in notices_of(bench, owner=context.owner)]
        return cls(
            rows=bench.table.rows,
            target=bench.state.target,
            task=bench.state.task,
            classes=bench.problem.classes if bench.has_tree else None,
            columns=[ColumnReply.of(column) for column in context.columns],
            notices=[context.labels.language.say(message) for message in messages],
        )


class NodeReply(BaseModel):
    id: str
    rows: int
    counts: list[int] | None
    impurity: float
    prediction: str | float
    label: str | None = Field(exclude_if=is_absent)  # the student's choice
    split: SplitReply | None
    gain: float | None

    @classmethod
    def of(cls, bench: Workbench, node: Node) -> "NodeReply":
        return cls(
            id=node.path,
            rows=node.rows,
            counts=node.counts or None,
            impurity=node.impurity,
            prediction=prediction_of(bench, node.prediction),
            label=bench.state.labels[node.path] if node.is_labelled else None,
            split=split_reply(bench, node.split) if node.split else None,
            gain=node.gain if node.split and not bench.hides_gains else None,
        )


class SettingsReply(Settings):
    costs: dict[str, float]  # even when there are none


class SessionReply(BaseModel):
    id: str
    url: str
    title: str
    revision: int
    shared: bool
    table: TableReply
    settings: SettingsReply
    nodes: list[NodeReply]

    @classmethod
    def of(cls, context: SessionContext) -> "SessionReply":
        bench, session = context.bench, context.session
        return cls(
            id=session.id,
            url=public_base(context.request) + context.path,
            title=context.labels.title(session.title, session.state.target),
            revision=session.revision,
            shared=session.shared,
            table=TableReply.of(context),
            settings=SettingsReply(
                **bench.state.settings.model_dump(exclude={"costs"}), costs=bench.state.settings.costs
            ),
            nodes=[NodeReply.of(bench, node) for node in bench.tree.nodes] if bench.has_tree else [],
        )

    def with_key(self, key: str) -> "NewSessionReply":
        return NewSessionReply(**dict(self), key=key)


class NewSessionReply(SessionReply):
    key: str


class RowsReply(BaseModel):
    rows: list[tuple[float | str | None, ...]]
    test: list[bool]


class CurveReply(BaseModel):
    thresholds: list[float | str]
    gains: list[float]


class CandidateReply(BaseModel):
    column: str
    split: SplitReply
    gain: float
    ratio: float | None
    approximate: bool
    curve: CurveReply | None = None


class CandidatesReply(BaseModel):
    best: SplitReply | None = None
    tied: list[str] = []
    columns: list[CandidateReply] = []
    stop: Stop | None


class PredictionsReply(BaseModel):
    predictions: list[str | float]
    paths: list[list[str]]
    unseen: list[list[str]]


def prediction_of(bench: Workbench, prediction: float) -> str | float:
    if bench.problem.classes:
        return bench.problem.classes[int(prediction)]
    return value_reply(bench.table.column(str(bench.state.target)).cells, prediction)
