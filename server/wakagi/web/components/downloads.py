"""A file as a reply."""

import re
from urllib.parse import quote

from starlette.responses import Response


def download(content: bytes | str, media_type: str, title: str, ending: str) -> Response:
    name = re.sub(r"[^\w .()\-]+", "_", title).strip(" .")[:80] or "wakagi"
    disposition = f"attachment; filename=\"wakagi{ending}\"; filename*=UTF-8''{quote(name + ending, '')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
