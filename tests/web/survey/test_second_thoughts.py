"""A teacher changes the questions after opening the survey, or goes back after starting the trees."""

import pytest

from tests.api import on_both_databases
from tests.pages import HTMX, holding, text_of
from tests.surveys import QUESTIONS, SurveyRoom, answers_of, send
from wakagi.classroom.survey import Survey
from wakagi.errors import Conflict

SLEEP, PHONE, APPS, SLEEPY = QUESTIONS


@pytest.fixture
def room(api):
    return SurveyRoom(api.client)


def test_anything_can_change_until_the_first_answer(room):
    student = room.join("1")
    room.do("change_questions", questions=[SLEEPY, {"name": "age", "kind": "number"}])
    assert student.get()["table"]["target"] == "age"
    assert send(student, {"age": 16}).status_code == 204


@on_both_databases
def test_answers_seen_and_unseen_follow_corrected_wording(room):
    room.answered_by(range(5))
    room.do("close_survey")
    room.do("reopen_survey")
    student, *_ = room.answered_by(range(5, 10))
    corrected = [
        SLEEP,
        PHONE,
        APPS | {"options": ["films", "games"]},
        SLEEPY | {"name": "tired", "options": ["awake", "yes"]},
    ]
    room.do("change_questions", questions=corrected)
    room.do("close_survey")
    words = {"video": "films", "games": "games", "no": "awake", "yes": "yes"}
    assert sorted(room.rows.values()) == sorted(
        [each["sleep"], each["phone"], [words[app] for app in each["apps"]], words[each["sleepy"]]]
        for each in map(answers_of, range(10))
    )
    room.do("start_trees")
    assert student.get()["table"]["target"] == "tired"


@pytest.mark.parametrize(
    "questions",
    [
        [SLEEP, PHONE, SLEEPY],
        [SLEEP, PHONE, APPS, SLEEPY | {"options": ["yes", "no"]}],
        [SLEEP, PHONE, APPS, SLEEPY | {"kind": "ticks"}],
        [SLEEP, PHONE | {"name": "sleepy"}, APPS, SLEEPY | {"name": "phone"}],
    ],
)
def test_a_change_that_would_alter_what_an_answer_means_is_refused(room, questions):
    room.answered_by([1])
    assert "correct the wording" in room.attempt("change_questions", questions=questions).json()["detail"]


def test_a_form_filled_in_before_the_questions_moved_is_not_stored(room, new_browser):
    student = new_browser()
    path = student.post("/j", data={"code": room.code, "name": "1"}).headers["location"] + "/survey"
    room.do("change_questions", questions=[{"name": "age", "kind": "number"}, SLEEP])
    sent = student.post(path, data={"edition": 0, "q0": "7", "q1": "8"}, headers=HTMX)
    assert "just changed the questions" in text_of(sent)
    assert room.get().json()["answered"] == 0


def test_an_answer_that_is_overtaken_by_a_change_is_not_stored(room, app):
    student, asked = room.join("1"), Survey(questions=QUESTIONS)
    room.do("change_questions", questions=[SLEEP, SLEEPY])
    with pytest.raises(Conflict):
        app.state.services.surveys.add(room.id, student.id, asked, asked.row(answers_of(1)))


@on_both_databases
def test_going_back_keeps_the_answers_and_starts_every_tree_afresh(room, new_browser):
    student, *_ = room.answered_by(range(10))
    room.do("close_survey")
    rows = room.rows
    room.do("start_trees", target="sleep", sealed_share=0.3)
    student.do("grow")
    room.do("open_sealed")
    room.do("discard_trees")
    assert room.rows == rows
    assert student.attempt("grow").status_code == 403
    room.do("remove_row", row=min(rows))
    room.do("start_trees", target="sleepy", sealed_share=0)
    assert room.get().json()["students"][0]["sealed"] is None
    assert student.attempt("undo").status_code == 422
    assert student.do("grow").correct == 9
    assert "Step 0 of 1" in holding(new_browser(), room.key).get(f"/r/{room.id}?a=1&step=0").text


def test_there_is_no_going_back_before_the_trees(room):
    assert room.attempt("discard_trees").status_code == 422
