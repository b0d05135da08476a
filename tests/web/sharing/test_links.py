"""Links that carry a tree, and the browser edition that makes them."""

import base64
import gzip
import html
import json
import random
import re
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from tests.pages import HTMX, act, open_sample, paste, text_of
from wakagi.lessons import lessons
from wakagi.settings import ServerSettings
from wakagi.table.samples import SAMPLES
from wakagi.web.app import create_app

SHELL = "https://school.example/trees/"
CLASS = "name,sleep,pet\nAiko,8,cat\nBen,6.50,dog\nChloe,9,cat\nDan,5,dog\nEmi,,cat\nFinn,4,dog\n"
# Links of each released format. Add to them; never remake them.
STORED = json.loads(Path(__file__).with_name("links.json").read_text("utf-8"))


@pytest.fixture
def teacher(new_database):
    """Someone in the browser edition. The other fixtures' browsers visit a server."""
    settings = ServerSettings(database=new_database("sqlite"), in_browser=True, public_url=SHELL)
    with TestClient(create_app(settings), follow_redirects=False) as client:
        yield client


def dialog(teacher, path, task=""):
    return teacher.post(path + "/link", data={"task": task}, headers=HTMX)


def payload(teacher, path, task=""):
    return re.search(f'value="{SHELL}#/open/([^"]+)"', dialog(teacher, path, task).text)[1]


def post(browser, payload):
    return browser.post("/open", data={"payload": payload}, headers=HTMX)


def opened(browser, payload):
    return re.search(r'href="(/s/\w+)"', post(browser, payload).text)[1]


def saved(browser, path):
    return browser.get(path + "/export/json").json()


def unpacked(payload):
    return gzip.decompress(base64.urlsafe_b64decode(payload[2:] + "==")).decode()


def packed(text):
    return "1." + base64.urlsafe_b64encode(gzip.compress(text.encode())).decode()


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_goes_by_its_name_with_its_tree_settings_and_test_rows(teacher, new_browser, sample):
    path, student = open_sample(teacher, sample), new_browser()
    act(teacher, path, "configure", settings={"test_share": 0.25, "max_depth": 2})
    act(teacher, path, "grow")
    link = payload(teacher, path)
    assert unpacked(link).count("\n") == 1
    assert saved(student, opened(student, link)) == saved(teacher, path)


@pytest.mark.parametrize("lesson", lessons())
def test_a_lessons_tree_goes_in_a_link(teacher, new_browser, lesson):
    started = teacher.post("/lessons", data={"lesson": lesson}).headers["location"]
    path, student = re.match(r"/s/\w+", started)[0], new_browser()
    assert saved(student, opened(student, payload(teacher, path))) == saved(teacher, path)


def test_every_kind_of_column_goes_in_a_link(teacher, new_browser):
    rows = (
        f"2026-03-{n + 1:02},{n % 9}:30,{('never', 'often', 'always')[n % 3]},{n}%,{'ab'[n // 9]}"
        for n in range(18)
    )
    path, student = (
        paste(teacher, "\n".join(["day,start,level,share,class", *rows]), shared=False),
        new_browser(),
    )
    act(teacher, path, "grow")
    theirs = saved(student, opened(student, payload(teacher, path)))
    assert {each["kind"] for each in theirs["columns"]} == {"date", "time", "ordered", "number", "category"}
    assert theirs == saved(teacher, path)


def test_an_edited_sample_goes_whole(teacher, new_browser):
    path, student = open_sample(teacher), new_browser()
    act(teacher, path, "configure", settings={"test_share": 0.25})
    act(teacher, path, "delete_rows", rows=[0, 7])
    theirs = saved(student, opened(student, payload(teacher, path)))
    assert len(theirs["columns"][0]["texts"]) == 148
    assert theirs == saved(teacher, path)


def test_a_link_holds_no_private_column(teacher, new_browser):
    link, student = payload(teacher, paste(teacher, CLASS, shared=False)), new_browser()
    assert not re.search('Aiko|"name":"name"', unpacked(link))
    assert [each["name"] for each in saved(student, opened(student, link))["columns"]] == ["sleep", "pet"]


def test_a_table_of_private_columns_gets_no_link(teacher):
    path = paste(teacher, "name,email\nAiko,a@school.example\nBen,b@school.example\n", shared=False)
    assert "Every column is private" in dialog(teacher, path).text


def test_the_task_stays_text_and_outlasts_a_change_and_its_undo(teacher, new_browser):
    student = new_browser()
    path = opened(student, payload(teacher, open_sample(teacher), "Is <b>x</b> < 3?\r\nなぜ？"))
    act(student, path, "grow")
    assert "Is &lt;b&gt;x&lt;/b&gt; &lt; 3? なぜ？" in act(student, path, "undo").text


def test_the_same_link_continues_the_visitors_own_tree(teacher, new_browser):
    original, student = open_sample(teacher), new_browser()
    link = payload(teacher, original, "One")
    path = opened(student, link)
    act(student, path, "grow")
    student.post(path + "/copies")
    assert opened(student, link + ".") == path
    assert opened(student, payload(teacher, original, "Two")) != path
    assert opened(new_browser(), link) != path
    assert new_browser().get(path).status_code == 403


def test_a_deleted_tree_starts_afresh_from_its_link(teacher):
    link = payload(teacher, open_sample(teacher))
    path = opened(teacher, link)
    teacher.post(path + "/delete")
    assert opened(teacher, link) != path


def test_only_a_short_link_has_a_qr_code(teacher):
    path = open_sample(teacher)
    assert 'class="qr"' in dialog(teacher, path, "Find the best first question.").text
    act(teacher, path, "delete_rows", rows=[0])
    assert 'class="qr"' not in dialog(teacher, path).text


def test_a_large_table_is_offered_as_a_file_with_the_task_and_no_private_column(teacher, new_browser):
    draw, student = random.Random(0).random, new_browser()
    table = "name,x,y\n" + "".join(f"Aiko{row},{draw()},{'ab'[row % 2]}\n" for row in range(3000))
    reply = dialog(teacher, paste(teacher, table, shared=False), "Split x & y")
    assert "#/open/" not in reply.text
    file = teacher.get(html.unescape(re.search(r'href="([^"]+/handout[^"]*)"', reply.text)[1])).content
    assert b"Aiko" not in file
    read = student.post("/tables", files={"file": ("task.json", file)}, headers=HTMX)
    assert "Split x & y" in text_of(student.get(re.search(r"/s/\w+", read.text)[0]))


@pytest.mark.parametrize("name", STORED)
def test_a_link_of_a_released_format_opens_unchanged(new_browser, name):
    student, expected = new_browser(), STORED[name]
    path = opened(student, expected["payload"])
    assert student.get(path + "/export/rules").text.splitlines() == expected["rules"]
    assert saved(student, path)["test_rows"] == expected["test_rows"]
    assert expected["task"] in text_of(student.get(path))


@pytest.mark.parametrize("name", STORED)
def test_a_link_cut_short_or_mistyped_says_so_and_stores_nothing(new_browser, name):
    student, whole = new_browser(), STORED[name]["payload"]
    places = [*range(30, len(whole) - 2, 23), len(whole) - 2]
    broken = [whole[:at] for at in (0, 1, 2, *places)]
    broken += [whole[:at] + "AB"[whole[at] == "A"] + whole[at + 1 :] for at in places]
    assert [each for each in broken if "cut short or damaged" not in post(student, each).text] == []
    assert "holds no work" in student.get("/leave").text


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "[]\n",
        lambda text: text.replace('"iris"', '"no such sample"'),
        lambda text: text.replace('"iris"', "null"),
        lambda text: text.replace('"iris"', '"cars"'),
        lambda text: text + "{}\n",
        lambda text: text.replace("{", "{" + " " * 2**21, 1),
    ],
    ids=["no tree", "unknown sample", "no table", "another table", "no column", "unpacks too far"],
)
def test_a_whole_link_with_the_wrong_content_is_refused(new_browser, change):
    text = change(unpacked(STORED["1: a sample"]["payload"]))
    assert "cut short or damaged" in post(new_browser(), packed(text)).text


def test_a_link_from_a_later_release_says_so(new_browser):
    assert "newer Wakagi" in post(new_browser(), "2.abc").text


@pytest.mark.parametrize(
    "route",
    [
        "GET /j",
        "GET /resume",
        "GET {}/live",
        "GET {}/room",
        "POST {}/share",
        "POST {}/resume-link",
        "POST /api/rooms",
    ],
)
def test_the_browser_edition_has_no_route_that_needs_a_server(teacher, route):
    assert teacher.request(*route.format(open_sample(teacher)).split()).status_code in (404, 405)


def test_the_browser_edition_opens_no_room_on_a_lesson(teacher):
    lesson = re.search(r'name="lesson" value="([^"]+)"', teacher.get("/learn").text)[1]
    assert "needs a server" in teacher.post("/lessons", data={"lesson": lesson, "room": True}).text


@pytest.mark.parametrize("screen", ["/", "/learn", "/leave", "{}", "{}/table", "{}/share", "{}/export"])
def test_the_browser_edition_offers_nothing_that_needs_a_server(teacher, screen):
    page = teacher.get(screen.format(open_sample(teacher))).text
    assert re.findall(r'/(?:j|live|room|resume-link)"|name="room"|[Tt]he server|\bAPI\b', page) == []


def test_leaving_the_browser_edition_offers_each_file_and_then_deletes(teacher):
    path = open_sample(teacher)
    assert f'href="{path}/export/json"' in teacher.get("/leave").text
    teacher.post("/leave")
    assert "not in this browser" in teacher.get(path).text


def test_only_the_browser_edition_has_a_folder_in_its_public_address():
    with pytest.raises(ValueError, match="root_path"):
        ServerSettings(public_url=SHELL)
