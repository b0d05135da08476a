"""Jobs as a caller meets them: the queue, leaving, and the server's end."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import httpx2
import psutil
import pytest
import uvicorn

from tests.api import Api
from tests.pages import holding
from tests.server import eventually
from wakagi.cache import derived, job_results
from wakagi.jobs import queue
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app

TABLE = "x,z,y\n" + "".join(f"{row * 37 % 601},{row * row % 101},c{row % 3}\n" for row in range(1000))
API = "/api/sessions/{id}/forest?trees=50&seed={seed}"
PAGE = "/s/{id}/forest?view=size&work=1&trees=50&seed={seed}"


class GatedRunner:
    """Does work in the server's own process, once the gate is open."""

    def __init__(self):
        self.gate = threading.Event()
        self.started = self.cancelled = 0

    async def run(self, work, progress):
        self.started += 1
        try:
            while not self.gate.is_set():
                await asyncio.sleep(0.01)
        except asyncio.CancelledError:
            self.cancelled += 1
            raise
        return work(progress)

    def close(self):
        self.gate.set()


def open_session(client, text):
    """Owned by a key, for the API, and by the client's cookie, for the pages."""
    session = Api(client).open(text=text)
    holding(client, session.key)
    return session


@pytest.fixture
def site(new_database):
    """A server with one place for jobs, on a real socket so that a caller can hang up."""
    derived.clear()
    job_results.clear()
    runner = GatedRunner()
    app = create_app(ServerSettings(database=new_database("sqlite"), jobs=1), runner=runner)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
            session = open_session(client, TABLE)
            yield SimpleNamespace(port=port, session=session, runner=runner, jobs=app.state.services.jobs)
        runner.gate.set()
        server.should_exit = True
        thread.join()


@contextmanager
def asking(port, session, path, seeds):
    """Asks for a forest for each seed, and hangs up at the end."""
    callers = [socket.create_connection(("127.0.0.1", port)) for _ in seeds]
    cookies = "; ".join(f"{name}={value}" for name, value in session.client.cookies.items())
    head = f"Host: school.test\r\nCookie: {cookies}\r\nAuthorization: Bearer {session.key}"
    try:
        for caller, seed in zip(callers, seeds, strict=True):
            caller.sendall(f"GET {path.format(id=session.id, seed=seed)} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        yield callers
    finally:
        for caller in callers:
            caller.close()


@pytest.mark.parametrize("path", [API, PAGE])
def test_a_job_abandoned_in_the_queue_never_starts(site, path):
    with asking(site.port, site.session, path, [100]):
        assert eventually(lambda: site.runner.started)
        with asking(site.port, site.session, path, range(48)):
            assert eventually(lambda: site.jobs.count == 49)
        assert eventually(lambda: site.jobs.count == 1)
        site.runner.gate.set()
        assert "oob" in site.session.request("GET", "/forest?trees=50&seed=101").json()
    assert site.runner.started == 2


@pytest.mark.parametrize("path", [API, PAGE])
def test_a_job_abandoned_while_it_runs_is_cancelled(site, path):
    with asking(site.port, site.session, path, [1]):
        assert eventually(lambda: site.runner.started)
    assert eventually(lambda: site.runner.cancelled)


def test_a_class_that_asks_the_same_thing_waits_for_one_job(site):
    with asking(site.port, site.session, API, [1] * 5) as callers:
        assert eventually(lambda: site.jobs.count == 5)
        site.runner.gate.set()
        assert [caller.recv(12) for caller in callers] == [b"HTTP/1.1 200"] * 5
    assert site.runner.started == 1


def test_a_full_queue_refuses_another_job(site):
    with asking(site.port, site.session, API, range(1 + queue.MOST_WAITING)):
        assert eventually(lambda: site.jobs.count == 1 + queue.MOST_WAITING)
        assert site.session.request("GET", "/forest?trees=50&seed=500").status_code == 429


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_job_processes_start_with_the_server_and_end_when_it_is_killed(own_server):
    server = own_server()
    parent = psutil.Process(server.process.pid)
    children = parent.children(recursive=True)
    assert sum(child.nice() > parent.nice() for child in children) == ServerSettings().jobs
    rows = "".join(f"{row * 37 % 6007},{row * row % 1009},{row * 7919 % 5003}.5\n" for row in range(11_000))
    with server.client() as client:
        session = open_session(client, "x,z,y\n" + rows)
    with asking(server.port, session, PAGE.replace("trees=50", "trees=500"), [1]) as (caller,):
        assert b"200" in caller.recv(12)
        server.kill()
    assert eventually(lambda: all(map(has_ended, children)))
