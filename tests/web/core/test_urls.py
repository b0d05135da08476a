"""Every address honours the root path."""

import re

import pytest
from starlette.testclient import TestClient

from wakagi.settings import ServerSettings
from wakagi.web.app import create_app
from wakagi.web.core.urls import ASSETS


@pytest.fixture(scope="module")
def client(new_database):
    app = create_app(ServerSettings(database=new_database("sqlite"), root_path="/trees"))
    with TestClient(app, follow_redirects=False) as client:
        yield client


def test_no_template_script_or_stylesheet_writes_an_address_from_the_top_of_the_site():
    folders = ASSETS / "templates", ASSETS / "static" / "js", ASSETS / "static" / "css"
    from_the_top = re.compile(r"""(?:(?<!\$)=|\burl\(|\bfetch\(|\bajax\("\w+", )["'`]/(?!>)""")
    files = [path for folder in folders for path in folder.rglob("*.*")]
    assert [path.name for path in files if from_the_top.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("received", ["", "/trees"], ids=["removed by the proxy", "left by the proxy"])
def test_pages_point_into_the_folder(client, received):
    place = client.post(received + "/samples", data={"sample": "iris"}).headers["location"]
    assert place.startswith("/trees/s/")
    for page in "/", "/learn", place.removeprefix("/trees"):
        addresses = re.findall(r'(?:href|src|action|hx-\w+)="(/[^"]*)"', client.get(received + page).text)
        assert {address.split("/")[1] for address in addresses} == {"trees"}


def test_the_api_gives_addresses_in_the_folder(client):
    assert "/trees/s/" in client.post("/api/sessions", data={"sample": "iris"}).json()["url"]
