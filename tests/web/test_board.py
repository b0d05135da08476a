"""What the teacher's board and results show of a class."""

import html
import re

import pytest

from tests.api import Room
from tests.pages import holding, text_of
from wakagi.cache import derived
from wakagi.charts.plot import score_plot
from wakagi.lessons import lessons
from wakagi.web.views.results import side_by_side

SEPAL = {"column": "sepal_width_cm", "threshold": 3.05}
PRICES = b"size,kind,price\n" + b"".join(
    b"%d,%s,%d\n" % (size, b"ab"[size > 9 :][:1], size * 7919 % 20 * 1000) for size in range(20)
)


def board(new_browser, room, query="", **headers):
    response = holding(new_browser(**headers), room.key).get(f"/r/{room.id}{query}")
    assert response.status_code == 200
    return response


def test_only_a_students_own_cut_on_the_rooms_curves_is_a_vote(api, new_browser):
    room = Room(api.open(sample="iris").do("split", node="r"), may_edit=True)
    room.join("idle")
    room.join("voter").do("split", node="r", split=SEPAL)
    room.join("entropy").configure(criterion="entropy").do("split", node="r", split=SEPAL)
    room.join("edited").do("set_cell", row=0, column="species", value="virginica").do(
        "split", node="r", split=SEPAL
    )
    room.join("target").do("set_target", column="petal_width_cm").do("split", node="r", split=SEPAL)
    assert re.findall(r'class="vote".*<title>(.*?)</title>', board(new_browser, room).text) == ["#2: 3.05"]


def test_results_leave_out_a_student_who_predicts_something_else(api, new_browser):
    room = Room(api.open(PRICES, target="kind"), may_edit=True)
    room.join("1").do("grow")
    room.join("2").do("set_target", column="price", task="regression")
    text = text_of(board(new_browser, room, "?view=results"))
    assert "#1 2 100% Left out, because they predict something else: 1" in text


def test_results_list_hand_ins_and_reasons_but_no_hidden_score(api, new_browser):
    room = Room(api.open(sample="iris"), hide_gains=True)
    room.join("1")
    room.join("2").do("split", node="r", split=SEPAL).request("POST", "/hand-in", json={"reason": "Wide."})
    text = text_of(board(new_browser, room, "?view=results"))
    assert "Handed in: 1 of 2. name leaves handed in #1 1 #2 2 ✓ Wide." in text


@pytest.mark.parametrize("language", ["en", "ja"])
def test_no_confirmation_starts_with_a_name_which_htmx_might_run(api, new_browser, language):
    room = Room(api.open(sample="iris"), show_names=True)
    room.join("js:1")
    page = board(new_browser, room, "?view=settings", **{"accept-language": language}).text
    named = [text for text in map(html.unescape, re.findall('hx-confirm="(.*?)"', page)) if "js:1" in text]
    assert (f'lang="{language}"' in page[:50], [text.startswith("js:") for text in named]) == (
        True,
        [False] * 2,
    )


def test_a_student_past_the_last_step_has_finished(app, new_browser):
    teacher = new_browser()
    path = teacher.post("/lessons", data={"lesson": "first-tree", "room": True}).headers["location"]
    code = "".join(re.search(r"<span>(\w{3})</span><span>(\w{3})", teacher.get(path).text).groups())
    seat = new_browser().post("/j", data={"code": code, "name": "1"}).headers["location"]
    steps = len(lessons()["first-tree"].steps)
    for step, caption in ((steps - 1, f"Lesson step {steps}"), (steps, "Finished")):
        app.state.services.sessions.note(seat.removeprefix("/s/"), lesson_step=step)
        assert caption in text_of(teacher.get(path))


def test_a_student_is_told_both_scores_of_a_regression_tree(api, new_browser):
    room = Room(api.open(sample="cars"), sealed_share=0.5)
    student = room.join("1").do("split", node="r")
    (marks,) = room.do("open_sealed")
    text = text_of(holding(new_browser(), student.key).get(f"/s/{student.id}"))
    told = re.search(r"\(2 leaves\): training RMSE ([\d.]+), sealed RMSE ([\d.]+)", text).groups()
    assert list(map(float, told)) == pytest.approx([marks["train"], marks["sealed"]], abs=0.01)


def test_only_dots_that_collide_are_moved_apart():
    plot = score_plot([0, 6], [0.5, 1], shares=True)
    left, right, *others = side_by_side(plot, [2, 2, 2, 5], [0.9, 0.9, 0.6, 0.9]).tolist()
    assert (1.6 < left < 2 < right < 2.4, others) == (True, [2, 5])


def test_score_ticks_stay_within_what_a_score_can_be():
    def labels(scores, shares):
        return [label for _, label in score_plot([1, 2], scores, shares=shares).y_ticks]

    assert labels([0, 1], True) == ["0%", "50%", "100%"]
    assert labels([0.5, 2000], True) == ["0%"]
    assert labels([0, 8000], False) == ["0", "2,000", "4,000", "6,000", "8,000"]


def test_the_pruning_picture_outlives_the_cached_tree(api, new_browser, monkeypatch):
    iris = api.open(sample="iris").do("grow")
    browser, address = holding(new_browser(), iris.key), f"/s/{iris.id}/evaluate?view=prune&step=2"
    first, get = browser.get(address).text, derived.get
    monkeypatch.setattr(
        type(derived),
        "get",
        lambda _, key, make, *rest: make() if key[0] == "tree" else get(key, make, *rest),
    )
    assert browser.get(address).text.count(" fallen") == first.count(" fallen") > 0
