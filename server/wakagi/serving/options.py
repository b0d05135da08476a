"""How uvicorn is set up, wherever it listens."""

import sys
from typing import Any

UVICORN_OPTIONS: dict[str, Any] = {
    "loop": "wakagi.serving.loops:windows_loop" if sys.platform == "win32" else "auto",
    # Addresses hold the ids that view links are made of.
    "access_log": False,
    "log_level": "warning",
    "server_header": False,
    "ws": "none",
    "timeout_keep_alive": 30,
    "timeout_graceful_shutdown": 2,
}
