"""Builds Wakagi-windows.zip. Python is pinned in python.txt, and the libraries in uv.lock."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
# Explorer unzips only some dozens of files a second, so whatever never runs is left out.
UNUSED = (
    "Lib/test Lib/idlelib Lib/tkinter Lib/turtledemo Lib/ensurepip Lib/venv Lib/pydoc_data "
    "DLLs/_test* DLLs/_tkinter* Lib/site-packages/bin Lib/site-packages/numpy/**/tests "
    "Lib/site-packages/numpy/**/include Lib/site-packages/wakagi-*/direct_url.json "
    "Lib/site-packages/wakagi-*/uv_cache.json **/__pycache__ **/*.pyi **/*.pdb **/*.lib"
)


def pinned_packages() -> list[list[str]]:
    lines = (HERE / "python.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def fetch(sha256: str, url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=120) as reply:
        content = reply.read()
    if hashlib.sha256(content).hexdigest() != sha256:
        sys.exit(f"{url} is not the file that python.txt pins.")
    return content


def unpack(package: bytes, folder: Path) -> None:
    """A conda package is a zip of two tar files."""
    # Only the build has this library.
    from zstandard import ZstdDecompressor

    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        for name in archive.namelist():
            if name.endswith(".tar.zst"):
                stream = ZstdDecompressor().stream_reader(archive.open(name))
                with tarfile.open(fileobj=stream, mode="r|") as files:
                    for member in files:
                        if member.isfile():
                            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                            (folder / member.name).write_bytes(files.extractfile(member).read())


def add_python(python: Path, scratch: Path) -> str:
    """Lays Python out so that it needs nothing from the computer's own settings. Gives its version."""
    python.mkdir(parents=True)
    for sha256, url in pinned_packages():
        name = url.rpartition("/")[2].rsplit("-", 2)[0]
        package = scratch / name
        unpack(fetch(sha256, url), package)
        # Windows looks for libraries beside the program.
        for pattern in "python.exe", "*.dll", "Library/bin/*.dll":
            for file in package.glob(pattern):
                shutil.copy(file, python)
        for source, target in ("Lib", "Lib"), ("DLLs", "DLLs"), ("info/licenses", f"licenses/{name}"):
            if (package / source).is_dir():
                shutil.copytree(package / source, python / target, dirs_exist_ok=True)
    (library,) = python.glob("python3?*.dll")
    # With this file, Python ignores the registry, PYTHONPATH and any other Python's packages.
    library.with_suffix("._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")
    return "3." + library.stem.removeprefix("python3")


def add_app(packages: Path, version: str, scratch: Path) -> None:
    def uv(*arguments: str | Path) -> None:
        subprocess.run(["uv", "--quiet", *arguments], cwd=ROOT, check=True)

    locked = scratch / "requirements.txt"
    install = ["pip", "install", "--target", packages, "--no-deps", "--only-binary=:all:", "--link-mode=copy"]
    install += ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={version}"]
    uv("export", "--locked", "--no-dev", "--no-emit-project", "--output-file", locked)
    uv(*install, "--require-hashes", "--requirements", locked)
    uv("build", "--wheel", "--out-dir", scratch)
    uv(*install, *scratch.glob("*.whl"))


def trim(python: Path) -> None:
    for pattern in UNUSED.split():
        for path in list(python.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    packages = python / "Lib" / "site-packages"
    spoken = {"root", "en", *(file.stem.partition("_")[0] for file in packages.glob("wakagi/i18n/*.po"))}
    for file in list(packages.glob("babel/locale-data/*.dat")):
        if file.stem.partition("_")[0] not in spoken:
            file.unlink()


def write_zip(top: Path, file: Path) -> None:
    # cmd.exe loses its place in a file whose lines do not end as Windows' do.
    (top / "Wakagi.cmd").write_text((HERE / "Wakagi.cmd").read_text("utf-8"), "utf-8", newline="\r\n")
    for name in "LICENSE", "CREDITS.md":
        shutil.copy(ROOT / name, top)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(top.rglob("*")):
            if path.is_file():
                archive.write(path, path.relative_to(top))


def build(folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python = scratch / "top" / "python"
        add_app(python / "Lib" / "site-packages", add_python(python, scratch), scratch)
        trim(python)
        write_zip(python.parent, scratch / "whole.zip")
        return shutil.move(scratch / "whole.zip", folder / "Wakagi-windows.zip")


if __name__ == "__main__":
    print(build(Path(sys.argv[1])))
