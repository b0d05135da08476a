import re

import pytest

from tests.pages import HTMX, act, paste, text_of


def test_a_lesson_in_a_room_shows_the_teacher_each_students_step(new_browser):
    teacher, student = new_browser(), new_browser()
    board = teacher.post("/lessons", data={"lesson": "first-tree", "room": True}).headers["location"]
    code = "".join(re.search(r"<span>(\w{3})</span><span>(\w{3})", teacher.get(board).text).groups())
    path = student.post("/j", data={"code": code, "name": "1"}).headers["location"]

    def send(**form):
        return student.post(path + "/lesson", data={"step": 0, **form}, headers=HTMX)

    assert (send(answer=2).status_code, send(action="next").status_code) == (422, 409)
    assert "Which of these" in student.get(path + "?column=sepal_width_cm").text
    assert "reaches only 0.228" in send(answer=0).text
    assert "reaches 0.333" in send(answer=2).text
    assert (send(action="next").status_code, send(action="next").status_code) == (200, 409)
    assert "Lesson step 2" in teacher.get(board).text
    assert act(student, path, "set_cell", row=0, column="species", value="virginica").status_code == 200


def test_a_lesson_quotes_the_chart_on_the_screen_after_other_rows_are_drawn(new_browser):
    browser = new_browser()
    path = browser.post("/lessons", data={"lesson": "overfitting"}).headers["location"]
    act(browser, path, "grow")
    browser.post(path + "/lesson", data={"step": 0, "answer": 1})
    browser.post(path + "/lesson", data={"step": 0, "action": "next"})
    depths = set()
    for seed in range(4):
        act(browser, path, "configure", settings={"seed": seed})
        page = browser.get(path + "/evaluate?view=size").text
        on_chart = re.search(r"depth (\d+) does best", page)[1]
        assert re.search(r'id="answer-0"[^>]*>(\d+)', page)[1] == on_chart
        depths.add(on_chart)
    assert len(depths) > 1


def test_a_lesson_quotes_the_forest_that_the_student_has_set_up(new_browser):
    browser = new_browser()
    path = browser.post("/lessons", data={"lesson": "forest"}).headers["location"]
    address = path + "/forest?seed=5&tree=3"
    left_out = re.search(r"and (\d+) never came up", browser.get(address).text)[1]
    headers = HTMX | {"HX-Current-URL": address}
    assert (
        f"{left_out} of the 178"
        in browser.post(path + "/lesson", data={"step": 0, "answer": 1}, headers=headers).text
    )


def test_a_lesson_asks_nothing_about_another_criterion(new_browser):
    browser = new_browser()
    path = browser.post("/lessons", data={"lesson": "impurity"}).headers["location"]
    act(browser, path, "configure", settings={"criterion": "entropy"})
    assert "no longer fits" in browser.get(path + "?column=breakfast").text


def test_a_lesson_outlives_a_student_who_wrecks_its_table(new_browser):
    browser = new_browser()
    path = browser.post("/lessons", data={"lesson": "impurity"}).headers["location"]
    act(browser, path, "delete_rows", rows=list(range(8)))
    assert "No tree can grow" in browser.get(path).text
    browser.post(path + "/lesson", data={"step": 0, "action": "afresh"})
    assert "If we predict the more common" in browser.get(path + "?column=breakfast").text


@pytest.mark.parametrize(
    ("criterion", "answers", "remarks"),
    [
        ("gini", "i0=4/9&i1=0&gain=0.17", ["That is right"] * 3),
        ("gini", "i0=０．４４４&i1=0&gain=0.167", ["That is right"] * 3),
        ("gini", "i0=0.556&i1=1&gain=0.278", ["left out the “1 −”"] * 2 + ["averaged the children equally"]),
        ("gini", "i0=0.4&i1=x&gain=0.333", ["too few digits", "Type a number", "impurity left after"]),
        ("gini", "i0=0.3&i1=0&gain=0.275", ["Not quite", "That is right", "follows from your figures"]),
        ("entropy", "i0=0.637&i1=0&gain=0.216", ["natural logarithm", "That is right", "natural logarithm"]),
        ("entropy", "i0=-0.918&i1=0&gain=0.311", ["minus sign", "That is right", "That is right"]),
    ],
)
def test_checking_names_the_slip(new_browser, criterion, answers, remarks):
    browser = new_browser()
    path = paste(browser, "x,y\n" + "\n".join(map(",".join, zip("00000011", "AAAABBBB", strict=True))))
    act(browser, path, "configure", settings={"criterion": criterion})
    found = re.findall(r'role="status">([^<]*)', browser.get(f"{path}?check=1&{answers}", headers=HTMX).text)
    assert [remark in text for remark, text in zip(remarks, found, strict=True)] == [True] * 3, found


@pytest.mark.parametrize(
    ("query", "gain"),
    [
        ("", "0.125"),
        ("left_a=4&left_b=2", "0.167"),
        ("left_a=4&left_b=0&criterion=entropy", "1.000"),
        ("left_a=0&left_b=0", "0"),
    ],
)
def test_the_playground_works_out_the_gain(new_browser, query, gain):
    assert f") = {gain} Click a counter" in text_of(new_browser().get(f"/learn?view=playground&{query}"))
    assert new_browser().get("/learn?view=playground&a=0&b=0").status_code == 200


def test_a_lessons_table_follows_the_readers_language(new_browser):
    browser = new_browser()
    path = browser.post("/lessons", data={"lesson": "impurity"}).headers["location"]
    page = text_of(browser.get(path, headers={"Accept-Language": "ja"}))
    assert ("「朝食」" in page, "不合格" in page, "breakfast" in page) == (True, True, False)
    saved = browser.get(path + "/export/json").content
    assert browser.post("/api/sessions", files={"file": ("saved.json", saved)}).status_code == 201
