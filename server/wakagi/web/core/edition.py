"""Whether the current request is served by the browser edition, which no other device can reach."""

from contextvars import ContextVar

in_browser = ContextVar("in_browser", default=False)
