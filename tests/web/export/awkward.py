"""Trees that are hard to write in another language, and rows to try them on."""

import csv
import io
import random
from dataclasses import dataclass

import pytest

from tests.api import Session
from tests.kinds import open_all_kinds

QUESTION = "ふだんよく使っているアプリをすべて選んでください"
NAMES = ['a"b\\', "it's `x` %s {{ 1 }} $y$", "Size", "size", "prediction", "xmin", "..."]
NAMES += [f"{QUESTION}: 動画", f"{QUESTION}: 音楽", "=SUM(A1)"]
LABELS = ["Red", "red", "a\nb", "it's", '"', "\\", "=1+1", "100%", "`", "𠮷野家", "NUL", "\x1b[0m", "07"]
LABELS += ["_x0041_", "FILTER(", "x" * 300, "# %% cell", "*", "<r>a</r>"]


def _grown(session, **settings):
    return session.configure(test_share=0.2, **settings).do("grow")


def kinds(api):
    """With costs, and a leaf labelled against its rows."""
    session = _grown(open_all_kinds(api), max_depth=9, costs={"yes": 3})
    leaf = max(session.leaves, key=lambda leaf: leaf["rows"])
    return session.do("label", node=leaf["id"], **{"class": "no" if leaf["prediction"] == "yes" else "yes"})


def times(api):
    return _grown(open_all_kinds(api).do("set_target", column="lap"), max_depth=5)


def _texts(api, outcomes):
    draw, file = random.Random(5), io.StringIO()
    numbers = [round(draw.uniform(-9, 9), 2) for _ in range(12)] + [0]
    old_dates = [f"{year}-03-14" for year in range(1850, 1950, 9)]
    pools = [LABELS, numbers, LABELS[:2], numbers, LABELS[2:6], numbers, old_dates, LABELS[6:9], LABELS[9:14]]
    rows = [[draw.choice([*pool, ""]) for pool in pools] + [draw.choice(outcomes)] for _ in range(90)]
    csv.writer(file).writerows([NAMES, *rows])
    session = api.open(file.getvalue().encode(), header_row=1, separator=",")
    for name in NAMES:
        session.do("set_column", column=name, use=True)
    for name in NAMES[0], "Size":
        session.do("set_column", column=name, spellings="apart")
    session.do("set_cell", row=0, column=NAMES[0], value="N\0UL")
    return session.do("set_target", column=NAMES[-1])


def texts(api):
    return _grown(_texts(api, ["=A1", "a\n'\"\\b", "𠮷_x0041_"]), max_depth=4, categories="multiway")


def numbers(api):
    return _grown(_texts(api, [at / 7 for at in range(40)]), max_depth=6)


def form(api):
    return _grown(api.trap("forms_ja"), criterion="entropy")


def chain(api, depth=61):
    """Each split peels off one row. Its classes are numbers."""
    session = api.open(text="x,y\n" + "\n".join(f"{row + 0.5},{row % 2}" for row in range(depth + 1)))
    return session.configure(max_depth=64).do("grow")


def spellings(api):
    """Its categories are spelt in several ways, which the app merges."""
    shelves = [
        "Good",
        "Good",
        "good",
        "GOOD",
        "Good ",
        "Ｇood",
        "Bad",
        "Bad",
        "bad",
        " Bad",
        "Medium",
        "medium",
    ]
    rows = [
        f"{shelf},{'low' if 'ad' in shelf else 'fair' if 'ed' in shelf else 'high'}\n" for shelf in shelves
    ]
    return api.open(text="shelf,sales\n" + "".join(rows * 2 + ["Other,none\n"] * 30)).do("grow")


def root(api):
    return api.open(sample="play_tennis")


TREES = {make.__name__: make for make in (kinds, times, texts, numbers, form, chain, spellings, root)}


@dataclass
class Case:
    session: Session
    columns: list[dict]  # those that are not private
    own: list[dict]  # the table's rows
    new: list[dict]  # as many again, with blanks, unseen categories and values on a threshold

    def export(self, format, language="en"):
        headers = self.session.headers | {"Accept-Language": language}
        response = self.session.client.get(f"{self.session.path}/export/{format}", headers=headers)
        assert response.status_code == 200, response.text
        return response

    def expected(self, rows):
        predictions = self.session.predict(*rows)["predictions"]
        return pytest.approx(predictions, rel=1e-12) if isinstance(predictions[0], float) else predictions

    @property
    def test_rows(self):
        return self.session.get("/rows", limit=10_000)["test"]


def case_of(session):
    draw, every = random.Random(0), session.document["table"]["columns"]
    columns = [column for column in every if column["role"] != "private"]
    own = [
        {column["name"]: value for column, value in zip(every, row, strict=True) if column in columns}
        for row in session.get("/rows", limit=10_000)["rows"]
    ]
    splits = [node["split"] for node in session.nodes.values() if node["split"]]

    def changed(column, value):
        edges = [s["threshold"] for s in splits if s["column"] == column["name"] and "groups" not in s]
        others = ["never seen"] if column["kind"] == "category" else edges
        return draw.choice(
            [value, value, draw.choice(own)[column["name"]], None, draw.choice(others or [None])]
        )

    new = [{column["name"]: changed(column, row[column["name"]]) for column in columns} for row in own]
    return Case(session, columns, own, new)
