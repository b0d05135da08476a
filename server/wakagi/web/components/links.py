"""Links to hand on, each with its QR code."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import segno
from starlette.requests import Request
from starlette.responses import Response

from wakagi.charts import marks
from wakagi.store.records import Session
from wakagi.store.rights import hashed
from wakagi.web.core import urls
from wakagi.web.core.identity import COOKIE_SECONDS, public_base, secrets_of, set_cookie
from wakagi.web.core.services import services_of

OPENED_COOKIE = "wakagi_opened"
_MOST_OPENED = 50  # as many hashes as fit in a cookie
# A longer address makes a code too dense for a camera to read from a screen.
_MOST_QR_CHARACTERS, _DENSE_QR_CHARACTERS = 850, 200
_HASH = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    size: int  # in modules, with the quiet border
    path: str  # empty if the address is too long for a QR code


@lru_cache(maxsize=64)
def public_link(url: str) -> Link:
    """A link with its QR code. It is cached, as a live board shows the same one many times."""
    return link_to(url)


def link_to(url: str) -> Link:
    if len(url) > _MOST_QR_CHARACTERS:
        return Link(url, 0, "")
    correction = "l" if len(url) > _DENSE_QR_CHARACTERS else "m"
    # Any mask scans, and trying all eight takes most of the time.
    modules = np.array(list(segno.make_qr(url, error=correction, mask=2).matrix_iter(border=4)))
    ys, xs = modules.nonzero()
    return Link(url, len(modules), marks.repeat("M%d %dh1v1h-1z", xs, ys))


def opened_keys(request: Request) -> list[str]:
    """The hashes of the resume keys that this browser has opened, which its history still holds."""
    return _HASH.findall(request.cookies.get(OPENED_COOKIE, ""))


def note_opened(request: Request, key: str, response: Response) -> None:
    hashes = list(dict.fromkeys([hashed(key), *opened_keys(request)]))[:_MOST_OPENED]
    set_cookie(request, response, OPENED_COOKIE, ".".join(hashes), COOKIE_SECONDS)


def resume_link(request: Request, session: Session) -> Link:
    # Never a key that this browser has opened, as those end when the user leaves.
    version = " ".join([str(session.access_revision), *opened_keys(request)])
    key = services_of(request).rights.resume_key(session.id, version, secrets_of(request))
    return key_link(request, key)


def key_link(request: Request, key: str) -> Link:
    return link_to(public_base(request) + urls.to(f"/resume#{key}"))
