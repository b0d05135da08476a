"""What every request passes first: its language and root path, the checks on a write, and safety headers."""

from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wakagi import messages
from wakagi.i18n import speaking
from wakagi.web.core import urls
from wakagi.web.core.edition import in_browser
from wakagi.web.core.errors import ORDINARY_BODY_MB, answer, body_limit_mb, explain, too_large
from wakagi.web.core.identity import language_of
from wakagi.web.core.services import services_of

# A form's own framing, on top of the file that it carries.
FRAMING_BYTES = 64 << 10
ORDINARY_BODY_BYTES = (ORDINARY_BODY_MB << 20) + FRAMING_BYTES

# School computers are shared, so nothing of a student's may stay in the browser's cache.
_PRIVATE = (b"cache-control", b"no-store")
_STATIC = (b"cache-control", b"public, max-age=31536000, immutable")


def _safety_headers(*, framed: bool) -> list[tuple[bytes, bytes]]:
    ancestors = "'self'" if framed else "'none'"
    # Pictures are turned into PNGs by way of a blob.
    policy = (
        "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
        f"frame-ancestors {ancestors}"
    )
    return [
        (b"content-security-policy", policy.encode()),
        (b"x-content-type-options", b"nosniff"),
        # Stricter, and browsers would send `Origin: null` with our own forms.
        (b"referrer-policy", b"same-origin"),
    ]


class Guard:
    def __init__(self, app: ASGIApp, root: str, *, framed: bool) -> None:
        """If `framed`, a page of the same site may show ours in a frame."""
        self.app = app
        self.root = root
        self.safety = _safety_headers(framed=framed)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        root = scope["root_path"] = self.root
        # Some proxies take the folder off the path, and some leave it on.
        if not f"{scope['path']}/".startswith(f"{root}/"):
            scope["path"] = root + scope["path"]
        token = urls.root.set(root)
        edition = in_browser.set(services_of(Request(scope)).settings.in_browser)
        try:
            with speaking(language_of(Request(scope))):
                return await self._guarded(scope, receive, send)
        finally:
            urls.root.reset(token)
            in_browser.reset(edition)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def send_safely(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                lasting = scope["path"].startswith(urls.static("")) and message["status"] < 400
                message["headers"] = [*message["headers"], *self.safety, _STATIC if lasting else _PRIVATE]
            await send(message)

        app = self.app
        if scope["method"] not in ("GET", "HEAD"):
            request = Request(scope)
            length, limit = request.headers.get("content-length", ""), body_limit_mb(request)
            if _is_cross_site(request):
                app = answer(
                    request, 403, messages.Message("This change came from another site, so it was refused.")
                )
            elif length.isdecimal() and int(length) > (limit << 20) + FRAMING_BYTES:
                app = answer(request, 413, too_large(limit))
        try:
            return await app(scope, receive, send_safely)
        except Exception as error:
            status, reason = explain(Request(scope), error)
            if not has_begun:
                await answer(Request(scope), status, reason)(scope, receive, send_safely)


def _is_cross_site(request: Request) -> bool:
    """Whether another site sent the request.

    Plain http on a LAN has no Sec-Fetch-Site, so Origin is checked too. Scripts send neither.
    """
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    if origin := headers.get("origin") or headers.get("referer"):
        ours = {headers.get("host"), urlsplit(services_of(request).settings.public_url or "").netloc} - {""}
        return origin.partition("://")[2].partition("/")[0] not in ours
    return False
