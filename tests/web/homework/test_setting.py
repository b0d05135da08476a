"""Setting homework, and the teacher's marks."""

import csv
import io
import time

import pytest

from tests import by_hand
from tests.api import Room, on_both_databases
from tests.homework import answer, finish, right_answers
from tests.pages import HTMX, holding, text_of


def set_homework(session, **fields):
    return session.client.post("/api/rooms", json={"session": session.id, **fields}, headers=session.headers)


def test_a_small_table_is_announced_and_still_deals_different_rows(api):
    reply = set_homework(api.open(sample="play_tennis"), homework={"rows": 13}).json()
    count = int(reply["warning"].split("more than ")[1].split()[0])
    hands = []
    for seat in range(count + 1):
        joined = api.client.post("/api/rooms/join", json={"code": reply["code"], "name": str(seat)}).json()
        headers = {"Authorization": f"Bearer {joined['key']}"}
        rows = api.client.get(f"/api/sessions/{joined['id']}/homework", headers=headers).json()["rows"]
        hands.append(str(sorted(rows)))
    assert len(set(hands[:count])) == len(set(hands)) == count


@pytest.mark.parametrize(
    "fields",
    [
        {"homework": {"rows": 1}},
        {"homework": {"rows": 15}},
        {"homework": {"questions": []}},
        {"homework": {"questions": ["essay"]}},
        {"homework": {"variables": ["play"]}},
        {"homework": {"due": "2999-01-04T17:00"}},
        {"homework": {}, "sealed_share": 0.2},
    ],
)
def test_homework_that_cannot_be_set_is_refused(api, fields):
    assert set_homework(api.open(sample="play_tennis"), **fields).status_code == 422


def test_the_teacher_chooses_the_questions_and_private_columns_stay_out(api):
    session = api.open(sample="iris").configure(criterion="entropy")
    session.do("set_column", column="sepal_length_cm", use=False)
    homework = Room(session, homework={"rows": 8, "questions": ["gain"]}).join("1").get("/homework")
    assert "sepal_length_cm" not in homework["columns"]
    assert len(homework["rows"]) == 8
    assert [question["kind"] for question in homework["questions"]] == ["gain"]
    assert "information gain" in homework["questions"][0]["text"]


def test_the_page_says_beforehand_that_a_table_is_unfit(new_browser):
    form = {"sample": "play_tennis", "rows": 20, "questions": "gain"}
    assert "too small" in text_of(new_browser().post("/homework", data=form, headers=HTMX))


def test_the_page_refuses_a_due_date_that_has_passed(new_browser):
    form = {"questions": "gain", "due": "2020-01-03T17:00+09:00", "opens": True}
    assert "already passed" in text_of(new_browser().post("/homework", data=form, headers=HTMX))


def test_the_commonest_slip_counts_each_student_once(api, new_browser):
    room = Room(api.open(sample="cars"), homework={})
    for name in "12":
        student = room.join(name)
        variance = by_hand.impurity(student.get("/homework")["rows"], "variance")
        for _ in range(2):
            assert "one fewer" in answer(student, "impurity", variance * 10 / 9).json()["feedback"]
    page = text_of(holding(new_browser(), room.key).get(f"/r/{room.id}/homework"))
    assert "Question 1, 2 students: The sum was divided by one fewer" in page


def test_the_csv_has_marks_and_answers_and_text_stays_text(api):
    lines = [f"{row * 7 % 31}.5,{('=A1', '@B')[row % 3 > 0]}" for row in range(30)]
    room = Room(api.open(text="x,y\n" + "\n".join(lines)), homework={})
    student = room.join("=1+1")
    right = right_answers(student.get("/homework"))
    for question, given in (
        ("impurity", "-1/2"),
        ("impurity", right["impurity"]),
        ("predict", right["predict"]),
    ):
        answer(student, question, given)
    (row,) = csv.DictReader(io.StringIO(room.get("/class.csv").content.decode("utf-8-sig")))
    assert [row[name] for name in ("impurity", "gain", "predict", "total")] == ["0.5", "", "1", "1.5"]
    assert [row[name] for name in ("name", "impurity: try 1", "predict: try 1")] == [
        "'=1+1",
        "'-1/2",
        "'" + right["predict"],
    ]


@on_both_databases
def test_reuse_sets_the_same_homework_and_outlives_the_first_room(api, new_browser):
    session = api.open(sample="wine")
    room = Room(session, homework={"rows": 8, "due": "2020-01-03T17:00:00Z"})
    first = room.join("1")
    teacher = holding(new_browser(), room.key)
    page = teacher.get(teacher.post(f"/r/{room.id}/copies").headers["location"], follow_redirects=True)
    session.request("DELETE")
    api.client.delete(room.path, headers=room.headers)
    assert first.request("GET", "/homework").status_code == 404
    student = room.join("1", page.text.partition("/j/")[2][:6])
    assert len(student.get("/homework")["rows"]) == 8
    finish(student)


def test_the_code_lasts_beyond_a_week(api, monkeypatch):
    room = Room(api.open(sample="iris"), homework={})
    later = time.time() + 40 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert room.knock("1").status_code == 201
