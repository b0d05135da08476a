"""Nothing of a user's own is shared until they ask."""

import re

import pytest

from tests.pages import HTMX, act, holding, open_sample, paste, resume_key
from tests.web.core.test_access import API_S, ROUTES, S, body_for

TABLE = "secret_hobby,sleepy\n" + "knitting,yes\nchess,no\n" * 5


def last_part(response):
    return response.headers["location"].split("/")[2]


def by_typing(browser):
    session_id = last_part(browser.post("/tables/empty"))
    act(browser, f"/s/{session_id}", "set_cells", row=-1, column="Variable 1", text=TABLE.replace(",", "\t"))
    return session_id


def from_a_saved_sample(browser):
    saved = browser.get(open_sample(browser) + "/export/json").content
    return browser.post("/api/sessions", files={"file": ("iris.json", saved)}).json()["id"]


def copied_by_api(browser):
    return browser.post(f"/api/sessions/{paste(browser, TABLE)[3:]}/copies").json()["id"]


WAYS_IN = {
    "paste": lambda browser: paste(browser, TABLE, shared=False)[3:],
    "upload": lambda browser: re.search(
        r"/s/(\w+)", browser.post("/tables", files={"file": ("a.csv", TABLE)}, headers=HTMX).text
    )[1],
    "api": lambda browser: browser.post("/api/sessions", data={"text": TABLE}).json()["id"],
    "typing": by_typing,
    "saved file": from_a_saved_sample,
    "copy": lambda browser: last_part(browser.post(open_sample(browser) + "/copies")),
    "copy by api": copied_by_api,
    "tree of a forest": lambda browser: last_part(browser.post(paste(browser, TABLE) + "/forest/copies")),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_every_route_of_a_new_tree_refuses_a_stranger(new_browser, way):
    session_id, stranger = WAYS_IN[way](new_browser()), new_browser()
    statuses = {}
    for route in ROUTES:
        method, pattern = route.split()
        if pattern.startswith((S, API_S)):
            path = pattern.format(session_id=session_id, node="r", format="csv", question="1")
            statuses[route] = stranger.request(method, path, **body_for(route, session_id)).status_code
    assert {route: status for route, status in statuses.items() if status != 403} == {}


def test_a_sample_starts_shared(api):
    assert api.open_private(sample="iris").document["shared"] is True


def test_the_api_opens_and_closes_a_tree(api):
    session = api.open_private(text=TABLE)
    assert session.share().document["shared"] is True
    assert api.client.get(session.path).status_code == 200
    assert session.share(False).document["shared"] is False
    assert api.client.get(session.path).status_code == 403


def test_share_lists_the_columns_before_it_gives_a_link(new_browser):
    browser = new_browser()
    dialog = browser.get(paste(browser, TABLE, shared=False) + "/share", headers=HTMX).text
    assert dialog.index("secret_hobby") < dialog.index("Start sharing")
    assert "view-link" not in dialog


def test_back_after_leaving_shows_nothing(new_browser):
    browser = new_browser()
    path = paste(browser, TABLE, shared=False)
    browser.post("/leave")
    assert browser.get(path + "/table").status_code == 403


def test_a_link_in_the_browsers_history_ends_when_the_user_leaves(new_browser):
    home = new_browser()
    path = paste(home, TABLE, shared=False)
    opened = resume_key(home, path)
    school = holding(new_browser(), opened)
    taken_along = re.search(r"/resume#([\w-]+)", school.get("/leave").text)[1]
    school.post("/leave")
    assert school.post("/resume", data={"key": opened}).status_code == 404
    assert holding(new_browser(), taken_along).get(path).status_code == 200
    assert home.get(path).status_code == 200


def test_the_link_to_take_along_is_never_one_that_this_browser_has_opened(new_browser):
    browser = new_browser()
    path = paste(browser, TABLE, shared=False)
    holding(browser, resume_key(browser, path))
    taken_along = re.search(r"/resume#([\w-]+)", browser.get("/leave").text)[1]
    browser.post("/leave")
    assert holding(new_browser(), taken_along).get(path).status_code == 200


def test_a_link_that_has_ended_does_not_come_back(new_browser):
    home = new_browser()
    path = paste(home, TABLE, shared=False)
    opened = resume_key(home, path)
    holding(new_browser(), opened).post("/leave")
    assert resume_key(home, path) != opened
