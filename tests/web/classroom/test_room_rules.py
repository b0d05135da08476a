"""The tabs, labels and names that a teacher chooses, and what a student who is left out is told."""

import pytest

from tests.api import Room
from tests.pages import HTMX, act, holding, open_sample, text_of


@pytest.fixture
def iris(api):
    return api.open(sample="iris")


@pytest.mark.parametrize(
    ("tab", "call"), [("table", "/rows"), ("evaluate", "/evaluation"), ("forest", "/forest?trees=2")]
)
def test_a_tab_that_is_turned_off_is_closed_to_students_only(iris, new_browser, tab, call):
    room = Room(iris, tabs=list({"table", "evaluate", "forest"} - {tab}))
    student = room.join("1")
    browser, home = holding(new_browser(), student.key), f"/s/{student.id}"
    assert f'href="{home}/{tab}"' not in browser.get(home).text
    assert browser.get(f"{home}/{tab}").headers["location"] == home
    assert act(browser, f"{home}/{tab}", "split", node="r").status_code == 403
    assert student.client.get(student.path + call, headers=student.headers).status_code == 403
    assert student.client.get(student.path + call, headers=room.headers).status_code == 200
    room.do("configure", settings={"tabs": [tab]})
    assert browser.get(f"{home}/{tab}").status_code == 200


def test_a_room_can_require_a_label_on_every_leaf(iris):
    iris.do("split", node="r").do("label", node="r-0", **{"class": "setosa"})
    student = Room(iris, must_label=True).join("1")
    assert "2 leaves have no label" in student.request("POST", "/hand-in", json={}).text
    student.do("label", node="r-0", **{"class": "setosa"})
    assert "1 leaf has no label" in student.request("POST", "/hand-in", json={}).text
    student.do("label", node="r-1", **{"class": "virginica"})
    assert student.request("POST", "/hand-in", json={}).status_code == 204


def test_only_a_student_who_missed_the_test_is_told_so(iris, new_browser):
    room = Room(iris, sealed_share=0.3)
    early = room.join("early")
    room.do("open_sealed")
    for student, is_told in (early, False), (room.join("late"), True):
        page = text_of(holding(new_browser(), student.key).get(f"/s/{student.id}"))
        assert ("revealed before you joined" in page) == is_told


def test_a_student_signed_out_by_a_new_link_is_told_whom_to_ask(iris, new_browser):
    room = Room(iris)
    student = room.join("1")
    browser = holding(new_browser(), student.key)
    holding(new_browser(), room.key).post(f"/r/{room.id}/resume-link", data={"student": student.id})
    assert "ask your teacher for your new link" in text_of(browser.get(f"/s/{student.id}"))


def test_a_reused_room_takes_its_own_title(iris, new_browser):
    room = Room(iris, title="2A")
    teacher = holding(new_browser(), room.key)
    again = teacher.post(f"/r/{room.id}/copies", data={"title": "2B"}).headers["location"]
    assert "<title>2B · " in teacher.get(again).text
    assert "<title>2A · " in teacher.get(f"/r/{room.id}").text


def test_a_page_names_a_field_by_its_label(new_browser):
    teacher = new_browser()
    refusal = teacher.post(open_sample(teacher) + "/room", data={"max_leaves": 0}, headers=HTMX)
    assert "“Limit on leaves” must be at least 1." in text_of(refusal)


@pytest.mark.parametrize(
    ("ticked", "is_on"),
    [
        ({"may_grow": ["false", "true"], "tabs": ["grow", "table"]}, "true"),
        ({"may_grow": "false", "tabs": "grow"}, "false"),
    ],
)
def test_the_dialogs_boxes_mean_the_same_as_the_switches_in_settings(new_browser, ticked, is_on):
    teacher = new_browser()
    board = teacher.post(open_sample(teacher) + "/room", data=ticked).headers["location"]
    settings = teacher.get(board + "?view=settings").text
    for switch in ("may_grow", "tab-table"):
        assert f'id="set-{switch}" class="switch" role="switch" aria-checked="{is_on}"' in settings
