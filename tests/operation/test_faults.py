import asyncio
import re
import resource
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx2
import psutil
import pytest
from sqlalchemy import NullPool, create_engine, make_url

from tests.api import Api
from tests.pages import HTMX, act, open_sample, text_of
from tests.server import eventually
from wakagi.web.core import live
from wakagi.web.core.live import Live


def test_a_kill_during_writes_loses_no_acknowledged_command(own_server, database):
    server = own_server(database=database)
    with server.client() as client:
        sessions = [Api(client).open(sample="iris") for _ in range(4)]
        acknowledged = dict.fromkeys(sessions, 0)

        def write(session):
            with pytest.raises(httpx2.TransportError):
                for value in range(1, 100_000):
                    session.do("set_cell", row=0, column="sepal_length_cm", value=value)
                    acknowledged[session] = value

        with ThreadPoolExecutor(4) as pool:
            writers = [pool.submit(write, session) for session in sessions]
            assert eventually(lambda: min(acknowledged.values()) > 15)
            server.kill()
            [writer.result() for writer in writers]
        server.start()
        for session, last in acknowledged.items():
            stored = session.get("/rows", limit=1)["rows"][0][0]
            assert stored in (last, last + 1)
            assert session.do("undo").get("/rows", limit=1)["rows"][0][0] == stored - 1


def test_a_full_disk_gets_a_clear_message_loses_nothing_and_recovers(own_server):
    server = own_server()
    with server.client() as client:
        session = Api(client).open(sample="iris").do("split", node="r")
        # No file of the server's may grow, as on a full disk.
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        refused = session.attempt("grow")
        assert (refused.status_code, "disk may be full" in refused.json()["detail"]) == (503, True)
        assert "disk may be full" in text_of(client.post("/tables", data={"text": "a,b\n1,2"}, headers=HTMX))
        assert session.get()["nodes"] == session.document["nodes"]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        assert session.do("grow").correct == 146


def test_a_page_never_shows_a_split_that_the_disk_refused(own_server):
    server = own_server()
    with server.client() as client:
        path = open_sample(client)
        assert "2 leaves" in act(client, path, "split", node="r").text
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        refused = act(client, path, "split", node="r-1")
        assert (refused.status_code, "leaves" in refused.text) == (503, False)
        assert "2 leaves" in client.get(path, headers=HTMX).text
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        assert "3 leaves" in act(client, path, "split", node="r-1").text
        server.kill()
        server.start()
        assert "3 leaves" in client.get(path).text


def test_a_split_waits_for_another_program_that_is_writing_and_holds_no_one_up(own_server):
    server = own_server()
    with server.client() as client, ThreadPoolExecutor(1) as pool:
        path = open_sample(client)
        with closing(sqlite3.connect(make_url(server.database).database, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            waiting = pool.submit(act, client, path, "split", node="r")
            assert all("1 leaf" in client.get(path, headers=HTMX).text for _ in range(30))
            assert not waiting.done()
        assert "2 leaves" in waiting.result().text


@pytest.mark.thorough
def test_of_racing_pages_one_wins_and_the_others_are_told(own_server, database):
    with own_server("--workers", "2", database=database).client() as client, ThreadPoolExecutor(8) as pool:
        path, thresholds = open_sample(client), [2 + at / 4 for at in range(8)]

        def race(threshold, revision):
            split = {"column": "petal_length_cm", "threshold": threshold + revision / 100}
            return act(
                client, path, "split", {"Wakagi-Revision": str(revision)}, node="r", split=split
            ).status_code

        for revision in range(5):
            statuses = list(pool.map(race, thresholds, [revision] * 8))
            assert sorted(statuses) == [200] + [409] * 7
            stored = client.get(path.replace("/s/", "/api/sessions/")).json()["nodes"][0]["split"]
            assert stored["threshold"] == thresholds[statuses.index(200)] + revision / 100


def test_a_database_that_goes_away_gets_a_clear_message_and_streams_outlive_it(
    own_server, new_database, request
):
    url = new_database("postgres")
    server, name = own_server(database=url), make_url(url).database
    admin = create_engine(
        request.config.getoption("--postgres"), isolation_level="AUTOCOMMIT", poolclass=NullPool
    )
    with server.client() as client, admin.connect() as connection:
        session = Api(client).open(sample="iris")
        with client.stream("GET", f"/s/{session.id}/live") as stream:
            versions = (line for line in stream.iter_lines() if line.startswith("data"))
            assert next(versions) == "data: 0.0.0"
            connection.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            connection.exec_driver_sql(
                f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
            )
            for refused in session.attempt("grow"), client.get("/healthz"):
                assert (refused.status_code, "earlier work is safe" in refused.json()["detail"]) == (
                    503,
                    True,
                )
            assert eventually(lambda: "Live updates are waiting" in server.log.read_text())
            connection.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            session.do("grow")
            assert next(versions) == "data: 0.1.0"
    assert session.id not in server.log.read_text()


def test_of_racing_commands_one_wins_and_the_others_are_told(own_server, database):
    with own_server("--workers", "2", database=database).client() as client, ThreadPoolExecutor(8) as pool:
        session, start = Api(client).open(sample="iris"), threading.Barrier(8)

        def race(threshold, revision):
            start.wait()
            split = {"column": "petal_length_cm", "threshold": threshold}
            return session.attempt("split", node="r", split=split, revision=revision).status_code

        thresholds = [2 + at / 4 for at in range(8)]
        for revision in range(5):
            statuses = list(pool.map(race, thresholds, [revision] * 8))
            assert sorted(statuses) == [200] + [409] * 7
            assert session.get()["nodes"][0]["split"]["threshold"] == thresholds[statuses.index(200)]
        assert list(pool.map(race, thresholds, [None] * 8)) == [200] * 8


def test_a_slow_listener_gets_only_the_latest_and_a_vanished_one_leaves_nothing(monkeypatch):
    monkeypatch.setattr(live, "POLL_SECONDS", 0.001)

    async def scenario():
        revisions = iter(range(1, 10**9))
        hub = Live(lambda subjects: {subject: f"0.{min(next(revisions), 50)}.0" for subject in subjects})
        polling, slow = asyncio.create_task(hub.run()), hub.listen("tree", "0.0.0")
        assert await anext(slow) == "0.0.0"
        while next(revisions) < 100:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.1)
        assert await anext(slow) == "0.50.0"
        await slow.aclose()
        polling.cancel()
        assert (hub.listeners, hub._versions) == ({}, {})

    asyncio.run(scenario())


def open_stream(server, path):
    stream = socket.create_connection(("127.0.0.1", server.port))
    stream.sendall(f"GET {path} HTTP/1.1\r\nHost: school.test\r\nHX-Request: true\r\n\r\n".encode())
    received = b""
    while b"data:" not in received:
        received += stream.recv(65536)
    return stream


def test_dropped_connections_free_their_sockets(own_server):
    server = own_server()
    process = psutil.Process(server.process.pid)
    with server.client() as client:
        rows = "".join(
            f"{row * 37 % 6007},{row * row % 1009},{row * 7919 % 5003}.5\n" for row in range(11_000)
        )
        session = Api(client).open(text="x,z,y\n" + rows)
        before = len(process.net_connections())
        streams = [open_stream(server, f"/s/{session.id}/live") for _ in range(30)]
        streams.append(open_stream(server, f"/s/{session.id}/forest?view=size&trees=500&work=1"))

        for stream in streams:
            stream.close()
        assert eventually(lambda: len(process.net_connections()) == before)


def test_shutdown_ends_open_streams_instead_of_waiting_for_them(own_server):
    server = own_server()
    with server.client() as client:
        session = Api(client).open(sample="iris")
    streams = [open_stream(server, f"/s/{session.id}/live") for _ in range(20)]
    server.process.terminate()
    for stream in streams:
        with stream, stream.makefile("rb") as rest:
            # The closing chunk shows that the server ended it, and that no timeout cut it.
            assert rest.read().endswith(b"0\r\n\r\n")
    server.process.wait(3)
    assert re.fullmatch(r"Wakagi is at \S+\n", server.log.read_text())


def test_workers_end_and_free_the_port_when_their_parent_is_killed(own_server):
    server = own_server("--workers", "2")
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.kill()

    def running():
        return [child for child in children if is_running(child)]

    try:
        assert eventually(lambda: not running())
    finally:
        for child in running():
            child.kill()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", server.port))


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_an_unexpected_error_is_logged_without_the_link_or_the_data(api, new_browser, monkeypatch, caplog):
    def fail(bench, *_):
        raise KeyError(bench.table.columns[0].name)

    session = api.open(text="Secret,y\n1,a\n2,b")
    monkeypatch.setattr("wakagi.web.grow.views.choose", fail)
    response = new_browser().get(f"/s/{session.id}")
    assert (response.status_code, "Your work is safe" in response.text) == (500, True)
    assert ("KeyError" in caplog.text, "Secret" in caplog.text, session.id in caplog.text) == (
        True,
        False,
        False,
    )
