"""Answering a survey, and the teacher's commands on it, for pages and the API alike."""

from collections.abc import Mapping
from dataclasses import replace

from wakagi.classroom.hidden_test_set import room_start
from wakagi.classroom.rooms import RoomState
from wakagi.classroom.survey import Answers, Survey
from wakagi.classroom.survey_commands import (
    ChangeQuestions,
    DiscardTrees,
    StartTrees,
    SurveyCommand,
    apply_to_survey,
    with_questions,
)
from wakagi.errors import Conflict, NotFound, UserError
from wakagi.messages import Message
from wakagi.session.apply import Outcome
from wakagi.store.records import Room
from wakagi.store.surveys import ANSWERED
from wakagi.table.limits import Limits
from wakagi.web.core.services import Services
from wakagi.web.core.session_context import SessionContext


def survey_of(room: Room | None) -> Survey:
    if room is None or room.state.survey is None:
        raise NotFound(Message("There is no survey here."))
    return room.state.survey


def answer(context: SessionContext, answers: Mapping[str, object]) -> None:
    session, survey = context.session, survey_of(context.session.room)
    assert session.room is not None
    if session.answered:
        raise Conflict(ANSWERED)
    context.permissions.require_unpaused()
    context.services.surveys.add(session.room.id, session.id, survey, survey.row(answers))
    context.session = replace(session, answered=True, metadata_revision=session.metadata_revision + 1)


def run_on_survey(services: Services, room: Room, command: SurveyCommand) -> None:
    survey, state, limits = survey_of(room), room.state, services.limits

    def changed(answers: Answers) -> tuple[RoomState, Answers, Outcome | None]:
        if isinstance(command, StartTrees):
            return _start_trees(state, survey, answers, command, limits)
        if isinstance(command, DiscardTrees):
            if survey.stage != "started":
                raise UserError(Message("The trees have not started."))
            before_trees = RoomState(settings=state.settings, survey=survey.but(stage="closed"))
            return before_trees, answers, survey.start([], limits)
        if isinstance(command, ChangeQuestions):
            after, answers = with_questions(survey, answers, command)
            return state.but(survey=after), answers, after.start([], limits)
        after, answers = apply_to_survey(survey, answers, command)
        return state.but(survey=after), answers, None

    services.surveys.change(room, changed)


def _start_trees(
    state: RoomState, survey: Survey, answers: Answers, command: StartTrees, limits: Limits
) -> tuple[RoomState, Answers, Outcome]:
    survey.require_closed()
    answers.require_enough()
    chosen = command.model_dump(include={"target", "sealed_share"}, exclude_none=True)
    survey = survey.but(stage="started", **chosen).checked()
    whole = survey.start(list(answers.rows.values()), limits)
    start, sealed = room_start(whole.bench, survey.sealed_share, keep_splits=False)
    settings = state.settings.but(**command.model_dump(include={"hide_gains"}, exclude_none=True))
    state = state.but(survey=survey, settings=settings, sealed_table=sealed, revealed=False)
    return state.checked(), replace(answers, unseen=[]), start
