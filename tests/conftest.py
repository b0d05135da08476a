import secrets

import pytest
from sqlalchemy import NullPool, create_engine
from starlette.testclient import TestClient

from tests.api import Api
from tests.server import Server
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app


def pytest_addoption(parser):
    parser.addoption(
        "--postgres", metavar="URL", help="a PostgreSQL server on which tests may create databases"
    )
    parser.addoption("--thorough", action="store_true", help="also run the further cases of slow tests")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


@pytest.fixture(scope="session")
def new_database(request, tmp_path_factory):
    """Makes an empty database of either kind, and gives its URL."""
    url, made = request.config.getoption("--postgres"), []
    server = url and create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool)

    def make(kind):
        if kind == "sqlite":
            return f"sqlite:///{tmp_path_factory.mktemp('database') / 'wakagi.sqlite'}"
        if not url:
            pytest.skip("needs --postgres URL")
        made.append(f"wakagi_test_{secrets.token_hex(6)}")
        with server.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {made[-1]}")
        return server.url.set(database=made[-1]).render_as_string(hide_password=False)

    yield make
    for name in made:
        with server.connect() as connection:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, new_database):
    return new_database(request.param)


@pytest.fixture(scope="session")
def app(request, new_database):
    """On SQLite, unless the test's module is marked `on_both_databases`."""
    return create_app(ServerSettings(database=new_database(getattr(request, "param", "sqlite"))))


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

    def start(*options, wait=True, **keywords):
        servers.append(Server(tmp_path, *options, **keywords).launch())
        return servers[-1].wait() if wait else servers[-1]

    yield start
    for server in servers:
        server.stop()
