"""Links to hand on, each with its QR code."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import segno
from starlette.requests import Request

from wakagi.charts import marks
from wakagi.store.records import Session
from wakagi.web.browser import public_base, secrets_of
from wakagi.web.services import services_of


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    size: int  # in modules, with the quiet border
    path: str


@lru_cache(maxsize=64)
def public_link(url: str) -> Link:
    """Kept, as a live board shows the same one again and again."""
    return link_to(url)


def link_to(url: str) -> Link:
    # Any mask scans, and trying all eight takes most of the time.
    modules = np.array(list(segno.make_qr(url, error="m", mask=2).matrix_iter(border=4)))
    ys, xs = modules.nonzero()
    return Link(url, len(modules), marks.repeat("M%d %dh1v1h-1z", xs, ys))


def resume_link(request: Request, session: Session) -> Link:
    key = services_of(request).rights.resume_key(session.id, session.epoch, secrets_of(request))
    return key_link(request, key)


def key_link(request: Request, key: str) -> Link:
    return link_to(f"{public_base(request)}/resume#{key}")
