"""The JSON calls that grow many trees."""

from itertools import zip_longest
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from wakagi.jobs.job import require
from wakagi.session.studies.boosting import BoostingRequest, boosting_job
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


class BoostingStep(BaseModel):
    train: float
    test: float | None
    train_loss: float


class BoostingReply(BaseModel):
    train: float
    test: float | None
    importance: dict[str, float]
    steps: list[BoostingStep]


@router.get("/boosting")
def get_boosting(context: Viewed, asked: Annotated[BoostingRequest, Query()]) -> BoostingReply:
    context.permissions.require_growth()
    model = require(boosting_job(context.bench, asked.plan()))
    steps = [
        BoostingStep(train=train, test=test, train_loss=loss)
        for train, test, loss in zip_longest(model.train, model.test, model.train_loss)
    ]
    importance = by_variable(context.bench, model.importance)
    return BoostingReply(train=steps[-1].train, test=steps[-1].test, importance=importance, steps=steps)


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
