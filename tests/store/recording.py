"""Records a release's formats: `python -m tests.store.recording tests/store/formats/N`."""

import json
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.api import TRAPS, Room, Session
from tests.pages import HTMX, resume_key
from tests.server import serving

SURVEY = {
    "title": "2B",
    "questions": [
        {"name": "sleep", "kind": "number", "min": 0, "max": 16},
        {"name": "phone", "kind": "ordered", "options": ["never", "sometimes", "often"]},
        {"name": "apps", "kind": "ticks", "options": ["video", "games"]},
        {"name": "sleepy", "kind": "category", "options": ["no", "yes"]},
    ],
}


def without_wording(reply):
    """Sentences and addresses are not stored, and may change."""
    if isinstance(reply, dict):
        changing = ("url", "notices", "text", "feedback")
        return {name: without_wording(part) for name, part in reply.items() if name not in changing}
    return list(map(without_wording, reply)) if isinstance(reply, list) else reply


def shown(session):
    return {"tree": session.get(), "rows": session.get("/rows")}


def kept(session):
    """What a saved file must bring back, as the database must."""
    tree, rows = shown(session).values()
    return without_wording(
        {"tree": {part: tree[part] for part in ("settings", "table", "nodes")}, "rows": rows}
    )


def bearing(key):
    return {"Authorization": f"Bearer {key}"}


def tree_with_history(api, folder):
    session = api.open((TRAPS / "forms_ja.csv").read_bytes())
    first, table = kept(session), session.document["table"]
    group = next(c["name"] for c in table["columns"] if c["kind"] == "category" and c["use"])
    session.do("set_column", column=group, role="group").do("delete_rows", rows=[3])
    session.configure(test_share=0.25, seed=5, costs={table["classes"][0]: 2.5}).do("grow", max_leaves=3)
    session.do("label", node=session.leaves[0]["id"], **{"class": table["classes"][1]})
    redone = kept(session.do("grow"))
    now = kept(session.do("undo"))
    (folder / "saved.json").write_bytes(session.request("GET", "/export/json").content)
    return {"session": {"id": session.id, "key": session.key}, "now": now, "redone": redone, "first": first}


def room_with_a_hidden_test_set(api):
    room = Room(api.open(sample="penguins"), sealed_share=0.2, tabs=["evaluate"])
    room.join("07").do("grow", max_leaves=4).request("POST", "/hand-in", json={"reason": "Few leaves"})
    room.join("08").do("split", node="r")
    return room


def other_rooms(api):
    """The address and key of each call whose reply must stay as it is."""
    client = api.client
    survey = client.post("/api/surveys", json=SURVEY).json()
    for seat in range(6):
        joined = client.post("/api/rooms/join", json={"code": survey["code"], "name": str(seat)})
        answers = {
            "sleep": 5.5 + seat,
            "phone": "often",
            "apps": ["games"],
            "sleepy": ("no", "yes")[seat % 2],
        }
        Session(client, joined.json()).request(
            "POST", "/survey", json={"answers": answers}
        ).raise_for_status()
    survey_path = f"/api/rooms/{survey['id']}"
    client.post(survey_path + "/commands", json={"type": "close_survey"}, headers=bearing(survey["key"]))

    homework = Room(api.open(sample="iris"), homework={"rows": 10})
    student = homework.join("07")
    for answer in 0.01, 0.02:
        student.request("POST", "/homework/impurity", json={"answer": answer}).raise_for_status()

    board = client.post("/lessons", data={"lesson": "first-tree", "room": True})
    code = "".join(re.search(r"<span>(\w{3})</span><span>(\w{3})", board.text).groups())
    key = resume_key(client, board.url.path)
    client.cookies.clear()
    seat = client.post("/j", data={"code": code, "name": "07"}).url.path
    client.post(seat + "/lesson", data={"step": 0, "action": "skip"}, headers=HTMX)
    return [
        (survey_path, survey["key"]),
        (survey_path + "/survey", survey["key"]),
        (homework.path, homework.key),
        (student.path + "/homework", student.key),
        (f"/api/rooms/{board.url.path.removeprefix('/r/')}/class.csv", key),
    ]


def reply_to(client, path, key):
    response = client.get(path, headers=bearing(key)).raise_for_status()
    if path.endswith(".csv"):
        lines = (line.split(",") for line in response.content.decode("utf-8-sig").splitlines())
        return dict(zip(*lines, strict=True))
    return without_wording(response.json())


def record(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, serving(f"sqlite:///{scratch}/live.db") as api:
        expected, room = tree_with_history(api, folder), room_with_a_hidden_test_set(api)
        expected["calls"] = [(*call, reply_to(api.client, *call)) for call in other_rooms(api)]
        with closing(sqlite3.connect(f"{scratch}/live.db")) as live:
            live.execute("VACUUM INTO ?", [str(folder / "wakagi.db")])
        expected |= {"room": {"id": room.id, "key": room.key}, "students": room.do("open_sealed")}
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
