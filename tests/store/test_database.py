import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError

from tests.api import Room
from tests.server import eventually, serving
from wakagi.store.database import Database


def database_of(api):
    return api.client.app.state.services.database


def files_holding(text, file):
    # Another process reads them: closing a file here would drop this process's SQLite locks.
    found = subprocess.run(["grep", "-rl", text, file.parent], capture_output=True, text=True)
    return found.stdout.split()


def test_a_failed_commit_stores_nothing_and_frees_the_lock(database):
    with closing(Database(database)) as opened:

        def write(sql):
            with opened.write() as connection:
                connection.exec_driver_sql(sql)

        write(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER REFERENCES t DEFERRABLE INITIALLY DEFERRED)"
        )
        with pytest.raises(IntegrityError):
            write("INSERT INTO t VALUES (1, 99)")
        write("INSERT INTO t VALUES (2, 2)")
        with opened.read() as connection:
            assert connection.exec_driver_sql("SELECT id FROM t").scalars().all() == [2]


def test_a_write_that_is_abandoned_stores_nothing(database):
    with closing(Database(database)) as opened:
        with opened.write() as connection:
            connection.exec_driver_sql("CREATE TABLE t (id INTEGER)")
        with pytest.raises(KeyError), opened.write() as connection:
            connection.exec_driver_sql("INSERT INTO t VALUES (1)")
            raise KeyError
        with opened.read() as connection:
            assert connection.exec_driver_sql("SELECT id FROM t").all() == []


def test_a_new_database_and_its_side_files_are_private(own_server, tmp_path):
    own_server(umask=0)
    modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.glob("wakagi.sqlite*")}
    assert modes == {"wakagi.sqlite": 0o600, "wakagi.sqlite-wal": 0o600, "wakagi.sqlite-shm": 0o600}


@pytest.mark.parametrize(
    ("pragma", "value"), [("synchronous", 2), ("fullfsync", 1), ("busy_timeout", 20_000)]
)
def test_sqlite_flushes_fully_and_waits_for_other_writers(new_database, pragma, value):
    with closing(Database(new_database("sqlite"))) as database:
        database.migrate()
        with database.read() as connection:
            assert connection.exec_driver_sql(f"PRAGMA {pragma}").scalar() == value


def test_racing_for_a_name_raises_no_error_that_the_database_would_log(database):
    with serving(database) as api, ThreadPoolExecutor(6) as pool:
        room, errors = Room(api.open(sample="iris")), []
        students = [room.join(str(seat)) for seat in range(3)]
        event.listen(database_of(api).engine, "handle_error", errors.append)
        for name in ("Ann", "Bo", "Cy", "Di"):
            attempts = [pool.submit(room.attempt, "rename", session=each.id, name=name) for each in students]
            attempts += [pool.submit(room.knock, name) for _ in range(3)]
            assert [attempt.result().status_code for attempt in attempts].count(422) == 5
        assert errors == []


def test_a_student_can_be_renamed_to_another_spelling_of_their_own_name(database):
    with serving(database) as api:
        room = Room(api.open(sample="iris"))
        assert room.do("rename", session=room.join("ann").id, name="Ann")[0]["name"] == "Ann"


def test_joining_and_deleting_need_no_returning_which_older_sqlite_lacks(new_database):
    with serving(new_database("sqlite")) as api:
        statements = []
        event.listen(
            database_of(api).engine, "before_cursor_execute", lambda *call: statements.append(call[2])
        )
        session = api.open(sample="iris")
        Room(session).join("Ann").do("grow")
        session.request("DELETE").raise_for_status()
        assert [statement for statement in statements if "RETURNING" in statement] == []


def test_a_delete_during_a_backup_waits_for_nothing_and_is_erased_when_it_ends(new_database, monkeypatch):
    monkeypatch.setattr("wakagi.store.database._ERASE_AGAIN_SECONDS", 0.05)
    # Anything that waited for the backup would now wait for good.
    monkeypatch.setattr("wakagi.store.database._USUAL_WAIT", "busy_timeout = 2000000000")
    url = new_database("sqlite")
    with serving(url) as api, closing(Database(url)) as backup, ThreadPoolExecutor(1) as pool:
        room, other = Room(api.open(sample="iris")), api.open(sample="xor")
        student = room.join("Zebedee")
        with backup.snapshot() as reading:
            reading.exec_driver_sql("SELECT * FROM sessions").all()
            assert pool.submit(room.do, "remove", session=student.id).result(15) == []
            assert pool.submit(other.do, "split", node="r").result(15).document["revision"] == 1
            assert files_holding("Zebedee", backup.file)
        assert eventually(lambda: not files_holding("Zebedee", backup.file))


def test_the_first_request_after_postgres_drops_its_connections_succeeds(new_database):
    url = new_database("postgres")
    with serving(url) as api, closing(Database(url)) as admin, admin.read() as connection:
        session = api.open(sample="iris")
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
        assert session.do("grow").correct == 146
