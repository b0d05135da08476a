"""Writes the browser edition as static files. Run it with scripts/build-site, which needs Node.js and npm."""

import argparse
import base64
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from babel import Locale
from platformdirs import user_cache_path

from wakagi.browser.prepare import APPLICATION_FOLDERS, FOLDER, files_in
from wakagi.i18n import CODES, compiled, speaking
from wakagi.web.core.rendering import markup
from wakagi.web.core.urls import ASSETS, static_route

PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
PYTHON, PLATFORM = "3.14", "wasm32-pyemscripten_2026_0"
RUNTIME_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
SERVER_ONLY = ("uvicorn", "psutil", "ifaddr")
# What Wakagi never imports, and every visitor would otherwise download.
UNUSED_IN_LIBRARIES = """
    **/tests **/testing **/*.pyi **/*.pyx **/*.pxd **/*.[ach] **/*-linux-gnu.so bin
    *.dist-info/METADATA *.dist-info/RECORD *.dist-info/sboms alembic/templates
    numpy/f2py numpy/fft numpy/polynomial numpy/linalg/lapack_lite.* numpy/random/_examples
    sqlalchemy/orm sqlalchemy/dialects/m?sql sqlalchemy/dialects/oracle
    olefile/olefile2.py olefile/doc olefile/*.html
    sqlalchemy/ext/[!_c]* wcwidth/table_grapheme_overrides/_known*
    numpy/_core/_[!m]*_tests.* numpy/_core/_simd.* pydantic/v1 pydantic/mypy.py pydantic/experimental
    anyio/_backends/_trio.py anyio/pytest_plugin.py starlette/testclient.py fastapi/.agents
    charset_normalizer/cli mako/ext/*plugin.py segno/cli.py share
"""
UNUSED_IN_PYTHON = """
    _pydecimal.py _pyio.py _pyrepl bdb.py doctest.py ftplib.py imaplib.py mailbox.py optparse.py pdb.py
    pickletools.py pydoc.py smtplib.py unittest wsgiref xmlrpc
    _pydatetime.py asyncio/proactor_events.py asyncio/windows_*.py cProfile.py cmd.py http/cookiejar.py
    http/server.py logging/config.py logging/handlers.py modulefinder.py multiprocessing/dummy
    multiprocessing/managers.py multiprocessing/pool.py plistlib.py poplib.py profile.py pstats.py pyclbr.py
    shelve.py socketserver.py symtable.py tabnanny.py tarfile.py trace.py wave.py xml/dom zipapp.py
"""
HERE = Path(__file__).parent


def build(site: Path) -> None:
    runtime = _runtime()
    with tempfile.TemporaryDirectory() as scratch:
        new = Path(scratch, "site")
        static = "app" + static_route()
        shutil.copytree(ASSETS / "static", new / static)
        shutil.copytree(runtime / "served", new / "python" / runtime.name)
        application = _application(runtime, Path(scratch), new)
        python = {path.name: path for path in (new / "python" / runtime.name).iterdir()}
        python["application.bin"] = new / "python" / f"{_digest([application])}.bin"
        python["application.bin"].write_bytes(application)
        _write_shell(new, static, python)
        for old in _earlier_build(site):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        shutil.copytree(new, site, dirs_exist_ok=True)


def _earlier_build(site: Path) -> list[Path]:
    """What an earlier build left, and this one replaces. Anything else in the folder stays."""
    if not (site / "service-worker.js").exists():
        if clashes := [name for name in ("index.html", "app", "python") if (site / name).exists()]:
            sys.exit(f"{site} holds {clashes[0]}, and is not a Wakagi site. Name another folder.")
        return []
    return [*site.glob("app"), *site.glob("python"), *site.glob("home-*.html")]


def _runtime() -> Path:
    """Pyodide and the compiled libraries. They seldom change, so they are kept between builds."""
    pruned = [f"--prune={name}" for name in SERVER_ONLY]
    export = ("uv", "export", "--frozen", "--no-dev", "--no-emit-project", "--no-header", *pruned)
    requirements = _run(*export, "--no-emit-package=markupsafe")
    # It has no wheel for Pyodide, and works without its compiled part.
    markupsafe = _run(*export, "--only-emit-package=markupsafe")
    recipe = [(HERE / name).read_bytes() for name in ("build.py", "prepare.py", "prepare.mjs")]
    cache = user_cache_path("wakagi", appauthor=False, ensure_exists=True)
    runtime = cache / _digest([requirements, markupsafe, *recipe, " ".join(CODES).encode()])
    if runtime.exists():
        return runtime
    print("Fetching and compiling Python and the libraries. Later builds reuse them.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        made = Path(scratch, "runtime")
        served, libraries, standard = made / "served", made / "libraries", Path(scratch, "standard")
        fetch_pyodide(Path(scratch), served)
        _install(requirements, PLATFORM, libraries)
        _install(markupsafe, "linux", libraries)
        shutil.unpack_archive(served / "python_stdlib.zip", standard)
        _remove(standard, UNUSED_IN_PYTHON.split())
        _remove(libraries, UNUSED_IN_LIBRARIES.split())
        _remove_other_locales(libraries / "babel" / "locale-data")
        call = "prepare_libraries('/standard', '/libraries', '/served/libraries.bin')"
        _in_pyodide(served, call, standard=standard, libraries=libraries, served=served)
        with zipfile.ZipFile(served / "python_stdlib.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files_in(standard):
                archive.writestr(
                    zipfile.ZipInfo(file.relative_to(standard).as_posix()),
                    file.read_bytes(),
                    archive.compression,
                )
        if not runtime.exists():
            made.rename(runtime)
    return runtime


def fetch_pyodide(scratch: Path, served: Path) -> None:
    npm = shutil.which("npm") or sys.exit("The build needs Node.js and npm. Install them, and try again.")
    _run(npm, "pack", "--silent", "--prefer-offline", "--pack-destination", scratch, PYODIDE)
    package = next(scratch.glob("pyodide-*.tgz"))
    if hashlib.sha512(package.read_bytes()).digest() != base64.b64decode(PYODIDE_SHA512):
        sys.exit(f"The download of {PYODIDE} does not have the expected hash.")
    served.mkdir(parents=True)
    with tarfile.open(package) as archive:
        for name in RUNTIME_FILES:
            file = archive.extractfile(f"package/{name}")
            assert file
            (served / name).write_bytes(file.read())


def _install(requirements: bytes, platform: str, target: Path) -> None:
    _run(
        *("uv", "pip", "install", "--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:"),
        *("--python-version", PYTHON, "--python-platform", platform, "--link-mode=copy"),
        *("--target", target, "--requirements=-"),
        stdin=requirements,
    )


def _remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _remove_other_locales(folder: Path) -> None:
    # Babel itself needs en_US, and its variant for programs.
    needed = {"root", "en_US", "en_US_POSIX", *CODES, *(Locale.parse(code).language for code in CODES)}
    _remove(folder, [path.name for path in folder.glob("*.dat") if path.stem not in needed])


def _application(runtime: Path, scratch: Path, site: Path) -> bytes:
    """The bundle of Wakagi itself. The home pages are written to the site on the way."""
    folders = {name: scratch / name for name in APPLICATION_FOLDERS}
    for folder in folders.values():
        folder.mkdir()
    package = folders["application"] / "wakagi"
    shutil.copytree(HERE.parent, package, ignore=shutil.ignore_patterns("__pycache__", "*.po"))
    for code in CODES[1:]:
        (package / "i18n" / f"{code}.mo").write_bytes(compiled(code))
    for name in "static", "templates":
        shutil.copytree(ASSETS / name, package / name)
    metadata = folders["application"] / f"wakagi-{version('wakagi')}.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: wakagi\nVersion: {version('wakagi')}\n")
    call = "await prepare_application('/site', '/scratch/bundle')"
    _in_pyodide(
        runtime / "served", call, libraries=runtime / "libraries", site=site, scratch=scratch, **folders
    )
    return (scratch / "bundle").read_bytes()


def _write_shell(site: Path, static: str, python: dict[str, Path]) -> None:
    """Writes the page that visitors open, and the service worker, which lists every other file."""
    manifest = {
        "python": {name: path.relative_to(site).as_posix() for name, path in python.items()},
        "bytes": sum(path.stat().st_size for path in python.values()),
        "folder": FOLDER,
    }
    notices = {}
    for code in CODES:
        with speaking(code):
            notices[code] = markup("browser/notices.html")
    shell = markup("browser/shell.html", static=static, manifest=json.dumps(manifest), notices=notices)
    (site / "index.html").write_text(shell, "utf-8")
    files = files_in(site)
    listed = {
        "id": _digest(path.read_bytes() for path in files),
        "files": [path.relative_to(site).as_posix() for path in files],
    }
    script = (ASSETS / "static" / "browser" / "service-worker.js").read_text("utf-8")
    (site / "service-worker.js").write_text(f"const BUILD = {json.dumps(listed)};\n\n{script}", "utf-8")


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def _in_pyodide(runtime: Path, call: str, /, **folders: Path) -> None:
    """Runs a call of prepare.py, with each folder mounted under its name."""
    _run("node", HERE / "prepare.mjs", runtime, call, *(f"/{name}={path}" for name, path in folders.items()))


def _run(*command: str | Path, stdin: bytes = b"") -> bytes:
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, cwd=ASSETS)
    if done.returncode:
        sys.exit(f"{done.stdout.decode()}The build stopped, because {command[0]} failed.")
    return done.stdout


if __name__ == "__main__":
    parser = argparse.ArgumentParser("scripts/build-site", description="Writes the browser edition.")
    parser.add_argument("folder", type=Path, help="where to write the site")
    build(parser.parse_args().folder)
