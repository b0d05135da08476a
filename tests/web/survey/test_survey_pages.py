import re

import pytest

from tests.pages import HTMX, act, holding, text_of
from tests.surveys import SurveyRoom
from wakagi.web.survey.examples import EXAMPLES

MARKUP = '<img src=x onerror="a()">'


def draft(*questions, **more):
    """The editor's form, from each question's text, kind and options."""
    texts, kinds, options = zip(*questions, strict=True)
    blank = [""] * len(questions)
    return {
        "text": texts,
        "kind": kinds,
        "options": options,
        "name": blank,
        "low": blank,
        "high": blank,
    } | more


def texts_in(response):
    return re.findall(r'name="text" value="([^"]*)"', response.text)


def opened(teacher, form):
    response = teacher.post("/survey", data=form | {"action": "open"}, headers=HTMX)
    assert response.status_code == 200, response.text
    board = response.headers["hx-redirect"]
    return board, re.search(r"/j/(\w{6})", teacher.get(board).text)[1]


def joined(browser, code, name):
    return browser.post("/j", data={"code": code, "name": name}).headers["location"] + "/survey"


@pytest.mark.parametrize("example", EXAMPLES)
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_example_opens_as_it_is(new_browser, example, language):
    teacher = new_browser(**{"Accept-Language": language})
    page, form = teacher.get("/survey", params={"example": example}).text, {}
    for name in ("text", "name", "low", "high"):
        form[name] = re.findall(rf'<input name="{name}" value="([^"]*)"', page)
    form["kind"] = re.findall(r'<option value="(\w+)" selected', page)
    form["options"] = re.findall(r"<textarea[^>]*>([^<]*)", page)
    _, code = opened(teacher, form)
    student = new_browser()
    assert student.get(joined(student, code, "1")).text.count("<fieldset") == 4


@pytest.mark.parametrize(
    ("action", "texts", "target"),
    [
        ("add", ["a", "b", "c", ""], 1),
        ("remove 0", ["b", "c"], 0),
        ("raise 2", ["a", "c", "b"], 2),
        ("remove 7", ["a", "b", "c"], 1),
    ],
)
def test_the_target_follows_its_question_through_edits(new_browser, action, texts, target):
    form = draft(*((text, "number", "") for text in "abc"), target=1, action=action)
    response = new_browser().post("/survey", data=form, headers=HTMX)
    assert texts_in(response) == texts
    assert f'name="target" value="{target}" checked' in response.text


def test_a_target_that_nobody_chose_does_not_stay_behind_when_a_question_is_added(new_browser):
    form = draft(("a", "number", ""), ("b", "number", ""), action="add")
    assert " checked" not in new_browser().post("/survey", data=form, headers=HTMX).text


def test_every_fault_in_a_draft_is_shown_and_nothing_typed_is_lost(new_browser):
    form = draft(("age", "number", ""), ("pet", "category", "cat"), low=["ten", ""], action="open")
    response = new_browser().post("/survey", data=form, headers=HTMX)
    assert response.status_code == 422
    assert "“ten” is not a number" in text_of(response)
    assert "Give from 2 to 12 options" in text_of(response)
    assert texts_in(response) == ["age", "pet"]
    assert 'value="ten"' in response.text


def test_the_largest_survey_can_be_written_and_answered(new_browser):
    options, student = list("abcdefghijkl"), new_browser()
    _, code = opened(new_browser(), draft(*((f"Q{at}", "ticks", "\r\n".join(options)) for at in range(20))))
    sent = student.post(
        joined(student, code, "1"), data={f"q{at}": options for at in range(20)}, headers=HTMX
    )
    assert "Your answers are in" in text_of(sent)


def test_questions_options_and_answers_stay_text(new_browser):
    teacher, replies = new_browser(), []
    board, code = opened(
        teacher, draft(("=1+1", "number", ""), (MARKUP, "category", f"{MARKUP}\n=2+2"), title=MARKUP)
    )
    for seat in range(5):
        path = joined(student := new_browser(), code, str(seat))
        replies.append(student.post(path, data={"q0": MARKUP, "q1": MARKUP}, headers=HTMX))
        student.post(path, data={"q0": seat, "q1": MARKUP if seat % 2 else "=2+2"}, headers=HTMX)
    replies.append(act(teacher, board, "close_survey"))
    act(teacher, board, "start_trees")
    replies.append(student.get(path, follow_redirects=True))
    assert all("&lt;img src=x" in reply.text and "<img src=x" not in reply.text for reply in replies)
    table = student.get(path.replace("/survey", "/export/csv")).text
    assert "=2+2" in table
    assert not re.search(r'(^|,)"?=', table.lstrip("\ufeff"), re.MULTILINE)


def test_a_question_is_left_blank_only_on_purpose(api, new_browser):
    room, student = SurveyRoom(api.client), new_browser()
    path = joined(student, room.code, "1")
    assert student.post(path, data={"q0": " "}, headers=HTMX).status_code == 422
    assert (
        text_of(student.post(path, data={"q0": "7"}, headers=HTMX)).count("You have not answered this") == 2
    )
    assert room.get().json()["answered"] == 0
    student.post(path, data={"q0": "7", "skipped": [1, 3]}, headers=HTMX)
    assert room.get().json()["answered"] == 1


def test_reuse_asks_the_next_class_the_same_questions(api, new_browser):
    room = SurveyRoom(api.client, sealed_share=0.3)
    room.answered_by(range(8))
    room.do("close_survey")
    room.do("start_trees")
    teacher, student = holding(new_browser(), room.key), new_browser()
    board = teacher.post(f"/r/{room.id}/copies", data={"title": "2C"}, follow_redirects=True)
    assert "Answers so far 0" in text_of(board)
    path = joined(student, re.search(r"/j/(\w{6})", board.text)[1], "1")
    assert "How long did you sleep?" in student.get(path).text
