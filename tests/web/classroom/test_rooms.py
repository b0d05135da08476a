import csv
import io
import re
import time

import pytest

from tests.api import Api, Room, on_both_databases
from tests.pages import HTMX, act, holding, resume_key, text_of
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE

pytestmark = on_both_databases

PETAL = {"column": "petal_length_cm", "threshold": 3.33}


@pytest.fixture
def iris(api):
    return api.open(sample="iris")


def join(browser, room, name, **answers):
    response = browser.post("/j", data={"code": room.code, "name": name, **answers})
    assert response.status_code == 303, response.text
    return response.headers["location"]


def test_students_start_from_the_teachers_tree_and_undo_stops_there(iris):
    room = Room(iris.configure(criterion="entropy").do("split", node="r"))
    ann, bob = (
        room.join("Ann"),
        room.join("Bob", room.code.lower().translate({c: c + 0xFEE0 for c in range(33, 127)})),
    )
    assert (ann.nodes, ann.document["settings"]) == (iris.nodes, iris.document["settings"])
    assert ann.attempt("undo").status_code == 422
    ann.do("split", node="r-1")
    students = room.get().json()["students"]
    assert [
        (each["name"], each["session"], each["leaves"], each["train"], each["sealed"]) for each in students
    ] == [
        ("Ann", ann.id, 3, 0.96, None),
        ("Bob", bob.id, 2, pytest.approx(2 / 3), None),
    ]
    assert iris.request("DELETE").status_code == 204
    assert bob.do("grow").correct == 146


def test_a_name_never_takes_over_a_tree(iris):
    room = Room(iris)
    room.join("03"), room.join("Ann")
    for name, words in (
        ("３", "is taken"),
        (" ann ", "is taken"),
        ("", "Type a seat"),
        ("x" * 31, "at most 30"),
    ):
        response = room.knock(name)
        assert (response.status_code, words in response.json()["detail"]) == (422, True)


def test_a_closed_room_and_a_lapsed_code_admit_no_one_until_the_teacher_acts(iris, monkeypatch):
    room = Room(iris)
    room.do("configure", settings={"closed": True})
    assert room.knock("late").status_code == 403
    room.do("configure", settings={"closed": False})
    next_week = time.time() + 7 * 86400 + 5
    monkeypatch.setattr("wakagi.store.rooms.time", type("Clock", (), {"time": lambda: next_week}))
    assert room.knock("late").status_code == 404
    room.do("renew_code")
    room.join("late")


def test_wrong_codes_stop_one_browser_long_before_they_stop_its_school(iris, new_browser, monkeypatch):
    monkeypatch.setattr("wakagi.store.rates._minute", lambda: 10**9)
    room, guesser = Room(iris), new_browser("192.0.2.1")
    guesser.get("/")
    assert [guesser.get("/j/222222").status_code for _ in range(40)] == [404] * 10 + [429] * 30
    join(new_browser("192.0.2.1"), room, "honest")
    script = Api(new_browser("192.0.2.1")).client
    statuses = [
        script.post("/api/rooms/join", json={"code": "222222", "name": "x"}).status_code for _ in range(291)
    ]
    assert statuses == [404] * 290 + [429]
    join(new_browser("192.0.2.2"), room, "elsewhere")


def test_a_browser_that_has_joined_may_continue_or_give_its_seat_up(iris, new_browser):
    room, browser = Room(iris), new_browser()
    first = join(browser, room, "12")
    assert "Continue as 12" in browser.get(f"/j/{room.code}").text
    refused = browser.post("/j", data={"code": room.code, "name": "12"})
    assert (refused.status_code, 'value="12"' in refused.text, browser.get(first).status_code) == (
        422,
        True,
        200,
    )
    second = join(browser, room, "13")
    assert (browser.get(first).status_code, browser.get(second).status_code) == (403, 200)


@pytest.mark.parametrize("answer", [{}, {"device": "shared"}, {"device": "own"}])
def test_a_seat_and_its_copies_outlast_the_browser_only_on_ones_own_device(iris, new_browser, answer):
    room, browser, is_own = Room(iris), new_browser(), answer == {"device": "own"}
    seat = join(browser, room, "12", **answer)
    holding(browser, resume_key(browser, seat))
    copy = browser.post(seat + "/copies").headers["location"]
    paths = [
        seat,
        copy,
        *(browser.post(at).headers["location"] for at in (copy + "/copies", seat + "/forest/copies")),
    ]
    browser.cookies.jar.clear_session_cookies()
    assert ("Continue as 12" in browser.get(f"/j/{room.code}").text) == is_own
    assert [act(browser, path, "grow").status_code for path in paths] == [200 if is_own else 403] * 4


def test_a_seats_link_opened_on_another_device_ends_with_that_browser(iris, new_browser):
    browser = new_browser()
    seat = join(browser, Room(iris), "12", device="own")
    other = holding(new_browser(), resume_key(browser, seat))
    assert other.get(seat).status_code == 200
    other.cookies.jar.clear_session_cookies()
    assert other.get(seat).status_code == 403


@pytest.mark.parametrize(
    "rule", [None, {"may_grow": False}, {"hide_gains": True}, {"max_leaves": 3}, {"lock_settings": True}]
)
def test_no_copy_is_made_while_the_room_forbids_what_a_copy_allows(iris, new_browser, rule):
    room = Room(iris)
    student = room.join("1")
    browser, path = holding(new_browser(), student.key), f"/s/{student.id}"

    def statuses():
        pages = [browser.post(path + rest).status_code for rest in ("/copies", "/forest/copies")]
        return [student.request("POST", "/copies").status_code, *pages]

    assert statuses() == [201, 303, 303]
    room.do("configure", settings=rule) if rule else room.do("pause")
    assert statuses() == [403] * 3
    assert student.client.post(student.path + "/copies", headers=room.headers).status_code == 201


def test_the_room_dialog_lists_the_columns_that_students_get_and_those_they_do_not(api, new_browser):
    table = api.open(text="secret,x,y\n5,1,A\n5,2,B\n6,3,B").do("set_column", column="secret", use=False)
    dialog = text_of(holding(new_browser(), table.key).get(f"/s/{table.id}/room"))
    assert "Students get these columns x y These columns stay private secret" in dialog
    assert [column["name"] for column in Room(table).join("1").document["table"]["columns"]] == ["x", "y"]


@pytest.mark.parametrize(
    ("options", "nodes"),
    [({"hide_gains": True}, 1), ({"hide_gains": True, "keep_splits": True}, 3), ({"keep_splits": False}, 1)],
)
def test_with_gains_hidden_the_teachers_splits_are_handed_out_only_on_request(iris, options, nodes):
    assert len(Room(iris.do("split", node="r"), **options).join("1").nodes) == nodes


def test_the_teachers_splits_are_never_kept_beside_a_sealed_set(iris):
    asked = {"session": iris.do("split", node="r").id, "sealed_share": 0.3, "keep_splits": True}
    assert iris.client.post("/api/rooms", json=asked, headers=iris.headers).status_code == 422


def test_a_student_who_finds_the_teachers_own_split_is_in_the_reveal(iris, new_browser):
    room = Room(iris.do("split", node="r", split=PETAL), hide_gains=True)
    room.join("1").do("split", node="r", split=PETAL)
    room.do("show_gains")
    assert holding(new_browser(), room.key).get(f"/r/{room.id}").text.count('class="vote"') == 1


def test_handing_in_again_keeps_the_reason_unless_a_new_one_is_given(iris):
    room = Room(iris, ask_reason=True)
    student = room.join("1")
    student.request("POST", "/hand-in", json={"reason": "Simple."})
    room.do("configure", settings={"ask_reason": False})
    for body, reason in (({}, "Simple."), ({"reason": "Better."}, "Better.")):
        assert student.request("POST", "/hand-in", json=body).status_code == 204
        assert room.get().json()["students"][0]["reason"] == reason


def test_on_shared_computers_a_students_right_ends_with_the_browser(iris, new_browser):
    room, browser = Room(iris, shared_computers=True), new_browser()
    assert "Whose device" not in browser.get(f"/j/{room.code}").text
    path = join(browser, room, "12", device="own")
    other = holding(new_browser(), resume_key(browser, path))
    for each in browser, other:
        assert each.get(path).status_code == 200
        each.cookies.jar.clear_session_cookies()
        assert each.get(path).status_code == 403


def test_saying_later_that_computers_are_shared_reaches_the_students_already_in(iris, new_browser):
    room, browser = Room(iris), new_browser()
    path = join(browser, room, "12", device="own")
    room.do("configure", settings={"shared_computers": True})
    assert browser.get(path, headers=HTMX).status_code == 200
    copy = browser.post(path + "/copies").headers["location"]
    assert (act(browser, path, "grow").status_code, act(browser, copy, "grow").status_code) == (200, 200)
    browser.cookies.jar.clear_session_cookies()
    assert (browser.get(path).status_code, act(browser, copy, "grow").status_code) == (403, 403)


def test_a_resume_link_gives_up_the_browsers_other_seat(iris, new_browser):
    room, browser = Room(iris), new_browser()
    first, second = join(browser, room, "1"), room.join("2")
    holding(browser, second.key)
    assert (browser.get(first).status_code, browser.get(f"/s/{second.id}").status_code) == (403, 200)


def test_undo_and_redo_obey_locks_set_since(iris):
    room = Room(iris, may_edit=True)
    ann, bob = room.join("Ann").configure(max_depth=9).do("undo"), room.join("Bob")
    bob.do("delete_rows", rows=[0]).do("split", node="r")
    room.do("configure", settings={"lock_settings": True, "may_edit": False})
    assert (ann.attempt("redo").status_code, bob.do("undo").attempt("undo").status_code) == (403, 403)


def test_a_tree_over_the_budget_is_neither_handed_in_nor_handed_out(iris):
    room = Room(iris)
    ann = room.join("Ann").do("grow")
    room.do("configure", settings={"max_leaves": 2})
    refusal = ann.request("POST", "/hand-in", json={})
    assert (refusal.status_code, "limit on leaves" in refusal.json()["detail"]) == (422, True)
    assert ann.do("unsplit", node="r-1").request("POST", "/hand-in", json={}).is_success
    asked = {"session": iris.do("grow").id, "max_leaves": 2}
    assert iris.client.post("/api/rooms", json=asked, headers=iris.headers).status_code == 422


def test_the_teacher_hands_out_a_new_link_renames_and_removes(iris, new_browser):
    room = Room(iris)
    teacher, ann, bob = holding(new_browser(), room.key), room.join("Ann"), room.join("Bob")
    home = holding(new_browser(), resume_key(teacher, f"/r/{room.id}", student=ann.id))
    assert (ann.request("GET").status_code, act(home, f"/s/{ann.id}", "grow").status_code) == (403, 200)
    assert room.attempt("rename", session=ann.id, name="BOB").status_code == 422
    assert room.attempt("remove", session=iris.id).status_code == 404
    room.do("rename", session=ann.id, name="Anna")
    assert [each["name"] for each in room.do("remove", session=bob.id)] == ["Anna"]
    assert bob.request("GET").status_code == 404


@pytest.mark.parametrize(
    ("settings", "command"),
    [
        ({"lock_settings": True}, {"type": "configure", "settings": {"max_depth": 9}}),
        ({"lock_settings": True}, {"type": "grow", "depth": 9}),
        ({"may_grow": False}, {"type": "grow"}),
        ({}, {"type": "set_cell", "row": 0, "column": "species", "value": "x"}),
        ({"sealed_share": 0.3}, {"type": "set_target", "column": "sepal_length_cm"}),
    ],
)
def test_what_the_teacher_forbids_is_refused(iris, settings, command):
    assert Room(iris, **settings).join("1").attempt(**command).status_code == 403
    assert Room(iris, may_edit=True).join("1").attempt(**command).status_code == 200


def test_the_leaf_budget_bounds_growth_and_splits(iris):
    student = Room(iris, max_leaves=3).join("1").do("grow")
    assert len(student.leaves) == 3
    assert student.attempt("split", node="r-1-0").status_code == 422
    student.do("split", node="r-1", split={"column": "sepal_width_cm", "threshold": 3})


def test_pause_is_enforced_by_the_server(iris, new_browser):
    room = Room(iris)
    student = room.join("1").do("split", node="r")
    room.do("pause")
    assert [student.attempt("undo").status_code, student.request("POST", "/hand-in").status_code] == [
        403,
        403,
    ]
    page = holding(new_browser(), student.key).get(f"/s/{student.id}").text
    assert ("paused the class" in page, "data-node" in page) == (True, False)
    room.do("resume")
    student.do("undo")


def test_hidden_gains_are_refused_by_every_call_until_the_reveal(iris):
    room = Room(iris, hide_gains=True)
    student = room.join("1").do("split", node="r", split=PETAL)

    def statuses():
        calls = [
            ("GET", "/nodes/r/candidates"),
            ("GET", "/depth-curve"),
            ("GET", "/forest?trees=2"),
            ("POST", "/copies"),
        ]
        replies = [student.request(*call) for call in calls]
        return [
            reply.status_code
            for reply in (*replies, student.attempt("split", node="r-1"), student.attempt("grow"))
        ]

    assert (statuses(), student.nodes["r"]["gain"], student.get("/evaluation")["importance"]) == (
        [403] * 6,
        None,
        {},
    )
    assert student.client.get(student.path + "/nodes/r/candidates", headers=room.headers).status_code == 200
    room.do("show_gains")
    assert statuses() == [200, 200, 200, 201, 200, 200]


def hidden_pages(api, new_browser, target):
    """Every page of a hidden room whose variables are always the same."""
    rows = "\n".join(f"{x},{x * 7 % 12},{'pqrs'[x % 4]},{y}" for x, y in enumerate(target))
    room = Room(
        api.open(text="a,b,c,y\n" + rows, task="regression" if "9" in target else "classification"),
        hide_gains=True,
    )
    student = room.join("1").configure(min_gain=0.2)
    browser, path = holding(new_browser(), student.key), f"/s/{student.id}"
    rests = [
        "",
        "?play=0",
        "?column=a",
        "?column=b&near=0.45",
        "?column=c",
        "?column=c&right=1",
        "?column=a&cut=99",
    ]
    rests += [f"/{study.name}?view={view}" for study in (EVALUATE, FOREST) for view in study.views]
    pages = [browser.get(path + rest, headers=HTMX).text for rest in rests]
    assert browser.get(path + "?column=a&candidates=0", headers=HTMX).status_code == 403
    student.do("split", node="r", split={"column": "a", "threshold": 2})
    teacher = holding(new_browser(), room.key)
    return pages + [
        teacher.get(at, headers=HTMX).text for at in (path + "?node=r", f"/r/{room.id}", f"/r/{room.id}?a=1")
    ]


@pytest.mark.parametrize("targets", [("AAAAABBBBBBB", "ABBBABBBABBA"), ("111119999999", "199919991991")])
def test_no_page_of_a_hidden_room_depends_on_where_the_best_split_is(api, new_browser, targets):
    choices = r'data-curve="\w+"|aria-valuenow="[^"]*"|id="threshold"[^>]*|id="category-[\d-]+"'
    choices += r'|class="side"|<option[^>]*selected'
    first, second = (hidden_pages(api, new_browser, target) for target in targets)
    for ours, theirs in zip(first, second, strict=True):
        assert re.findall(choices, ours) == re.findall(choices, theirs)
    assert "apply-button" not in first[0]
    for page in first + second:
        assert not re.search(
            r'class="(gain|peak|badge|groupings|importance)"|gain \d|gain too|short of|<math|\)²', page
        )


def test_sealed_rows_are_nowhere_in_a_students_table_and_opening_freezes_the_scores(api):
    rows = [(x, "AB"[x >= 20]) for x in range(40)]
    source = api.open(text="x,y\n" + "\n".join(f"{x},{y}" for x, y in rows))
    assert (
        source.client.post(
            "/api/rooms",
            json={"session": source.id, "sealed_share": 0.3, "may_edit": True},
            headers=source.headers,
        ).status_code
        == 422
    )
    room = Room(source, sealed_share=0.3, ask_reason=True)
    ann, bob = room.join("Ann"), room.join("=Bob")
    kept = {row[0] for row in ann.get("/rows")["rows"]}
    sealed = [(x, y) for x, y in rows if x not in kept]
    assert sorted(y for _, y in sealed) == ["A"] * 6 + ["B"] * 6
    ann.do("split", node="r", split={"column": "x", "threshold": 15})
    assert ann.request("POST", "/hand-in").status_code == 422
    assert ann.request("POST", "/hand-in", json={"reason": "+中央で分けた"}).status_code == 204
    ann.do("unsplit", node="r")
    expected = [sum((x >= 15) == (y == "B") for x, y in sealed) / 12, 0.5]
    assert [each["sealed"] for each in room.get().json()["students"]] == [None, None]
    assert [each["sealed"] for each in room.do("open_sealed")] == expected
    bob.do("grow")
    assert [(each["leaves"], each["sealed"]) for each in room.do("open_sealed")] == [
        (2, expected[0]),
        (1, 0.5),
    ]
    assert bob.request("POST", "/hand-in", json={"reason": "late"}).status_code == 403

    file = room.get("/class.csv").content
    header, first, second = csv.reader(io.StringIO(file.decode("utf-8-sig")))
    assert (file[:3], header[0], first[-1], second[0]) == (b"\xef\xbb\xbf", "name", "'+中央で分けた", "'=Bob")


def test_a_regression_room_is_scored_by_rmse(api, new_browser, monkeypatch):
    monkeypatch.setattr("wakagi.classroom.hidden_test_set.secrets.randbits", lambda bits: 1)
    room = Room(api.open(sample="cars"), sealed_share=0.5)
    room.join("1").do("grow")
    assert 3 < room.do("open_sealed")[0]["sealed"] < 5
    assert "RMSE" in holding(new_browser(), room.key).get(f"/r/{room.id}?view=results").text


def test_the_board_hides_names_until_asked_and_replays_each_step(iris, new_browser):
    room = Room(iris)
    teacher, board = holding(new_browser(), room.key), f"/r/{room.id}"
    student = room.join("<b>Secret").do("split", node="r", split=PETAL).do("undo").do("grow")
    for rest in ("", "?view=results", "?view=settings", "?a=1"):
        assert "Secret" not in teacher.get(board + rest).text
    assert "Secret" not in teacher.get(f"/s/{student.id}").text
    sizes = [
        re.search(r"Otter (\d)", text_of(teacher.get(f"{board}?a=1&step={step}")))[1] for step in range(4)
    ]
    assert sizes == ["1", "2", "1", "5"]
    room.do("configure", settings={"show_names": True})
    assert "&lt;b&gt;Secret" in teacher.get(board).text


def test_a_room_is_reused_afresh_and_deleting_it_deletes_only_its_own_students(iris, new_browser):
    room = Room(iris, hide_gains=True, sealed_share=0.2)
    student, teacher = room.join("1"), holding(new_browser(), room.key)
    room.do("show_gains")
    board = teacher.post(f"/r/{room.id}/copies").headers["location"]
    assert room.client.delete(room.path, headers=room.headers).status_code == 204
    assert (student.request("GET").status_code, room.knock("2").status_code) == (404, 404)
    page = teacher.get(board)
    assert re.search("Show students the curves .* Reveal the test set", text_of(page))
    assert (
        room.join("1", "".join(re.search(r"<span>(\w{3})</span><span>(\w{3})", page.text).groups())).nodes[
            "r"
        ]["rows"]
        == 120
    )
    assert "30 test rows are hidden" in teacher.get(board + "?view=results").text
