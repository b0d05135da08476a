"""The JSON calls that grow many trees."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from wakagi.jobs.job import require
from wakagi.session.studies.forests import ForestRequest, forest_job, plan_of
from wakagi.web.components.scores import by_variable
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Viewed

router = APIRouter(prefix="/api/sessions/{session_id}", tags=["evaluation"], route_class=JobRoute)


class ForestReply(BaseModel):
    train: float | None
    oob: float | None
    test: float | None
    importance: dict[str, float]


@router.get("/forest")
def get_forest(context: Viewed, asked: Annotated[ForestRequest, Query()]) -> ForestReply:
    context.permissions.require_growth()
    forest = require(forest_job(context.bench, plan_of(context.bench, asked)))
    train, oob, test = (
        score.value if score else None for score in (forest.train, forest.out_of_bag, forest.test)
    )
    return ForestReply(
        train=train, oob=oob, test=test, importance=by_variable(context.bench, forest.importance)
    )
