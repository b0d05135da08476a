"""A student's homework, through the API and the page."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.routing import APIRoute

from tests.api import Room, on_both_databases
from tests.homework import answer, finish, right_answers, wrong_answers
from tests.pages import HTMX, holding, text_of
from wakagi.charts.figures import figure
from wakagi.web import app as assembly

PAST, FUTURE = "2020-01-03T17:00:00+09:00", "2999-01-04T17:00:00+09:00"


@pytest.fixture
def room(api):
    return Room(api.open(sample="penguins"), homework={"rows": 10})


def send(browser, student, question, typed):
    return browser.post(
        f"/s/{student.id}/homework", data={"question": question, "answer": typed}, headers=HTMX
    )


def tries_left(student):
    return [question["tries_left"] for question in student.get("/homework")["questions"]]


@pytest.mark.parametrize("sample", ["penguins", "cars"])
def test_the_first_try_scores_one_and_the_second_a_half(api, sample):
    room = Room(api.open(sample=sample), homework={"rows": 10})
    for name, pattern, mark in (("1", "R", 1), ("2", "WR", 0.5), ("3", "WW", 0)):
        student = room.join(name)
        homework = student.get("/homework")
        given = {"R": right_answers(homework), "W": wrong_answers(homework)}
        for question in given["R"]:
            *_, last = (answer(student, question, given[letter][question]).json() for letter in pattern)
            assert (last["right"], last["mark"], last["tries_left"]) == (mark > 0, mark, 0)
            assert answer(student, question, given["R"][question]).status_code == 409
    students = room.get().json()["students"]
    assert [student["total"] for student in students] == [5, 2.5, 0]
    assert students[1]["marks"] == dict.fromkeys(given["R"], 0.5)


def test_with_a_number_and_a_category_the_best_split_is_picked_from_a_list(api, new_browser):
    student = Room(api.open(sample="penguins"), homework={"variables": ["bill_depth_mm", "sex"]}).join("1")
    browser, best = holding(new_browser(), student.key), right_answers(student.get("/homework"))["best_split"]
    page = browser.get(f"/s/{student.id}/homework").text
    ending = f"{best['threshold']:g}" if "threshold" in best else "male"
    (index,) = re.findall(rf'name="answer" value="(\d+)">[^<]*{re.escape(ending)}</label>', page, re.I)
    assert "That is right." in send(browser, student, "best_split", index).text


@pytest.mark.parametrize(
    ("question", "given"),
    [
        ("impurity", "about a half"),
        ("impurity", True),
        ("impurity", None),
        ("gain", {"column": "bill_length_mm", "threshold": 40}),
        ("best_split", 40),
        ("best_split", {"column": "island", "threshold": 40}),
        ("best_split", {"column": "bill_length_mm", "threshold": 4000}),
        ("best_split", {"column": "bill_length_mm", "threshold": "long"}),
        ("predict", "Emperor"),
    ],
)
def test_an_unreadable_answer_costs_no_try(room, question, given):
    student = room.join("1")
    assert answer(student, question, given).status_code == 422
    assert tries_left(student) == [2] * 5


def test_the_page_keeps_an_unreadable_answer_as_text(room, new_browser):
    student = room.join("1")
    reply = send(holding(new_browser(), student.key), student, "gain", '"><b>0.5')
    assert reply.status_code == 422
    assert 'value="&#34;&gt;&lt;b&gt;0.5"' in reply.text


@on_both_databases
def test_answers_at_the_same_moment_take_two_tries_and_lose_none(room):
    student = room.join("1")
    questions = ["impurity", "gain", "accuracy"] * 4
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda question: answer(student, question, -7).status_code, questions))
    assert sorted(statuses) == [200] * 6 + [409] * 6
    assert tries_left(student) == [0, 0, 2, 2, 0]


def test_a_double_click_costs_one_try(room, new_browser):
    student = room.join("1")
    browser = holding(new_browser(), student.key)
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda _: send(browser, student, "impurity", "7"), range(2)))
    assert [reply.status_code for reply in replies] == [200, 200]
    assert tries_left(student)[0] == 1


def test_nothing_else_opens_until_the_homework_is_finished(room, new_browser):
    student = room.join("1")
    browser = holding(new_browser(**student.headers), student.key)
    opened = set()
    for screen in (*assembly.PAGES, *assembly.SERVER_PAGES, *assembly.API):
        for route in screen.router.routes:
            place = isinstance(route, APIRoute) and route.path.partition("{session_id}")
            if place and place[1] and place[2] != "/live":
                path = route.path.format(session_id=student.id, node="r", format="json", question="gain")
                body = {"data": {"command": '{"type": "grow"}'}} if "/api/" not in path else {"json": {}}
                for method in route.methods - {"HEAD"}:
                    reply = browser.request(method, path, **body)
                    if (
                        reply.status_code != 403
                        and reply.headers.get("location") != f"/s/{student.id}/homework"
                    ):
                        opened.add(place[2])
    assert opened == {"/homework", "/homework/{question}", "/share", "/resume-link"}
    assert student.document["nodes"] == []
    finish(student)
    assert student.do("grow").nodes["r"]["rows"] == 10


def test_a_solution_never_shows_the_answer_to_an_open_question(api, new_browser):
    student = Room(api.open(sample="cars"), homework={}).join("1")
    browser, homework = holding(new_browser(), student.key), student.get("/homework")
    right, wrong = right_answers(homework), wrong_answers(homework)

    def shown():
        # The figures of a working are in bold, or stand alone, or come first in a gain's sum.
        page = browser.get(f"/s/{student.id}/homework").text
        impurity, gain = (re.escape(figure(right[question])) for question in ("impurity", "gain"))
        return [bool(re.search(it, page)) for it in (f"gain = {impurity} ", f"<span>{gain}</span>")]

    def give_up(question):
        return [answer(student, question, wrong[question]).json() for _ in range(2)]

    first, last = give_up("best_split")
    assert "solution" not in first
    assert last["solution"]["threshold"] == pytest.approx(right["best_split"]["threshold"])
    assert shown() == [False, False]
    give_up("gain")
    assert shown() == [False, True]
    give_up("impurity")
    assert shown() == [True, True]


def test_changing_the_tree_afterwards_changes_no_question(room):
    student = room.join("1")
    finish(student)
    before = student.get("/homework")
    student.configure(criterion="entropy", test_share=0.3).do("grow")
    assert student.get("/homework") == before


def test_answers_stop_at_the_due_date_until_the_teacher_moves_it(api, new_browser):
    room = Room(api.open(sample="penguins"), homework={"due": PAST})
    student = room.join("1")
    assert answer(student, "impurity", 7).status_code == 403
    page = text_of(holding(new_browser(), student.key).get(f"/s/{student.id}/homework"))
    assert "Friday, January 3, 2020, 5:00 PM (GMT+09:00)" in page
    assert "Worked solution" not in page
    room.do("set_due", due=FUTURE)
    assert answer(student, "impurity", 7).status_code == 200


def test_a_paused_room_takes_no_answers(room):
    student = room.join("1")
    room.do("pause")
    assert answer(student, "impurity", 7).status_code == 403
