"""The part of the build that runs in Pyodide, as compiled code suits only the Python that compiled it.

It imports only the standard library until the libraries have been compiled.
"""

import compileall
import py_compile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# Stands for the site's folder in the home pages. The shell puts the real one in.
FOLDER = "/site-folder/"
_UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def compile_libraries(folder: str) -> None:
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


async def prepare_application(folder: str, pages: str) -> None:
    """Compiles Wakagi and its templates, makes an empty database, and draws each language's home page."""
    # The source stays, since exports quote it and Alembic reads it.
    compileall.compile_dir(folder, quiet=1, invalidation_mode=_UNCHECKED)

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


def _expect_success(status: int, _headers: Any) -> None:
    if status != 200:
        raise SystemExit(f"The home page failed in Pyodide, with status {status}.")
