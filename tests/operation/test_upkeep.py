import os
import re
import sys
import threading
import time
from contextlib import contextmanager
from unittest import mock

import pytest
from starlette.testclient import TestClient

from tests.api import Api, Room, Session
from tests.pages import act, holding
from wakagi.cli import main
from wakagi.settings import Settings
from wakagi.web.app import create_app


@pytest.fixture
def wakagi(capsys):
    def run(*arguments):
        with mock.patch.object(sys, "argv", ["wakagi", *map(str, arguments)]), mock.patch.dict(os.environ):
            main()
        return capsys.readouterr().out

    return run


@contextmanager
def serving(database, **settings):
    with TestClient(create_app(Settings(database=database, **settings))) as client:
        yield Api(client)


def test_recover_lists_work_and_issues_a_link_that_opens_it(database, wakagi):
    with serving(database) as api:
        student = Room(api.open(sample="iris"), title="Period 3").join("Ann")
        listing = wakagi("recover", "--database", database)
        assert re.search(r"room +Period 3\n\w{32} .* student +Ann\n", listing)
        link = wakagi("--database", database, "recover", student.id, "--public-url", "http://school.test")
        assert link.startswith("http://school.test/resume#")
        assert (
            act(holding(api.client, link.strip().split("#")[1]), f"/s/{student.id}", "grow").status_code
            == 200
        )
        with pytest.raises(SystemExit, match="nothing has the id"):
            wakagi("recover", "unknown", "--database", database)


@pytest.mark.parametrize("other", ["sqlite", "postgres"])
def test_a_backup_taken_during_writes_restores_whole_into_either_database(
    database, new_database, other, wakagi, tmp_path
):
    file, target, done = tmp_path / "backup.db", new_database(other), threading.Event()
    with serving(database) as api:
        session = api.open(text="x,y\n0,a\n2,b\n3,b").do("grow")
        room = Room(api.open(sample="iris"), sealed_share=0.2)
        room.join("Ann").do("grow")

        def write():
            while not done.is_set():
                session.do("set_cell", row=0, column="x", value=-session.document["revision"])

        writer = threading.Thread(target=write)
        writer.start()
        wakagi("backup", file, "--database", database)
        done.set()
        writer.join()
        expected = room.do("open_sealed")
    assert (file.stat().st_mode & 0o777, [path.name for path in tmp_path.iterdir()]) == (0o600, ["backup.db"])
    wakagi("restore", file, "--database", target)
    with pytest.raises(SystemExit, match="holds work already"):
        wakagi("restore", file, "--database", target)
    with serving(target) as api:
        restored, room.client = Session(api.client, session.document | {"key": session.key}), api.client
        revision = restored.get()["revision"]
        assert restored.get("/rows")["rows"][0][0] == 1 - revision
        for _ in range(revision):
            restored.do("undo")
        assert (restored.get("/rows")["rows"][0][0], len(restored.nodes), room.do("open_sealed")) == (
            0,
            1,
            expected,
        )


def test_purge_lists_first_and_spares_a_room_that_anyone_still_uses(database, wakagi):
    with serving(database) as api:
        with mock.patch("wakagi.store.sessions.time", mock.Mock(time=lambda: time.time() - 100 * 86400)):
            old = api.open(sample="iris")
            idle, used = Room(old), Room(old)
            idle_student, student = idle.join("1"), used.join("1")
        student.do("grow")
        listing = wakagi("purge", "--older-than", "90d", "--database", database)
        assert (set(re.findall(r"\w{32}", listing)), old.request("GET").status_code) == (
            {old.id, idle.id},
            200,
        )
        assert "Nothing is that old" in wakagi("purge", "--older-than", "1y", "--yes", "--database", database)
        assert "Deleted 2" in wakagi("purge", "--older-than", "3m", "--yes", "--database", database)
        assert [each.request("GET").status_code for each in (old, idle_student, student)] == [404, 404, 200]


def test_the_storage_ceiling_and_the_creation_rate_refuse_new_work_only(database, monkeypatch):
    monkeypatch.setattr("wakagi.store.rates._minute", lambda: 1)
    with serving(database, max_storage_mb=1, creations_per_minute=4) as api:
        first, second = ("x,y\n" + "".join(f"{row},{label}\n" for row in range(22_000)) for label in "ab")
        session = api.open(text=first)
        refused = api.post(text=second)
        assert (refused.status_code, "storage limit of 1 MB" in refused.json()["detail"]) == (413, True)
        assert [api.post(sample="xor").status_code for _ in range(3)] == [201, 201, 429]
        session.do("set_cell", row=0, column="y", value="b").do("grow")
