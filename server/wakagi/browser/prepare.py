"""The part of the build that runs in Pyodide, as compiled code suits only the Python that compiled it.

It imports only the standard library until the libraries have been compiled.
"""

import importlib
import json
import py_compile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# Stands for the site's folder in the home pages. The shell puts the real one in.
FOLDER = "/site-folder/"
APPLICATION_FOLDERS = ("application", "compiled-templates", "kept")
# anyio reads these to find its exports, Alembic its migrations, and the Python export quotes the readers.
_READ_AS_TEXT = (
    "anyio/__init__.py",
    "anyio/*/__init__.py",
    "wakagi/store/migrations/*.py",
    "wakagi/store/migrations/versions/*.py",
    "wakagi/export/readers.py",
)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _bundle(folders: list[str], target: str) -> None:
    """Writes a line of JSON with each file's path and size, then the files, all in Zstandard."""
    zstd = importlib.import_module("compression.zstd")
    contents = {str(file): file.read_bytes() for folder in folders for file in files_in(Path(folder))}
    index = json.dumps([[path, len(content)] for path, content in contents.items()])
    Path(target).write_bytes(zstd.compress(b"".join([index.encode(), b"\n", *contents.values()]), level=12))


def prepare_libraries(standard: str, libraries: str, bundle: str) -> None:
    for folder in standard, libraries:
        _compile(folder, optimize=2)
    _bundle([libraries], bundle)


def _compile(folder: str, optimize: int) -> None:
    """Replaces each module by its compiled code, which has no docstrings if `optimize` is 2."""
    for source in list(Path(folder).rglob("*.py")):
        module = source.relative_to(folder)
        if any(map(module.match, _READ_AS_TEXT)):
            continue
        py_compile.compile(
            str(source),
            cfile=f"{source}c",
            dfile=str(module),
            doraise=True,
            # Pyodide's own modules use their docstrings.
            optimize=0 if "pyodide" in module.parts[0] else optimize,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()


async def prepare_application(pages: str, bundle: str) -> None:
    """Compiles Wakagi and its templates, makes an empty database, and draws each language's home page."""
    _compile("/application", optimize=0)

    from wakagi.browser.bridge import COOKIES, Bridge
    from wakagi.browser.runner import WorkerRunner
    from wakagi.i18n import CODES
    from wakagi.web.core.rendering import jinja

    async def forget_cookies() -> None:
        COOKIES.write_text("{}")

    address = f"https://localhost{FOLDER}"
    bridge = Bridge(address, WorkerRunner(None))
    await forget_cookies()
    bridge.database.migrate()
    for name in jinja.list_templates():
        # One that was loaded on import would not be compiled again.
        assert jinja.loader
        jinja.loader.load(jinja, name)
    no_body = SimpleNamespace(to_bytes=bytes)
    for code in CODES:
        with Path(pages, f"home-{code}.html").open("wb") as page:
            request = SimpleNamespace(
                method="GET", url=f"{address}app/", headers=[("accept-language", code)], body=no_body
            )
            await bridge.serve(
                request, SimpleNamespace(start=_expect_success, write=page.write), forget_cookies
            )
    bridge.database.close()
    _bundle([f"/{name}" for name in APPLICATION_FOLDERS], bundle)


def _expect_success(status: int, _headers: Any) -> None:
    if status != 200:
        raise SystemExit(f"The home page failed in Pyodide, with status {status}.")
