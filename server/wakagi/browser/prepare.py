"""The part of the build that runs in Pyodide, as compiled code suits only the Python that compiled it.

It imports only the standard library until the libraries have been compiled.
"""

import compileall
import importlib
import json
import py_compile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# Stands for the site's folder in the home pages. The shell puts the real one in.
FOLDER = "/site-folder/"
APPLICATION_FOLDERS = ("application", "compiled-templates", "kept")
_UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _bundle(folders: list[str], target: str) -> None:
    """Writes a line of JSON with each file's path and size, then the files, all in Zstandard."""
    zstd = importlib.import_module("compression.zstd")
    contents = {str(file): file.read_bytes() for folder in folders for file in files_in(Path(folder))}
    index = json.dumps([[path, len(content)] for path, content in contents.items()])
    Path(target).write_bytes(zstd.compress(b"".join([index.encode(), b"\n", *contents.values()]), level=12))


def prepare_libraries(standard: str, libraries: str, bundle: str) -> None:
    _compile(standard)
    _compile(libraries)
    _bundle([libraries], bundle)


def _compile(folder: str) -> None:
    """Replaces each module by its compiled code, without docstrings."""
    for source in list(Path(folder).rglob("*.py")):
        package = source.relative_to(folder).parts[0]
        # anyio reads these to find its exports.
        if package == "anyio" and source.name == "__init__.py":
            continue
        py_compile.compile(
            str(source),
            cfile=f"{source}c",
            dfile=str(source.relative_to(folder)),
            doraise=True,
            # Pyodide's own modules use their docstrings.
            optimize=0 if "pyodide" in package else 2,
            invalidation_mode=_UNCHECKED,
        )
        source.unlink()


async def prepare_application(pages: str, bundle: str) -> None:
    """Compiles Wakagi and its templates, makes an empty database, and draws each language's home page."""
    # The source stays, since exports quote it and Alembic reads it.
    compileall.compile_dir("/application", quiet=1, invalidation_mode=_UNCHECKED)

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
