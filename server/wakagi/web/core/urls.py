"""Every address that the application writes. Each honours the folder that it is served under."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wakagi.session.state import digest_of
from wakagi.store.records import Session

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the templates and static files inside the package; a checkout has them at its top.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]

# The current request's root path, such as /trees. It is empty at the top of a site.
root = ContextVar("root", default="")


def to(route: str = "/") -> str:
    return root.get() + route


def session(shown: Session) -> str:
    return room(shown.id) if shown.is_room else to(f"/s/{shown.id}")


def room(room_id: str) -> str:
    return to(f"/r/{room_id}")


@cache
def static_route() -> str:
    """Changes with any static file, so browsers may keep them all for good."""
    files = sorted(path for path in (ASSETS / "static").rglob("*") if path.is_file())
    return "/static/" + digest_of(b"".join(path.read_bytes() for path in files))[:10]


def static(file: str) -> str:
    return to(f"{static_route()}/{file}")


def query(**parts: Any) -> str:
    """A relative address with these parts, leaving out those that are None."""
    return "?" + "&".join(
        f"{name}={quote(str(value), '')}" for name, value in parts.items() if value is not None
    )
