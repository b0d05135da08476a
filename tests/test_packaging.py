import re
import subprocess
import sys
import zipfile
from pathlib import Path

from wakagi.settings import ServerSettings

ROOT = Path(__file__).parents[1]


def test_a_wheel_serves_the_app_from_outside_the_checkout(tmp_path, own_server):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    # `python -m` looks in the working folder first, and this mark proves that it did.
    logo = tmp_path / "wakagi" / "static" / "logo.svg"
    logo.write_text(logo.read_text() + "<!-- from the wheel -->")
    with own_server().client(follow_redirects=True, headers={"Accept-Language": "ja"}) as client:
        page = client.post("/samples", data={"sample": "iris"}).text
        assert "この分割を適用" in page
        assert "from the wheel" in client.get(re.search(r"/static/\w+/logo.svg", page)[0]).text


def test_every_setting_is_documented():
    manual = (ROOT / "docs" / "deployment.md").read_text("utf-8")
    assert [
        name
        for name in set(ServerSettings.model_fields) - {"in_browser"}
        if f"`--{name.replace('_', '-')}" not in manual
    ] == []
