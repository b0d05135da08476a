"""The JSON API as a script would use it."""

from pathlib import Path

import pytest

TRAPS = Path(__file__).parent / "table" / "traps"
on_both_databases = pytest.mark.parametrize("app", ["sqlite", "postgres"], indirect=True)
SAMPLES = Path(__file__).parents[1] / "server" / "wakagi" / "table" / "samples"


class Api:
    def __init__(self, client):
        self.client = client

    def post(self, file=None, **form):
        return self.client.post("/api/sessions", data=form, files=file and {"file": ("table.csv", file)})

    def open(self, file=None, **form):
        """A shared session, whose pages a client with no key can view."""
        session = self.open_private(file, **form)
        return session if session.document["shared"] else session.share()

    def open_private(self, file=None, **form):
        response = self.post(file, **form)
        assert response.status_code == 201, response.text
        return Session(self.client, response.json())

    def trap(self, name, **form):
        return self.open((TRAPS / f"{name}.csv").read_bytes(), **form)


class Room:
    def __init__(self, session, **settings):
        self.client = session.client
        response = self.client.post(
            "/api/rooms", json={"session": session.id, **settings}, headers=session.headers
        )
        assert response.status_code == 201, response.text
        self.id, self.code, self.key = response.json().values()
        self.path, self.headers = f"/api/rooms/{self.id}", {"Authorization": f"Bearer {self.key}"}

    def knock(self, name, code=None):
        return self.client.post("/api/rooms/join", json={"code": code or self.code, "name": name})

    def join(self, name, code=None):
        response = self.knock(name, code)
        assert response.status_code == 201, response.text
        return Session(self.client, response.json())

    def get(self, path=""):
        return self.client.get(self.path + path, headers=self.headers)

    def attempt(self, type, **fields):
        return self.client.post(self.path + "/commands", json={"type": type, **fields}, headers=self.headers)

    def do(self, type, **fields):
        response = self.attempt(type, **fields)
        assert response.status_code == 200, response.text
        return response.json()["students"]


class Session:
    def __init__(self, client, document):
        self.client = client
        self.document = document
        self.id = document["id"]
        self.key = document["key"]
        self.path = f"/api/sessions/{self.id}"
        self.headers = {"Authorization": f"Bearer {self.key}"}

    def request(self, method, path="", **options):
        return self.client.request(method, self.path + path, headers=self.headers, **options)

    def get(self, path="", **params):
        response = self.request("GET", path, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    def attempt(self, type, **fields):
        return self.request("POST", "/commands", json={"type": type, **fields})

    def do(self, type, **fields):
        response = self.attempt(type, **fields)
        assert response.status_code == 200, response.text
        self.document = response.json()
        return self

    def share(self, shared=True):
        response = self.request("POST", "/sharing", json={"shared": shared})
        assert response.status_code == 200, response.text
        self.document = response.json()
        return self

    def configure(self, **settings):
        return self.do("configure", settings=settings)

    def candidates(self, node="r", **params):
        return self.get(f"/nodes/{node}/candidates", **params)

    def offers(self, node="r", **params):
        return {offer["column"]: offer for offer in self.candidates(node, **params)["columns"]}

    def predict(self, *rows):
        response = self.request("POST", "/predictions", json={"rows": rows})
        assert response.status_code == 200, response.text
        return response.json()

    @property
    def nodes(self):
        return {node["id"]: node for node in self.document["nodes"]}

    @property
    def leaves(self):
        return [node for node in self.document["nodes"] if node["split"] is None]

    @property
    def correct(self):
        return sum(max(leaf["counts"]) for leaf in self.leaves)
