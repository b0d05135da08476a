import os
import re
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest
from sqlalchemy import inspect, make_url

from tests.api import Api, Room, Session
from tests.pages import act, holding
from tests.server import eventually, serving
from wakagi.cli import main
from wakagi.store.database import Database

COUNTS = "2 trees, 1 room, 3 students"
COMMANDS = [["backup", "saved"], ["recover"], ["purge", "--older-than", "1d", "--yes"]]


@pytest.fixture
def wakagi(capsys):
    def run(*arguments):
        with mock.patch.object(sys, "argv", ["wakagi", *map(str, arguments)]), mock.patch.dict(os.environ):
            main()
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def school(new_database):
    """A database of two trees, and a room with three students."""
    url = new_database("sqlite")
    with serving(url) as api:
        api.open(sample="xor")
        room = Room(api.open(sample="iris"))
        for name in ("Ann", "Bo", "Cy"):
            room.join(name)
    return url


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


def foreign_database(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("CREATE TABLE sessions (id)")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_mistyped_database_is_an_error_and_is_not_created(wakagi, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="no Wakagi database at"):
        wakagi(*command, "--database", "sqlite:///mistyped/wakagi.sqlite")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_another_programs_database_is_left_as_it_was(wakagi, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    foreign_database("other.db")
    before = Path("other.db").read_bytes()
    with pytest.raises(SystemExit, match="no Wakagi database at"):
        wakagi(*command, "--database", "sqlite:///other.db")
    assert Path("other.db").read_bytes() == before


def test_the_wrong_postgres_database_gets_no_tables(wakagi, new_database, tmp_path):
    url = new_database("postgres")
    with pytest.raises(SystemExit, match="no Wakagi database at"):
        wakagi("backup", tmp_path / "saved", "--database", url)
    with closing(Database(url)) as database:
        assert inspect(database.engine).get_table_names() == []


def test_a_database_without_work_is_neither_saved_nor_restored(wakagi, new_database, tmp_path):
    url = new_database("sqlite")
    with closing(Database(url)) as database:
        database.migrate()
    with pytest.raises(SystemExit, match="holds no work"):
        wakagi("backup", tmp_path / "saved", "--database", url)
    with pytest.raises(SystemExit, match="holds no work"):
        wakagi("restore", database.file, "--database", f"sqlite:///{tmp_path / 'new'}")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["My%20Backups", "what?mode=ro#1", "控え 1"])
def test_a_backup_goes_where_it_was_sent_and_both_commands_count(wakagi, school, name, tmp_path):
    file, target = tmp_path / name / "saved", tmp_path / "new"
    file.parent.mkdir()
    assert wakagi("backup", file, "--database", school) == f"Saved {COUNTS} to {file}\n"
    assert sorted(tmp_path.rglob("*")) == [file.parent, file]
    restored = wakagi("restore", file, "--database", f"sqlite:///{target}")
    assert restored == f"Restored {COUNTS} to a new database at {target}\n"


@pytest.mark.parametrize(("name", "error"), [("", "is a folder"), ("missing/saved", "there is no folder")])
def test_a_backup_needs_a_file_in_a_folder_that_exists(wakagi, school, name, error, tmp_path):
    with pytest.raises(SystemExit, match=error):
        wakagi("backup", tmp_path / name, "--database", school)


@pytest.mark.parametrize("kind", ["empty", "text", "foreign", "cut short", "damaged"])
def test_restoring_what_is_no_backup_is_an_error_and_creates_nothing(wakagi, school, kind, tmp_path):
    file, whole = tmp_path / "saved", Path(make_url(school).database).read_bytes()
    contents = {
        "text": b"x,y\n1,a\n" * 100,
        "cut short": whole[: len(whole) // 2],
        "damaged": whole[:8192] + bytes(4096) + whole[12288:],
    }
    file.write_bytes(contents.get(kind, b""))
    if kind == "foreign":
        foreign_database(file)
    with pytest.raises(SystemExit, match="not a Wakagi backup"):
        wakagi("restore", file, "--database", f"sqlite:///{tmp_path / 'new'}")
    assert list(tmp_path.iterdir()) == [file]


def test_restoring_the_file_of_a_killed_server_includes_its_log(wakagi, own_server, new_database):
    server = own_server()
    with server.client() as client:
        Api(client).open(sample="iris")
    server.kill()
    restored = wakagi("restore", make_url(server.database).database, "--database", new_database("sqlite"))
    assert restored.startswith("Restored 1 tree,")


def test_a_killed_backup_leaves_nothing(school, tmp_path):
    killed_before_the_rename = (
        "import os, signal; from wakagi import cli, maintenance;"
        "maintenance._counts = lambda _: os.killpg(0, signal.SIGKILL); cli.main()"
    )
    command = [sys.executable, "-c", killed_before_the_rename, "backup", "saved", "--database", school]
    assert subprocess.run(command, cwd=tmp_path, start_new_session=True).returncode == -signal.SIGKILL
    assert eventually(lambda: not list(tmp_path.iterdir()))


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
