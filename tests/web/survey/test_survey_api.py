import pytest

from tests.api import on_both_databases
from tests.surveys import QUESTIONS, SurveyRoom, answers_of, send

pytestmark = on_both_databases


@pytest.fixture
def room(api):
    return SurveyRoom(api.client, title="2B")


def line_of(seat):
    given = answers_of(seat)
    ticks = ["yes" if app in given["apps"] else "no" for app in ("video", "games")]
    return [given["sleep"], given["phone"], *ticks, given["sleepy"]]


def test_everyone_gets_the_table_of_the_answers(room):
    first, *_ = room.answered_by(range(8))
    silent = room.join("silent")
    assert room.get().json()["answered"] == 8
    room.do("close_survey")
    room.do("start_trees")
    for student in (first, silent, room.join("late")):
        assert sorted(student.get("/rows")["rows"]) == sorted(map(line_of, range(8)))
    table = silent.get()["table"]
    assert [(column["name"], column["kind"]) for column in table["columns"]] == [
        ("sleep", "number"),
        ("phone", "ordered"),
        ("apps: video", "category"),
        ("apps: games", "category"),
        ("sleepy", "category"),
    ]
    assert table["columns"][1]["levels"] == ["never", "sometimes", "often"]
    assert table["target"] == "sleepy"
    assert silent.do("grow").correct == 8
    assert room.get().json()["answered"] == 8


def test_a_number_is_predicted_as_a_number_however_few_its_values(room):
    for seat in range(8):
        send(student := room.join(str(seat)), answers_of(seat) | {"sleep": 6 + seat % 3})
    room.do("close_survey")
    room.do("start_trees", target="sleep")
    assert student.get()["table"]["task"] == "regression"


def test_trees_can_start_on_another_target_with_hidden_gains_and_a_test_set(room):
    student, *_ = room.answered_by(range(10))
    room.do("close_survey")
    room.do("start_trees", target="sleep", hide_gains=True, sealed_share=0.3)
    assert (student.get()["table"]["task"], student.get()["table"]["rows"]) == ("regression", 7)
    assert student.request("GET", "/nodes/r/candidates").status_code == 403
    assert room.do("open_sealed")[0]["sealed"] > 0


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ({"sleep": 17}, "“sleep”: Enter a number from 0 to 16."),
        ({"sleep": "6 hours"}, "is not a number"),
        ({"sleep": True}, "is not a number"),
        ({"sleep": "NaN"}, "is not a number"),
        ({"sleep": [6]}, "is not a number"),
        ({"phone": "always"}, "“always” is not one of the options"),
        ({"apps": "video"}, "as a list"),
        ({"apps": ["video", "music"]}, "“music” is not one of the options"),
        ({"name": "Ann"}, "no question named “name”"),
    ],
)
def test_a_bad_answer_is_explained_and_can_be_sent_again(room, answers, words):
    student = room.join("1")
    response = send(student, answers_of(1) | answers)
    assert response.status_code == 422
    assert words in response.json()["detail"]
    assert room.get().json()["answered"] == 0
    assert send(student, answers_of(1)).status_code == 204
    assert send(student, answers_of(2)).status_code == 409


def test_a_number_may_be_typed_in_any_usual_way_or_left_out(room):
    for seat, sleep in enumerate(("６．５", "6,5", " 6.50 ", "６。５", 6.5, None)):
        assert send(room.join(str(seat)), {"sleep": sleep}).status_code == 204
    room.do("close_survey")
    assert sorted(room.rows.values(), key=str) == [[6.5, None, None, None]] * 5 + [[None] * 4]


def test_nothing_about_trees_works_before_they_start(room):
    student, *_ = room.answered_by(range(5))
    assert student.get()["table"]["rows"] == 0
    assert student.attempt("grow").status_code == 403
    assert student.request("POST", "/hand-in", json={}).status_code == 403
    assert student.request("GET", "/export/csv").status_code == 403
    assert room.get("/class.csv").status_code == 200
    assert "Close the survey first" in room.attempt("start_trees").text


def test_four_answers_are_neither_shown_nor_handed_out_until_a_fifth_comes(room):
    room.answered_by(range(4))
    room.do("close_survey")
    assert room.rows == {}
    assert "at least 5 answers" in room.attempt("start_trees").text
    fifth = room.join("fifth")
    assert send(fifth, answers_of(4)).status_code == 403
    room.do("reopen_survey")
    assert send(fifth, answers_of(4)).status_code == 204
    room.do("close_survey")
    room.do("start_trees")
    assert fifth.get()["table"]["rows"] == 5


def test_the_teacher_mends_and_removes_rows(room):
    student, *_ = room.answered_by(range(7))
    room.do("close_survey")
    by_sleep = {row[0]: row_id for row_id, row in room.rows.items()}
    mended, removed = (by_sleep[answers_of(seat)["sleep"]] for seat in (0, 1))
    assert room.attempt("mend_row", row=mended, answers={"sleep": 99}).status_code == 422
    room.do("mend_row", row=mended, answers={"sleep": 9})
    room.do("remove_row", row=removed)
    assert room.attempt("remove_row", row=removed).status_code == 404
    room.do("start_trees")
    expected = [[9, *line_of(0)[1:]], *map(line_of, range(2, 7))]
    assert sorted(student.get("/rows")["rows"]) == sorted(expected)


@pytest.mark.parametrize("command", ["start_trees", "close_survey", "reopen_survey"])
def test_started_trees_are_never_replaced(room, command):
    student, *_ = room.answered_by(range(6))
    room.do("close_survey")
    room.do("start_trees")
    nodes = student.do("grow").document["nodes"]
    assert room.attempt(command).status_code == 422
    assert student.get()["nodes"] == nodes


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"name": "sleep"}, "already a column named “sleep”"),
        ({"name": "apps: video"}, "already a column named “apps: video”"),
        ({"name": " "}, "Write the question"),
        ({"options": ["yes"]}, "from 2 to 12 options"),
        ({"options": ["yes", " yes"]}, "listed twice"),
        ({"options": ["yes", "?"]}, "cannot be empty"),
        ({"kind": "number", "options": [], "min": 3, "max": 3}, "must be below"),
        ({"name": "tired"}, "no column named “sleepy”"),
    ],
)
def test_a_survey_that_cannot_be_asked_is_refused(api, change, words):
    questions = [*QUESTIONS[:3], QUESTIONS[3] | change]
    response = api.client.post("/api/surveys", json={"questions": questions, "target": "sleepy"})
    assert response.status_code == 422
    assert words in response.json()["detail"]
