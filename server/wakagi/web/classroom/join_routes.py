"""A student's way into a room, and handing in."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakagi.errors import UserError
from wakagi.store.records import Session
from wakagi.web.classroom.seating import room_for_code, seat
from wakagi.web.core import urls
from wakagi.web.core.errors import explain, sentence
from wakagi.web.core.identity import cookie_for, keep_cookie, redirect, secrets_of
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import Owned

router = APIRouter(route_class=JobRoute)


def _seats_held(request: Request, start: Session) -> list[Session]:
    owned = services_of(request).sessions.owned_by(secrets_of(request))
    return [each for each in owned if each.room and each.room.id == start.id and not each.is_room]


def _is_for_shared_computers(start: Session | None) -> bool:
    return bool(start and start.room and start.room.state.settings.shared_computers)


def _page(
    request: Request,
    code: str,
    name: str,
    start: Session | None,
    refusal: UserError | None = None,
    device: str = "",
) -> Response:
    status, message = explain(request, refusal) if refusal else (200, None)
    if start and start.room and start.room.state.homework:
        # Homework takes more than one sitting, and is mostly done at home.
        device = device or "own"
    response = fragment(
        "classroom/join.html",
        status,
        code=code[:40],
        name=name[:100],
        device=device,
        asks_device=not _is_for_shared_computers(start),
        title=start and Labels(start.state.sample).title(start.title, start.state.target),
        seats=_seats_held(request, start) if start else [],
        problem=message and sentence(request, message),
    )
    return keep_cookie(request, response)


@router.get("/j")
@router.get("/j/{code}")
def join_page(request: Request, code: str = "") -> Response:
    try:
        return _page(request, code, "", room_for_code(request, code) if code else None)
    except UserError as refusal:
        return _page(request, code, "", None, refusal)


@router.post("/j")
def join(
    request: Request,
    code: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    device: Annotated[str, Form()] = "",
) -> Response:
    rooms, start = services_of(request).rooms, None
    try:
        start = room_for_code(request, code)
        had_seat = bool(_seats_held(request, start))
        cookie = cookie_for(request, lasting=device == "own" and not _is_for_shared_computers(start))
        student = seat(request, start, name, cookie)
    except UserError as refusal:
        return _page(request, code, name, start, refusal, device)
    if had_seat:
        # Whoever is at this browser now must not hold a classmate's tree.
        rooms.forget_seats(start.id, secrets_of(request), but=student.id)
    return keep_cookie(request, redirect(request, urls.session(student)))


@router.get("/s/{session_id}/hand-in")
def hand_in_dialog(context: Owned) -> Response:
    return fragment("classroom/hand_in.html", context=context, done=False)


@router.post("/s/{session_id}/hand-in")
def hand_in(context: Owned, reason: Annotated[str, Form(max_length=1000)] = "") -> Response:
    context.hand_in(reason)
    return fragment("classroom/hand_in.html", context=context, done=True)
