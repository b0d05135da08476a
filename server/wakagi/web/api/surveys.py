"""The JSON calls of a class survey."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, Field

from wakagi.classroom.questions import Answer, Question
from wakagi.classroom.rooms import RoomSettings
from wakagi.classroom.survey import Survey
from wakagi.store.rights import new_secret
from wakagi.web.api.rooms import NewRoomReply
from wakagi.web.components.rooms.context import Taught
from wakagi.web.components.rooms.opening import open_survey
from wakagi.web.components.rooms.survey import answer, survey_of
from wakagi.web.core.session_context import Owned

router = APIRouter(prefix="/api", tags=["surveys"])


class NewSurvey(RoomSettings):
    questions: tuple[Question, ...]
    target: str | None = None
    sealed_share: float = Field(0, ge=0, lt=1)


class QuestionsReply(BaseModel):
    questions: tuple[Question, ...]
    stage: str
    answered: bool


class AnswersReply(BaseModel):
    questions: tuple[Question, ...]
    stage: str
    rows: dict[str, list[Answer]]  # by id; none unless the survey is closed
    held_back: int


@router.post("/surveys", status_code=201)
def create_survey(request: Request, new: NewSurvey) -> NewRoomReply:
    survey = Survey(questions=new.questions, target=new.target, sealed_share=new.sealed_share)
    key = new_secret()
    return NewRoomReply.of(request, open_survey(request, survey, new.settings, key), key)


@router.get("/sessions/{session_id}/survey")
def get_questions(context: Owned) -> QuestionsReply:
    survey = survey_of(context.session.room)
    return QuestionsReply(questions=survey.questions, stage=survey.stage, answered=context.session.answered)


@router.post("/sessions/{session_id}/survey", status_code=204)
def send_answers(context: Owned, answers: Annotated[dict[str, Any], Body(embed=True)]) -> None:
    answer(context, answers)


@router.get("/rooms/{room_id}/survey")
def get_answers(classroom: Taught) -> AnswersReply:
    survey, answers = survey_of(classroom.room), classroom.services.surveys.answers(classroom.room.id)
    rows = answers.rows if survey.stage == "closed" else {}
    return AnswersReply(
        questions=survey.questions, stage=survey.stage, rows=rows, held_back=len(answers.unseen)
    )
