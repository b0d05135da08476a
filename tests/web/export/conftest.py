import pytest
from starlette.testclient import TestClient

from tests.api import Api
from tests.web.export.awkward import TREES, case_of


@pytest.fixture(scope="session")
def cases(app, running):
    """Every awkward tree, by name. Tests only read them."""
    client = TestClient(app)
    client.portal = running.portal
    return {name: case_of(make(Api(client))) for name, make in TREES.items()}


@pytest.fixture(params=TREES)
def case(request, cases):
    return cases[request.param]
