"""Finding a room by its code, and seating a student in it."""

from starlette.requests import Request

from wakagi.classroom.homework.dealing import deck_for
from wakagi.classroom.joining import tidy_code
from wakagi.errors import Busy, NotFound
from wakagi.messages import Message
from wakagi.store.records import Session
from wakagi.store.rooms import NO_ROOM
from wakagi.web.core.identity import client_address, cookie_of, is_api, secrets_of
from wakagi.web.core.services import services_of

# Wrong codes in a minute. A whole school may share one address.
PER_BROWSER, PER_ADDRESS = 10, 300


def room_for_code(request: Request, typed: str) -> Session:
    """The room's starting point. Wrong codes are counted, and too many stop right ones too."""
    services, cookie = services_of(request), cookie_of(request)
    limits = {f"codes from {client_address(request)}": PER_ADDRESS} | (
        {f"codes by {cookie}": PER_BROWSER} if cookie else {}
    )
    if services.rates.reached(limits):
        raise Busy(Message("Too many wrong codes have been entered. Wait a minute, then try again."))
    start = services.rooms.by_code(tidy_code(typed), secrets_of(request))
    if start is None:
        services.rates.add(dict.fromkeys(limits, 1))
        raise NotFound(NO_ROOM)
    return start


def seat(request: Request, start: Session, name: str, secret: str) -> Session:
    """Joins the room that has this starting point."""
    services, deck = services_of(request), None
    if start.room and (homework := start.room.state.homework):
        deck = deck_for(services.bench(start.state), homework)
    return services.rooms.join(start, name, secret, is_key=is_api(request), deck=deck)
