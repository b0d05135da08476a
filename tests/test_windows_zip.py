"""The parts of scripts/build-windows that need neither the network nor Windows."""

import hashlib
import re
import zipfile

import pytest

from scripts.windows import build


def test_every_package_is_pinned_by_its_hash():
    lines = [" ".join(package) for package in build.pinned_packages()]
    assert any("/python-3." in line for line in lines)
    assert [line for line in lines if not re.fullmatch(r"[0-9a-f]{64} https://\S+\.conda", line)] == []


def test_a_download_must_match_its_hash(tmp_path):
    file, pinned = tmp_path / "python.conda", hashlib.sha256(b"Python").hexdigest()
    file.write_bytes(b"Python")
    assert build.fetch(pinned, file.as_uri()) == b"Python"
    file.write_bytes(b"Pyth0n")
    with pytest.raises(SystemExit, match="is not the file"):
        build.fetch(pinned, file.as_uri())


def test_the_zip_holds_what_runs_and_a_script_with_windows_line_ends(tmp_path):
    site = "python/Lib/site-packages"
    kept = {"python/Lib/os.py", f"{site}/wakagi/i18n/ja.po"}
    kept |= {f"{site}/babel/locale-data/{name}.dat" for name in ("root", "en", "en_US", "ja")}
    unused = {
        "python/Lib/test/test_os.py",
        f"{site}/numpy/lib/tests/a.py",
        f"{site}/babel/locale-data/fi.dat",
    }
    for name in kept | unused:
        (tmp_path / "top" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "top" / name).touch()
    build.trim(tmp_path / "top" / "python")
    build.write_zip(tmp_path / "top", tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert set(archive.namelist()) == kept | {"Wakagi.cmd", "LICENSE", "CREDITS.md"}
        assert archive.read("Wakagi.cmd").startswith(b"@echo off\r\n")
