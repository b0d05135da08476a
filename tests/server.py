"""Servers for tests: the application in this process, or a real process on a free loopback port."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2
from starlette.testclient import TestClient

from tests.api import Api
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app


@contextmanager
def serving(database, **settings):
    with TestClient(create_app(ServerSettings(database=database, **settings))) as client:
        yield Api(client)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, folder, *options, database=None, command=(sys.executable, "-m", "wakagi"), **popen):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = folder
        self.database = database or f"sqlite:///{folder / 'wakagi.sqlite'}"
        self.log = folder / f"server-{self.port}.log"
        self.command = [*command, "--port", str(self.port), "--database", self.database, *options]
        self.popen = popen
        self.process = None

    def launch(self):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("WAKAGI_")}
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, cwd=self.folder, env=environment, **self.popen
            )
        return self

    def wait(self):
        deadline = time.monotonic() + 40
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                with socket.create_connection(("127.0.0.1", self.port)), self.client() as client:
                    if client.get("/healthz").status_code == 200:
                        return self
            except (OSError, httpx2.TransportError):
                pass
            time.sleep(0.05)
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")

    def start(self):
        return self.launch().wait()

    def client(self, **options):
        return httpx2.Client(base_url=self.url, timeout=60, trust_env=False, verify=False, **options)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        self.process.wait(20)
