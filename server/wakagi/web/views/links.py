"""Links to hand on, each with its QR code."""

from dataclasses import dataclass

import numpy as np
import segno
from starlette.requests import Request

from wakagi.charts import marks
from wakagi.store.sessions import Session
from wakagi.web.browser import identify, public_base
from wakagi.web.services import services_of


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    size: int  # in modules, with the quiet border
    path: str


def link_to(url: str) -> Link:
    # Any mask scans, and trying all eight takes most of the time.
    modules = np.array(list(segno.make_qr(url, error="m", mask=2).matrix_iter(border=4)))
    ys, xs = modules.nonzero()
    return Link(url, len(modules), marks.repeat("M%d %dh1v1h-1z", xs, ys))


def resume_link(request: Request, session: Session) -> Link:
    key = services_of(request).rights.resume_key(session.id, session.epoch, identify(request))
    return link_to(f"{public_base(request)}/resume#{key}")
