import pytest
from starlette.testclient import TestClient

from tests.api import Api
from tests.server import Server
from wakagi.settings import Settings
from wakagi.web.app import create_app


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    return create_app(Settings(database=f"sqlite:///{tmp_path_factory.mktemp('app') / 'wakagi.sqlite'}"))


@pytest.fixture(scope="session")
def running(app):
    with TestClient(app) as client:
        yield client


@pytest.fixture
def new_browser(app, running):
    """Makes clients with cookies of their own, which share the running application's event loop."""

    def make(address="testclient", **headers):
        client = TestClient(app, headers=headers, follow_redirects=False, client=(address, 1))
        client.portal = running.portal
        return client

    return make


@pytest.fixture
def api(new_browser):
    return Api(new_browser())


@pytest.fixture
def own_server(tmp_path):
    """Starts real server processes that the test may stop or kill."""
    servers = []

    def start(*options, **keywords):
        servers.append(Server(tmp_path, *options, **keywords))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()
