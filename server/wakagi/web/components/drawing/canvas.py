"""The space that a page has for its tree, which zoom.js measures and sends with each request."""

import re
from typing import NamedTuple

from starlette.requests import Request


class Canvas(NamedTuple):
    """In the drawing's own units, at the scale where its smallest text is 13 px."""

    width: int = 640
    height: int = 480

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def canvas_of(request: Request) -> Canvas:
    """A laptop's, until the page has been measured."""
    sent = re.fullmatch(r"([0-9]{1,4})x([0-9]{1,4})", request.headers.get("wakagi-canvas", ""))
    return Canvas(int(sent[1]), int(sent[2])) if sent else Canvas()
