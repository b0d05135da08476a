"""The caller's cookies, key and language, and the cookies that a reply sets."""

import re

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from wakagi.i18n import CODES, preferred
from wakagi.networks import is_loopback, lan_addresses
from wakagi.settings import EVERY_INTERFACE
from wakagi.store.records import Session
from wakagi.store.rights import Secrets, new_secret
from wakagi.web.core import urls
from wakagi.web.core.access.door import own_door
from wakagi.web.core.services import services_of

COOKIE = "wakagi"
# For a seat on a shared device: it ends when the browser closes.
PASSING_COOKIE = "wakagi_passing"
LANGUAGE_COOKIE = "wakagi_language"
# The longest that browsers keep a cookie; each full page renews it.
COOKIE_SECONDS = 400 * 24 * 3600
_SECRET = re.compile(r"[\w-]{32}", re.ASCII)


def is_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith(urls.to("/api/"))


def wants_fragments(request: Request) -> bool:
    headers = request.headers
    return headers.get("hx-request-type", "partial" if "hx-request" in headers else "full") == "partial"


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def cookie_of(request: Request, name: str = COOKIE) -> str | None:
    cookie = request.cookies.get(name, "")
    return cookie if _SECRET.fullmatch(cookie) else None


def secrets_of(request: Request) -> Secrets:
    """The secrets that the caller sent.

    The API takes only a key, so that a page on another site cannot borrow a browser's rights.
    """
    if not is_api(request):
        return Secrets(cookie_of(request), cookie_of(request, PASSING_COOKIE))
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return Secrets(key.strip() if scheme.lower() == "bearer" else None)


def identify(request: Request, session: Session | None = None) -> str:
    """The cookie that should hold a right to the session or to a copy of it. Reply with `keep_cookie`."""
    return cookie_for(request, lasting=session is None or _may_last(request, session))


def cookie_for(request: Request, *, lasting: bool) -> str:
    """The browser's lasting or temporary cookie, which is created if it has none."""
    name = COOKIE if lasting else PASSING_COOKIE
    cookie = request.cookies[name] = cookie_of(request, name) or new_secret()
    return cookie


def _may_last(request: Request, session: Session) -> bool:
    """Whether a new right to this session may be kept after the browser closes."""
    is_seat = session.room is not None and not session.is_room
    if not (is_seat or session.owned):
        return True
    return not session.on_shared_computer and _is_lasting(request, session)


def _is_lasting(request: Request, session: Session) -> bool:
    lasting = cookie_of(request)
    return lasting is not None and services_of(request).rights.is_held(session.id, lasting)


def shorten_stay(request: Request, session: Session, response: Response) -> Response:
    """Moves a seat to the temporary cookie, if the teacher has since marked the computers as shared."""
    if not (session.on_shared_computer and _is_lasting(request, session)):
        return response
    services_of(request).rights.move(session.id, identify(request), identify(request, session))
    return keep_cookie(request, response)


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int | None) -> None:
    """Sets a cookie. With no `seconds`, it ends when the browser closes."""
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, seconds, path=urls.to(), httponly=True, samesite="lax", secure=secure)


def keep_cookie(request: Request, response: Response) -> Response:
    set_cookie(request, response, COOKIE, identify(request), COOKIE_SECONDS)
    if passing := cookie_of(request, PASSING_COOKIE):
        set_cookie(request, response, PASSING_COOKIE, passing, None)
    return response


def language_of(request: Request) -> str:
    chosen = request.cookies.get(LANGUAGE_COOKIE, "")
    return chosen if chosen in CODES else preferred(request.headers.get("accept-language", ""))


def redirect(request: Request, path: str) -> Response:
    if wants_fragments(request):
        return Response(headers={"HX-Redirect": path})
    return RedirectResponse(path, 303)


def public_base(request: Request) -> str:
    """The scheme and host at which another device can reach this server, as far as we can tell."""
    settings, url = services_of(request).settings, request.url
    if settings.public_url:
        return settings.public_url.rstrip("/")
    if door := own_door.get():
        return door.base or f"{url.scheme}://{url.netloc}"
    local = is_loopback(url.hostname or "") or url.hostname in EVERY_INTERFACE
    if local and settings.listening_host in EVERY_INTERFACE and (addresses := lan_addresses()):
        url = url.replace(hostname=addresses[0])
    return f"{url.scheme}://{url.netloc}"


def reaches_only_this_computer(request: Request) -> bool:
    if door := own_door.get():
        return door.base is None
    settings = services_of(request).settings
    return (
        not settings.public_url
        and is_loopback(settings.listening_host)
        and is_loopback(request.url.hostname or "")
    )
