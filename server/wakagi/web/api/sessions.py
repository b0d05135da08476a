"""The JSON calls on one session."""

import random
import time
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import TypeAdapter

from wakagi.errors import Conflict, TooLarge
from wakagi.messages import Message
from wakagi.session.commands import COMMANDS
from wakagi.session.predicting import NewRow, predict
from wakagi.session.state import Record
from wakagi.store.rights import new_secret
from wakagi.web.api.replies import candidates_document, json_response, prediction_of, session_document
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import SessionContext
from wakagi.web.export.routes import get_export

router = APIRouter(prefix="/api/sessions/{session_id}", tags=["sessions"], route_class=JobRoute)

MOST_ROWS, MOST_VALUES = 10_000, 250_000
_RETRY_SECONDS = 0.02
_REVISION: TypeAdapter[int | None] = TypeAdapter(int | None)


class NewRows(Record):
    rows: list[NewRow]


@router.get("")
def get_session(request: Request, session_id: str) -> Response:
    return json_response(session_document(SessionContext.open(request, session_id)))


@router.delete("", status_code=204)
def delete_session(request: Request, session_id: str) -> None:
    SessionContext.own_outright(request, session_id).services.sessions.delete([session_id])


@router.post("/copies", status_code=201)
def copy_session(request: Request, session_id: str) -> Response:
    key = new_secret()
    return json_response(
        session_document(SessionContext.open(request, session_id).copy(key)) | {"key": key}, 201
    )


@router.get("/rows")
def get_rows(
    request: Request,
    session_id: str,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=0, le=MOST_ROWS)] = 100,
) -> Response:
    context = SessionContext.open(request, session_id)
    rows = np.arange(offset, min(offset + limit, context.bench.table.rows))
    cells = [column.cells.values(rows) for column in context.columns]
    lines = list(zip(*cells, strict=True)) if cells else [()] * len(rows)
    return json_response({"rows": lines, "test": context.bench.is_test[rows].tolist()})


@router.get("/nodes/{node}/candidates")
def get_candidates(request: Request, session_id: str, node: str, curves: bool = False) -> Response:
    context = SessionContext.open(request, session_id)
    context.permissions.require_gains()
    bench = context.bench
    return json_response(candidates_document(bench, bench.node(node), curves=curves))


@router.post("/commands")
def run_command(request: Request, session_id: str, fields: Annotated[dict[str, Any], Body()]) -> Response:
    context = SessionContext.own(request, session_id)
    revision = _REVISION.validate_python(fields.get("revision"))
    command = COMMANDS.validate_python({name: value for name, value in fields.items() if name != "revision"})
    while True:
        try:
            context.run(command, revision, "regrow" if context.permissions.grows else "remove")
            return json_response(session_document(context))
        except Conflict:
            # A command that names no revision is meant for whichever is current, so it outlasts any race.
            if revision is not None:
                raise
            time.sleep(random.uniform(0, _RETRY_SECONDS))
            context = SessionContext.own(request, session_id)


@router.post("/sharing")
def set_sharing(request: Request, session_id: str, shared: Annotated[bool, Body(embed=True)]) -> Response:
    SessionContext.own_outright(request, session_id).services.sessions.set_shared(session_id, shared)
    return json_response(session_document(SessionContext.own(request, session_id)))


router.get("/export/{format}")(get_export)


@router.post("/hand-in", status_code=204)
def hand_in(
    request: Request, session_id: str, reason: Annotated[str, Body(embed=True, max_length=1000)] = ""
) -> None:
    SessionContext.own(request, session_id).hand_in(reason)


@router.post("/predictions")
def get_predictions(request: Request, session_id: str, new: NewRows) -> Response:
    bench = SessionContext.open(request, session_id).bench
    if len(new.rows) > MOST_ROWS:
        raise TooLarge(Message("Send at most %(limit)s rows at a time.", limit=MOST_ROWS))
    if sum(map(len, new.rows)) > MOST_VALUES:
        raise TooLarge(Message("Send at most %(limit)s values at a time.", limit=MOST_VALUES))
    traces = predict(bench, new.rows)
    paths = {
        leaf: [node.path for node in bench.tree.lineage(leaf)] for leaf in {trace.leaf for trace in traces}
    }
    return json_response(
        {
            "predictions": [prediction_of(bench, trace.leaf.prediction) for trace in traces],
            "paths": [paths[trace.leaf] for trace in traces],
            "unseen": [[node.path for node in trace.unseen] for trace in traces],
        }
    )
