"""Each folder of formats/ holds what a release stored and what it then showed. None may ever change."""

import json
import shutil
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from tests.api import Session
from tests.store.recording import reply_to, shown
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app

FORMATS = sorted((Path(__file__).parent / "formats").iterdir())
pytestmark = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


def expected_of(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def holds(found, expected):
    """A later version may say more, and may round differently in the last places."""
    if isinstance(expected, dict):
        return all(holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == (pytest.approx(expected) if isinstance(expected, float) else expected)


def test_a_stored_database_opens_with_its_history_and_rooms(folder, tmp_path):
    expected, database = expected_of(folder), shutil.copy(folder / "wakagi.db", tmp_path)
    with TestClient(create_app(ServerSettings(database=f"sqlite:///{database}"))) as client:
        session, room = Session(client, expected["session"]), expected["room"]
        assert holds(shown(session), expected["now"])
        assert holds(shown(session.do("redo")), expected["redone"])
        while session.attempt("undo").is_success:
            pass
        assert holds(shown(session), expected["first"])
        opened = client.post(
            f"/api/rooms/{room['id']}/commands",
            json={"type": "open_sealed"},
            headers={"Authorization": f"Bearer {room['key']}"},
        )
        assert holds(opened.json()["students"], expected["students"])
        assert [
            path
            for path, key, reply in expected.get("calls", ())
            if not holds(reply_to(client, path, key), reply)
        ] == []


def test_a_saved_file_opens(folder, api):
    assert holds(shown(api.open((folder / "saved.json").read_bytes())), expected_of(folder)["now"])
