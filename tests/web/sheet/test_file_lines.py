"""The file's own lines on the Table screen, renaming a tree, and saving a large one."""

import gzip
import json
import random

import pytest
from starlette.testclient import TestClient

from tests.api import Api, Room
from tests.pages import HTMX, act, paste, text_of
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app

TITLED = "Confidential survey\ntown,n\nAyr,1\nEly,2\nTotal,3\n"


def mark(browser, path, line, name):
    return browser.post(path + "/reading", data={"remedy": json.dumps({"marks": {line: name}})}, headers=HTMX)


def test_one_click_changes_a_mark_and_undo_takes_it_back(new_browser):
    path = paste(browser := new_browser(), TITLED)
    assert "left out as titles or notes: 1, 5." in text_of(browser.get(path + "/table"))
    assert "3 rows · 2 columns" in text_of(mark(browser, path, 5, "data"))
    assert "2 rows · 2 columns" in text_of(act(browser, path + "/table", "undo"))


def test_a_mark_that_leaves_no_rows_is_refused_and_changes_nothing(new_browser):
    path = paste(browser := new_browser(), TITLED)
    assert "no rows under the header on line 5" in text_of(mark(browser, path, 5, "names"))
    assert "2 rows · 2 columns" in text_of(browser.get(path + "/table"))


def test_the_files_lines_are_for_the_owner_alone(api, new_browser):
    session = api.open(text=TITLED)
    page = new_browser().get(f"/s/{session.id}/table").text
    assert "Ayr" in page
    assert "Confidential" not in page


def test_the_api_names_the_lines_left_out_and_takes_marks(api):
    assert (
        "These lines were left out as titles or notes: 1, 5."
        in api.open(text=TITLED).document["table"]["notices"]
    )
    assert api.open(text=TITLED, marks='{"5": "data"}').document["table"]["rows"] == 3


def test_a_tree_can_be_renamed_by_the_api(api):
    assert api.open(sample="iris").do("rename", title=" Class\n2B ").document["title"] == "Class 2B"


def test_a_pasted_table_is_named_after_its_target(api):
    assert api.open(text=TITLED).document["title"] == "Predicting n"


def test_the_separator_menu_shows_a_bar(new_browser):
    path = paste(browser := new_browser(), "x|y\n1|a\n2|b\n")
    assert '<option value="|" selected>' in browser.get(path + "/table").text


def test_a_student_in_a_room_cannot_rename(api):
    assert Room(api.open(sample="iris")).join("Aki").attempt("rename", title="Mine").status_code == 403


def test_a_new_name_shows_in_the_bar_and_on_the_leave_page(new_browser):
    path = paste(browser := new_browser(), TITLED)
    assert "<b>Towns" in text_of(act(browser, path + "/table", "rename", title="<b>Towns"))
    assert "<b>Towns" in text_of(browser.get("/leave"))


@pytest.fixture
def small_server(tmp_path):
    settings = ServerSettings(database=f"sqlite:///{tmp_path}/wakagi.sqlite", max_upload_mb=1)
    with TestClient(create_app(settings)) as client:
        yield Api(client)


def test_a_table_at_the_upload_limit_is_saved_and_opens_again(small_server):
    chance = random.Random(0)
    rows = [
        f"{chance.random():.9f};{chance.random():.9f}".replace(".", ",") + f";{'ab'[row % 2]}"
        for row in range(39_000)
    ]
    session = small_server.open("\n".join(["x;y;z", *rows]).encode()).configure(test_share=0.2).do("grow")
    saved = session.do("rename", title="Large").request("GET", "/export/json").content
    again = small_server.open(saved)
    assert ".wakagi.json.gz" in session.request("GET", "/export/json").headers["content-disposition"]
    assert again.document["title"] == "Large"
    assert again.document["nodes"] == session.document["nodes"]
    assert again.request("GET", "/export/csv").content == session.request("GET", "/export/csv").content
    assert "damaged" in small_server.post(saved[:-5000]).json()["detail"]


def test_a_saved_file_that_unpacks_to_too_much_is_refused(small_server):
    assert small_server.post(gzip.compress(b'{"wakagi"' + b" " * 10_000_000)).status_code == 413


def test_a_table_stored_without_its_lines_gains_them_when_read_again(new_browser, monkeypatch):
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr("wakagi.table.structure.layout.marked_lines", lambda *_: ())
        path = paste(browser := new_browser(), TITLED)
    assert "Read the file again" in text_of(browser.get(path + "/table"))
    assert "Confidential survey" in text_of(
        browser.post(path + "/reading", data={"remedy": "{}"}, headers=HTMX)
    )


def test_the_number_of_lines_not_shown_is_translated(new_browser):
    path = paste(browser := new_browser(**{"Accept-Language": "ja"}), "x,y\n" + "1,a\n2,b\n" * 10)
    assert "ほか 16行" in text_of(browser.get(path + "/table"))
