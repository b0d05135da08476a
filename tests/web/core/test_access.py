"""Every route, tried by everyone."""

import json

import pytest
from fastapi.routing import APIRoute

from tests.api import Room
from tests.pages import HTMX, holding
from wakagi.web import app as assembly

# The owner and the viewer are of a session outside any room. The others meet the student's session and room.
ROLES = ("owner", "viewer", "student", "classmate", "teacher", "stranger")
ANYONE = set(ROLES)
READERS = {"owner", "viewer", "student", "teacher"}
WRITERS = {"owner", "student"}
OWNER, TEACHER = {"owner"}, {"teacher"}

S, R = "/s/{session_id}", "/r/{room_id}"
API_S, API_R = "/api/sessions/{session_id}", "/api/rooms/{room_id}"
ROUTES = {
    "GET /": ANYONE,
    "GET /healthz": ANYONE,
    # Only for a teacher's laptop itself, which tests/web/laptop tries.
    "GET /class": set(),
    "POST /class": set(),
    "POST /class/end": set(),
    "POST /language": ANYONE,
    "POST /samples": ANYONE,
    "POST /tables": ANYONE,
    "POST /tables/empty": ANYONE,
    "GET /resume": ANYONE,
    "POST /resume": ANYONE,
    "GET /open": ANYONE,
    "POST /open": ANYONE,
    "GET /leave": ANYONE,
    "POST /leave": ANYONE,
    "GET /j": ANYONE,
    "GET /j/{code}": ANYONE,
    "POST /j": ANYONE,
    f"GET {S}": READERS,
    f"POST {S}": WRITERS,
    f"GET {S}/live": READERS,
    f"GET {S}/table": READERS,
    f"POST {S}/table": WRITERS,
    f"GET {S}/table/column": WRITERS,
    f"POST {S}/reading": OWNER,
    f"GET {S}/evaluate": READERS,
    f"POST {S}/evaluate": WRITERS,
    f"GET {S}/forest": READERS,
    f"POST {S}/forest": WRITERS,
    f"POST {S}/forest/copies": READERS,
    f"GET {S}/present": READERS,
    f"POST {S}/present": WRITERS,
    f"GET {S}/share": READERS,
    f"POST {S}/share": OWNER,
    f"POST {S}/resume-link": WRITERS,
    f"POST {S}/copies": READERS,
    f"POST {S}/delete": OWNER,
    f"GET {S}/room": OWNER,
    f"POST {S}/room": OWNER,
    f"GET {S}/hand-in": WRITERS,
    f"POST {S}/hand-in": WRITERS,
    f"GET {S}/export": READERS,
    f"GET {S}/export/{{format}}": READERS,
    f"GET {S}/handout": READERS,
    f"GET {S}/worksheet": READERS,
    f"GET {S}/learn": READERS,
    f"POST {S}/learn": WRITERS,
    f"POST {S}/lesson": WRITERS,
    "GET /learn": ANYONE,
    "GET /story": ANYONE,
    "POST /story": ANYONE,
    "POST /story/room": ANYONE,
    f"GET {S}/story": WRITERS,
    f"POST {S}/story": WRITERS,
    "POST /lessons": ANYONE,
    f"GET {API_S}/export/{{format}}": READERS,
    f"GET {R}": TEACHER,
    f"POST {R}": TEACHER,
    f"GET {R}/live": TEACHER,
    f"GET {R}/class.csv": TEACHER,
    f"POST {R}/resume-link": TEACHER,
    f"POST {R}/copies": TEACHER,
    f"POST {R}/delete": TEACHER,
    "POST /api/sessions": ANYONE,
    f"GET {API_S}": READERS,
    f"DELETE {API_S}": OWNER,
    f"POST {API_S}/copies": READERS,
    f"POST {API_S}/sharing": OWNER,
    f"GET {API_S}/rows": READERS,
    f"GET {API_S}/nodes/{{node}}/candidates": READERS,
    f"POST {API_S}/commands": WRITERS,
    f"POST {API_S}/hand-in": WRITERS,
    f"POST {API_S}/predictions": READERS,
    f"GET {API_S}/evaluation": READERS,
    f"GET {API_S}/depth-curve": READERS,
    f"GET {API_S}/pruning-path": READERS,
    f"GET {API_S}/forest": READERS,
    "POST /api/rooms": OWNER,
    "POST /api/rooms/join": ANYONE,
    f"GET {API_R}": TEACHER,
    f"DELETE {API_R}": TEACHER,
    f"POST {API_R}/commands": TEACHER,
    f"GET {API_R}/class.csv": TEACHER,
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
        path = pattern.format(session_id=session_id, room_id=room.id, node="r", code=room.code, format="csv")
        status = browser.request(method, path, **body_for(route, session_id)).status_code
        assert status < 500
        admitted |= {role} if status != 403 else set()
    assert admitted == ROUTES[route]
