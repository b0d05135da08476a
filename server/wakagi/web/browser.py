"""What a request says about who is asking, and how."""

import re

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from wakagi.locale import CODES, Language, language, preferred
from wakagi.settings import EVERY_INTERFACE, is_loopback, lan_addresses
from wakagi.store.rights import new_secret
from wakagi.web.services import services_of

COOKIE = "wakagi"
LANGUAGE_COOKIE = "wakagi_language"
# The longest that browsers keep a cookie; each full page renews it.
COOKIE_SECONDS = 400 * 24 * 3600
_SECRET = re.compile(r"[\w-]{32}", re.ASCII)


def is_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/api/")


def wants_fragments(request: Request) -> bool:
    headers = request.headers
    return headers.get("hx-request-type", "partial" if "hx-request" in headers else "full") == "partial"


def cookie_of(request: Request) -> str | None:
    cookie = request.cookies.get(COOKIE, "")
    return cookie if _SECRET.fullmatch(cookie) else None


def secret_of(request: Request) -> str | None:
    """The API goes by the key alone, so a page on another site cannot borrow a browser's rights."""
    if not is_api(request):
        return cookie_of(request)
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None


def identify(request: Request) -> str:
    """The browser's cookie, made now if it has none. The response must `keep_cookie`."""
    cookie = request.cookies[COOKIE] = cookie_of(request) or new_secret()
    return cookie


def keep_cookie(request: Request, response: Response) -> Response:
    secure = request.url.scheme == "https"
    response.set_cookie(
        COOKIE, identify(request), COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure
    )
    return response


def language_of(request: Request) -> Language:
    chosen = request.cookies.get(LANGUAGE_COOKIE)
    return language(chosen if chosen in CODES else preferred(request.headers.get("accept-language", "")))


def redirect(request: Request, path: str) -> Response:
    if wants_fragments(request):
        return Response(headers={"HX-Redirect": path})
    return RedirectResponse(path, 303)


def public_base(request: Request) -> str:
    """The address at which another device can reach this server, as far as we can tell."""
    settings, url = services_of(request).settings, request.url
    if settings.public_url:
        return settings.public_url.rstrip("/")
    local = is_loopback(url.hostname or "") or url.hostname in EVERY_INTERFACE
    if local and settings.listening_host in EVERY_INTERFACE and (addresses := lan_addresses()):
        url = url.replace(hostname=addresses[0])
    return f"{url.scheme}://{url.netloc}"


def reaches_only_this_computer(request: Request) -> bool:
    settings = services_of(request).settings
    return (
        not settings.public_url
        and is_loopback(settings.listening_host)
        and is_loopback(request.url.hostname or "")
    )
