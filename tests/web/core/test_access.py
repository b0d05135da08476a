"""Every route, tried by everyone."""

import json
import tomllib
from pathlib import Path

import pytest
from fastapi.routing import APIRoute

from tests.api import Room
from tests.pages import HTMX, holding
from wakagi.web import app as assembly

# The owner and the viewer are of a session outside any room. The others meet the student's session and room.
ROLES = ("owner", "viewer", "student", "classmate", "teacher", "stranger")
GROUPS = {
    "anyone": set(ROLES),
    "readers": {"owner", "viewer", "student", "teacher"},
    "writers": {"owner", "student"},
    "owner": {"owner"},
    "student": {"student"},
    "teacher": {"teacher"},
    "laptop": set(),  # only a teacher's laptop itself, which tests/web/laptop tries
}
S, API_S = "/s/{session_id}", "/api/sessions/{session_id}"
# Each feature lists its routes, and who may call them, in a file of access/.
ROUTES = {
    route: GROUPS[group]
    for path in sorted((Path(__file__).parent / "access").glob("*.toml"))
    for route, group in tomllib.loads(path.read_text()).items()
}


def test_every_route_is_listed():
    routes = [
        route
        for screen in (*assembly.PAGES, *assembly.SERVER_PAGES, *assembly.API)
        for route in screen.router.routes
        if isinstance(route, APIRoute)
    ]
    assert {f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}} == set(
        ROUTES
    )


def body_for(route, session_id):
    """Enough to get past validation, which comes before the check of rights."""
    if route.startswith(("GET", "DELETE")):
        return {}
    if "/api/" not in route:
        return {"data": {"command": json.dumps({"type": "undo"}), "shared": "true", "step": 0}}
    if route.endswith("/api/rooms"):
        return {"json": {"session": session_id}}
    if route.endswith("sharing"):
        return {"json": {"shared": True}}
    if route.endswith("/survey"):
        return {"json": {"answers": {}}}
    if route.endswith("{question}"):
        return {"json": {"answer": 0}}
    return {"json": {"rows": []} if route.endswith("predictions") else {"type": "undo"}}


@pytest.mark.parametrize("route", ROUTES)
def test_only_those_listed_get_in(api, new_browser, app, monkeypatch, route):
    # Streams end after their first event.
    monkeypatch.setattr(app.state.services.live, "_closing", True)
    plain = api.open(sample="xor")
    room = Room(api.open(sample="xor"))
    student = room.join("1")
    keys = {"owner": plain.key, "student": student.key, "classmate": room.join("2").key, "teacher": room.key}
    method, pattern = route.split()
    admitted = set()
    # Those who may delete go last.
    for role in sorted(ROLES, key=lambda role: role in ROUTES[route]):
        session_id = plain.id if role in ("owner", "viewer") else student.id
        browser = new_browser(role, **HTMX)
        if role in keys:
            holding(browser, keys[role]).headers["Authorization"] = f"Bearer {keys[role]}"
        path = pattern.format(
            session_id=session_id, room_id=room.id, node="r", code=room.code, format="csv", question="1"
        )
        status = browser.request(method, path, **body_for(route, session_id)).status_code
        assert status < 500
        admitted |= {role} if status != 403 else set()
    assert admitted == ROUTES[route]
