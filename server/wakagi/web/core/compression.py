"""Starlette's gzip, done by ISA-L, which takes a quarter of zlib's time for the same size."""

from functools import cached_property
from typing import Any

from isal import isal_zlib
from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipResponder
from starlette.types import ASGIApp, Receive, Scope, Send

_WORTHWHILE_BYTES = 500
_LEFT_ALONE = ("text/event-stream", "font/woff2")
_GZIP_FRAMING = 16 + isal_zlib.MAX_WBITS


class _Responder(GZipResponder):
    @cached_property
    def compressor(self) -> Any:
        # A small working area stays in the processor's cache.
        return isal_zlib.compressobj(1, wbits=_GZIP_FRAMING, memLevel=4)


class Compression:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wanted = scope["type"] == "http" and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        await (
            _Responder(self.app, _WORTHWHILE_BYTES, exclude_content_types=_LEFT_ALONE) if wanted else self.app
        )(scope, receive, send)
