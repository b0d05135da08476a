"""No request holds a worker for long: whatever passes over a large table many times is a job.

Time is for the `limits` benchmark. This counts the passes, which do not depend on the machine.
"""

import json

import numpy as np
import pytest

from tests.api import Room
from tests.pages import HTMX, act, holding
from tests.web.core.test_access import API_S, ROUTES
from wakagi import cache
from wakagi.store import blobs
from wakagi.tree.search.level import Search
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE

ROWS, VARIABLES = 8000, 4
MOST_PASSES = 10


def noisy_table():
    draw = np.random.default_rng(0)
    cells = np.column_stack([draw.random((ROWS, VARIABLES)).round(5), draw.integers(50, size=ROWS)]).tolist()
    return "a,b,c,d,y\n" + "".join("{},{},{},{},k{:.0f}\n".format(*row) for row in cells)


@pytest.fixture
def passes(monkeypatch):
    """Gives how many times a request searches the whole table in the server's own process."""
    searched, search = [], Search.__init__

    def counted(self, data, rules, frontier, summary, lanes):
        searched.append(lanes.positions.size)
        search(self, data, rules, frontier, summary, lanes)

    def count(send, *arguments, **options):
        searched.clear()
        assert send(*arguments, **options).status_code == 200
        return sum(searched) / (ROWS * VARIABLES)

    monkeypatch.setattr(Search, "__init__", counted)
    return count


def test_no_command_view_or_call_searches_a_large_table_many_times(api, new_browser, passes):
    session = api.open(text=noisy_table()).configure(max_depth=64)
    browser, page = holding(new_browser(**HTMX), session.key), f"/s/{session.id}"
    found = {
        "grow": passes(act, browser, page, "grow", max_leaves=500),
        "hold out": passes(act, browser, page, "configure", settings={"test_share": 0.2}),
        "grow again": passes(session.attempt, "grow", afresh=True, max_leaves=400),
        "edit": passes(act, browser, page, "delete_rows", rows=[0]),
        "play": passes(browser.get, page + "?play=0"),
        "copy a forest's tree": passes(browser.post, page + "/forest/copies?max_depth=20"),
    }
    for study in EVALUATE, FOREST:
        for view in study.views:
            address = f"{page}/{study.name}?view={view}&trees=10&max_depth=20&work=1"
            found[address] = passes(browser.get, address)
    for route in ROUTES:
        if route.startswith(f"GET {API_S}") and not route.endswith(("/homework", "/survey")):
            address = route[4:].format(session_id=session.id, node="r", format="rules")
            found[route] = passes(session.client.get, address, params={"trees": 10})
    assert max(found.values()) >= 1
    assert {name: count for name, count in found.items() if count > MOST_PASSES} == {}


def test_a_long_chain_of_edits_is_replayed_as_a_job(api, monkeypatch):
    session = api.open(text="x,y\n" + "1,a\n2,b\n" * 5)
    for row in range(3):
        session.do("set_cell", row=row, column="x", value=7)
    cache.tables.clear()
    monkeypatch.setattr(blobs, "_QUICK_REPLAY", 0)
    monkeypatch.setattr(blobs, "apply_edit", None)
    assert [row[0] for row in session.get("/rows")["rows"][:4]] == [7, 7, 7, 2]


def many_categories():
    return "code,x,y\n" + "".join(f"k{row % 1001},{row % 9},{row % 2}\n" for row in range(4004))


def test_a_column_of_too_many_categories_starts_out_of_use_and_says_why(api):
    table = api.open(text=many_categories().replace("code", "shop")).document["table"]
    assert [column["use"] for column in table["columns"]] == [False, True, True]
    assert "at most 1,000" in json.dumps(table["notices"])


def test_it_cannot_be_put_in_use(api):
    response = api.open(text=many_categories()).attempt("set_column", column="code", use=True)
    assert response.status_code == 413
    assert "1,001 categories" in response.json()["detail"]


@pytest.mark.parametrize("format", ["csv", "json", "sklearn"])
def test_a_hand_only_room_keeps_its_table(api, format):
    student = Room(api.open(sample="iris"), may_grow=False).join("1")
    assert student.request("GET", f"/export/{format}").status_code == 403
