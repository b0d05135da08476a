"""The JSON calls on one session."""

import random
import time
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, Query, Response
from pydantic import TypeAdapter

from wakagi.errors import Conflict, TooLarge
from wakagi.messages import Message
from wakagi.session.commands import COMMANDS
from wakagi.session.state import Record
from wakagi.session.studies.predicting import NewRow, predict
from wakagi.store.rights import new_secret
from wakagi.tree.splits import Cut
from wakagi.web.api.replies import (
    CandidateReply,
    CandidatesReply,
    CurveReply,
    NewSessionReply,
    PredictionsReply,
    RowsReply,
    SessionReply,
    prediction_of,
    split_reply,
    value_reply,
)
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Owned, OwnedOutright, Viewed, owned
from wakagi.web.export.routes import get_export

router = APIRouter(prefix="/api/sessions/{session_id}", tags=["sessions"], route_class=JobRoute)

MOST_ROWS, MOST_VALUES, MOST_CURVE_POINTS = 10_000, 250_000, 2_000_000
_RETRY_SECONDS = 0.02
_REVISION: TypeAdapter[int | None] = TypeAdapter(int | None)


class NewRows(Record):
    rows: list[NewRow]


@router.get("")
def get_session(context: Viewed) -> SessionReply:
    return SessionReply.of(context)


@router.delete("", status_code=204)
def delete_session(context: OwnedOutright) -> None:
    context.services.sessions.delete([context.session.id])


@router.post("/copies", status_code=201)
def copy_session(context: Viewed) -> NewSessionReply:
    return SessionReply.of(context.copy(key := new_secret())).with_key(key)


@router.get("/rows")
def get_rows(
    context: Viewed,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=0, le=MOST_ROWS)] = 100,
) -> RowsReply:
    rows = np.arange(offset, min(offset + limit, context.bench.table.rows))
    cells = [column.cells.values(rows) for column in context.columns]
    lines: list[tuple[Any, ...]] = list(zip(*cells, strict=True)) if cells else [()] * len(rows)
    # Validating millions of our own cells would take longer than sending them.
    return RowsReply.model_construct(rows=lines, test=context.bench.is_test[rows].tolist())


@router.get("/nodes/{node}/candidates")
def get_candidates(context: Viewed, node: str, curves: bool = False) -> CandidatesReply:
    context.permissions.require_gains()
    bench, found = context.bench, context.bench.node(node)
    if curves and found.rows * np.count_nonzero(~bench.tree.data.is_category) > MOST_CURVE_POINTS:
        raise TooLarge(
            Message(
                "Curves are sent for at most %(limit)s values (rows × variables). Ask for a smaller node.",
                limit=MOST_CURVE_POINTS,
            )
        )
    stop = bench.stops([found])[0]
    if not bench.can_split(found):
        return CandidatesReply(stop=stop)
    search, columns = bench.search(found), []
    for name, (split, gain, ratio, _) in search.by_column.items():
        approximate = search.is_approximate(name)
        columns.append(
            CandidateReply(
                column=name, split=split_reply(bench, split), gain=gain, ratio=ratio, approximate=approximate
            )
        )
        if curves and isinstance(split, Cut):
            curve = search.candidates(name)
            cells = bench.table.column(name).cells
            thresholds = [value_reply(cells, threshold) for threshold in curve.thresholds.tolist()]
            columns[-1].curve = CurveReply(thresholds=thresholds, gains=curve.gains.tolist())
    best = split_reply(bench, search.best.split) if search.best else None
    return CandidatesReply(best=best, tied=search.tied, columns=columns, stop=stop)


@router.post("/commands")
def run_command(context: Owned, fields: Annotated[dict[str, Any], Body()]) -> SessionReply:
    revision = _REVISION.validate_python(fields.get("revision"))
    command = COMMANDS.validate_python({name: value for name, value in fields.items() if name != "revision"})
    while True:
        try:
            context.run(command, revision, "regrow" if context.permissions.grows else "remove")
            return SessionReply.of(context)
        except Conflict:
            # A command that names no revision is meant for whichever is current, so it outlasts any race.
            if revision is not None:
                raise
            time.sleep(random.uniform(0, _RETRY_SECONDS))
            context = owned(context.request, context.session.id)


@router.post("/sharing")
def set_sharing(context: OwnedOutright, shared: Annotated[bool, Body(embed=True)]) -> SessionReply:
    context.services.sessions.set_shared(context.session.id, shared)
    return SessionReply.of(context.reloaded())


router.get("/export/{format}", response_class=Response)(get_export)


@router.post("/hand-in", status_code=204)
def hand_in(context: Owned, reason: Annotated[str, Body(embed=True, max_length=1000)] = "") -> None:
    context.hand_in(reason)


@router.post("/predictions")
def get_predictions(context: Viewed, new: NewRows) -> PredictionsReply:
    if len(new.rows) > MOST_ROWS:
        raise TooLarge(Message("Send at most %(limit)s rows at a time.", limit=MOST_ROWS))
    if sum(map(len, new.rows)) > MOST_VALUES:
        raise TooLarge(Message("Send at most %(limit)s values at a time.", limit=MOST_VALUES))
    bench, traces = context.bench, predict(context.bench, new.rows)
    paths = {
        leaf: [node.path for node in bench.tree.lineage(leaf)] for leaf in {each.leaf for each in traces}
    }
    return PredictionsReply(
        predictions=[prediction_of(bench, trace.leaf.prediction) for trace in traces],
        paths=[paths[trace.leaf] for trace in traces],
        unseen=[[node.path for node in trace.unseen] for trace in traces],
    )
