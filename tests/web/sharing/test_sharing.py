from pathlib import Path

import pytest
from starlette.testclient import TestClient

from tests.api import Api, Session, on_both_databases
from tests.pages import HTMX, act, open_sample, paste, resume_key, text_of
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app

NAMES = ["Aoi Secret", "Ben Secret", "Chie Secret", "Dan Secret", "Emi Secret", "Fay Secret"]
CLASS_LIST = "Secret title\n\nname,hours,result\n" + "\n".join(
    f"{name},{hours},{'pass' if hours > 3 else 'fail'}" for hours, name in enumerate(NAMES, 1)
)


def test_the_cookie_is_hidden_from_scripts_and_secure_only_where_it_can_be(new_browser):
    plain = new_browser().get("/").headers["set-cookie"].lower()
    assert ("httponly" in plain, "samesite=lax" in plain, "secure" in plain) == (True, True, False)
    assert "secure" in new_browser().get("https://testserver/").headers["set-cookie"].lower()


def test_a_viewer_sees_and_copies_but_cannot_write(api, new_browser):
    iris, viewer = api.open(sample="iris").do("grow"), new_browser()
    assert viewer.get(iris.path).json()["nodes"] == iris.document["nodes"]
    assert viewer.post(iris.path + "/commands", json={"type": "undo"}).status_code == 403
    assert "Make your own copy" in act(viewer, f"/s/{iris.id}", "undo").text
    response = viewer.post(iris.path + "/copies")
    copy = Session(viewer, response.json())
    assert (copy.nodes, iris.id in response.text) == (iris.nodes, False)
    assert copy.attempt("undo").status_code == 422
    assert list(copy.do("unsplit", node="r").nodes) != [node["id"] for node in iris.get()["nodes"]]
    assert viewer.delete(iris.path, headers=copy.headers).status_code == 403


def test_columns_not_in_use_reach_the_owner_alone(api, new_browser):
    owner, viewer = new_browser(), new_browser()
    path = paste(owner, CLASS_LIST)
    act(owner, path, "set_column", column="name", use=True)
    act(owner, path, "split", node="r", split={"column": "name", "groups": [NAMES[:3], NAMES[3:]]})
    act(owner, path, "set_column", column="name", use=False)
    assert "Aoi Secret" in owner.get(path + "/table").text
    json_path = path.replace("/s/", "/api/sessions/")
    seen = [viewer.get(path + rest) for rest in ("", "?column=name&sort=name", "/table", "/share")]
    seen += [viewer.get(json_path + rest) for rest in ("", "/rows", "/nodes/r/candidates")]
    copy = Session(viewer, viewer.post(json_path + "/copies").json())
    seen += [copy.request("GET"), copy.request("GET", "/rows")]
    seen.append(viewer.get(viewer.post(path + "/copies").headers["location"] + "/table"))
    for response in seen:
        assert response.status_code == 200
        assert "Secret" not in response.text
        assert "splits on name" not in response.text
    assert copy.attempt("set_column", column="name", use=True).status_code == 422


def test_stopping_sharing_closes_the_link_until_it_is_shared_again(new_browser):
    owner, viewer = new_browser(), new_browser()
    path = open_sample(owner)
    owner.post(path + "/share", data={"shared": False})
    closed = viewer.get(path)
    assert (closed.status_code, "is private" in closed.text) == (403, True)
    assert owner.get(path).status_code == 200
    owner.post(path + "/share", data={"shared": True})
    assert viewer.get(path).status_code == 200


@on_both_databases
def test_a_resume_link_carries_the_right_until_it_is_replaced(new_browser):
    school, home = new_browser(), new_browser()
    path = open_sample(school)
    key = resume_key(school, path)
    assert resume_key(school, path) == key
    assert path in home.post("/resume", data={"key": key}, headers=HTMX).text
    assert act(home, path, "split", node="r").status_code == 200
    assert resume_key(school, path, replace=True) != key
    assert act(home, path, "undo").status_code == 403
    assert home.post("/resume", data={"key": key}).status_code == 404
    assert act(school, path, "undo").status_code == 200


@on_both_databases
def test_leaving_offers_the_links_then_ends_the_browsers_rights(new_browser):
    browser = new_browser()
    path = open_sample(browser)
    key, cookie = resume_key(browser, path), browser.cookies["wakagi"]
    assert key in browser.get("/leave").text
    browser.post("/leave")
    assert path not in browser.get("/").text
    assert act(new_browser(Cookie=f"wakagi={cookie}"), path, "split", node="r").status_code == 403
    browser.post("/resume", data={"key": key})
    assert act(browser, path, "split", node="r").status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://testserver"}, 200),
        ({"Origin": "https://school.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://other.example/page"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_a_write_from_another_site_is_refused(new_browser, headers, status):
    browser = new_browser()
    assert act(browser, open_sample(browser), "split", headers, node="r").status_code == status


def test_a_cookie_gives_no_right_in_the_api(new_browser):
    browser = new_browser()
    assert browser.delete(open_sample(browser).replace("/s/", "/api/sessions/")).status_code == 403


def test_the_database_holds_no_secret_and_deletion_erases_a_table_once_nothing_uses_it(tmp_path):
    def stored():
        return b"".join(path.read_bytes() for path in Path(tmp_path).iterdir())

    with TestClient(create_app(ServerSettings(database=f"sqlite:///{tmp_path}/wakagi.sqlite"))) as client:
        first, second = Api(client).open(text=CLASS_LIST), Api(client).open(text=CLASS_LIST)
        second.do("set_cell", row=0, column="name", value="Edited Secret")
        path = open_sample(TestClient(client.app, cookies={"wakagi": "c" * 32}, follow_redirects=False))
        key = resume_key(TestClient(client.app, cookies={"wakagi": "c" * 32}), path)
        assert not any(secret.encode() in stored() for secret in (first.key, key, "c" * 32))
        assert first.request("DELETE").status_code == 204
        assert (first.request("GET").status_code, b"Aoi Secret" in stored()) == (404, True)
        second.request("DELETE")
        assert b"Secret" not in stored()


@pytest.mark.parametrize(
    ("settings", "link", "warned"),
    [
        ({}, "http://127.0.0.1:8000/s/", True),
        ({"public_url": "https://school.example/"}, "https://school.example/s/", False),
    ],
)
def test_the_share_dialog_gives_a_link_for_other_devices_or_says_that_there_is_none(
    tmp_path, settings, link, warned
):
    app = create_app(ServerSettings(database=f"sqlite:///{tmp_path}/wakagi.sqlite", **settings))
    with TestClient(app, "http://127.0.0.1:8000", follow_redirects=False) as browser:
        dialog = browser.get(paste(browser, CLASS_LIST) + "/share", headers=HTMX)
    assert (link in dialog.text, "wakagi --classroom" in dialog.text) == (True, warned)
    assert "these columns hours result Only you can see these columns: name" in text_of(dialog)


def test_in_a_classroom_links_carry_the_lan_address(tmp_path, monkeypatch):
    monkeypatch.setattr("wakagi.web.core.identity.lan_addresses", lambda: ["192.0.2.7"])
    app = create_app(ServerSettings(database=f"sqlite:///{tmp_path}/wakagi.sqlite", classroom=True))
    with TestClient(app, "http://localhost:8000") as client:
        assert Api(client).open(sample="xor").document["url"].startswith("http://192.0.2.7:8000/s/")
