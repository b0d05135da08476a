"""The JSON that the API sends about a session."""

from pydantic import BaseModel

from wakagi.session.notices import notices_of
from wakagi.session.state import Settings, Task
from wakagi.session.workbench import Stop, Workbench
from wakagi.table.kinds.cells import Kind
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Split
from wakagi.web.core.identity import public_base
from wakagi.web.core.session_context import SessionContext


class ColumnReply(BaseModel):
    name: str
    kind: Kind
    use: bool
    blanks: int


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
            columns=[
                ColumnReply(name=column.name, kind=column.kind, use=column.use, blanks=column.cells.blanks)
                for column in context.columns
            ],
            notices=[context.labels.language.say(message) for message in messages],
        )


class NodeReply(BaseModel):
    id: str
    rows: int
    counts: list[int] | None
    impurity: float
    prediction: str | float
    split: Split | None
    gain: float | None

    @classmethod
    def of(cls, bench: Workbench, node: Node) -> "NodeReply":
        return cls(
            id=node.path,
            rows=node.rows,
            counts=node.counts or None,
            impurity=node.impurity,
            prediction=prediction_of(bench, node.prediction),
            split=node.split,
            gain=node.gain if node.split and not bench.hides_gains else None,
        )


class SessionReply(BaseModel):
    id: str
    url: str
    title: str
    revision: int
    shared: bool
    table: TableReply
    settings: Settings
    nodes: list[NodeReply]

    @classmethod
    def of(cls, context: SessionContext) -> "SessionReply":
        bench, session = context.bench, context.session
        return cls(
            id=session.id,
            url=public_base(context.request) + context.path,
            title=context.labels.title(session.title),
            revision=session.revision,
            shared=session.shared,
            table=TableReply.of(context),
            settings=bench.state.settings,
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
    thresholds: list[float]
    gains: list[float]


class CandidateReply(BaseModel):
    column: str
    split: Split
    gain: float
    ratio: float | None
    approximate: bool
    curve: CurveReply | None = None


class CandidatesReply(BaseModel):
    best: Split | None = None
    tied: list[str] = []
    columns: list[CandidateReply] = []
    stop: Stop | None


class PredictionsReply(BaseModel):
    predictions: list[str | float]
    paths: list[list[str]]
    unseen: list[list[str]]


def prediction_of(bench: Workbench, prediction: float) -> str | float:
    return bench.problem.classes[int(prediction)] if bench.problem.classes else prediction
