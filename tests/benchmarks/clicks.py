"""What a student waits for, over HTTP to a real server process."""

import gzip
import http.client
import io
import itertools
import json
import logging
import re
import socket
import warnings
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode

import dtreeviz
import graphviz
import numpy as np
import pandas
from sklearn.tree import DecisionTreeClassifier, export_graphviz

from tests.api import SAMPLES
from tests.benchmarks.measure import SIZES, as_csv, made_up, race, serving
from tests.pages import HTMX

FORM = "application/x-www-form-urlencoded"


class Student:
    """A bare HTTP client, so that the time is the server's."""

    def __init__(self, server):
        self.port = server.port
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port)
        self.headers = {"Accept-Encoding": "gzip"}
        self.path = ""
        self.wire_bytes = 0

    def send(self, method, path, body=None, headers=None):
        try:
            self.connection.request(method, path, body, self.headers | (headers or {}))
            response = self.connection.getresponse()
        except ConnectionError:
            # The server has dropped a connection that sat idle while a peer was timed.
            self.connection.close()
            self.connection.request(method, path, body, self.headers | (headers or {}))
            response = self.connection.getresponse()
        content = response.read()
        self.wire_bytes = len(content)
        assert response.status < 400, (response.status, content)
        if cookie := response.getheader("set-cookie"):
            self.headers["Cookie"] = cookie.split(";")[0]
        return gzip.decompress(content) if response.getheader("content-encoding") else content

    def post(self, path, **form):
        return self.send("POST", path, urlencode(form), HTMX | {"Content-Type": FORM})

    def upload(self, content):
        body = (
            b'--b\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
            + content
            + b"\r\n--b--"
        )
        reply = self.send("POST", "/tables", body, HTMX | {"Content-Type": "multipart/form-data; boundary=b"})
        self.path = re.search(rb'href="(/s/\w+)/table"', reply)[1].decode()
        return self

    def look(self, rest=""):
        return self.send("GET", self.path + rest, headers=HTMX)

    def act(self, type, screen="", **fields):
        return self.post(self.path + screen, command=json.dumps({"type": type, **fields}))


class Stopwatch:
    """Sends a student's command and takes the reply's last byte. `http.client` would add a tenth."""

    def __init__(self, student):
        self.socket = socket.create_connection(("127.0.0.1", student.port))
        self.replies = self.socket.makefile("rb")
        headers = student.headers | HTMX | {"Host": "127.0.0.1", "Content-Type": FORM}
        self.head = f"POST {student.path} HTTP/1.1\r\n" + "".join(f"{k}: {v}\r\n" for k, v in headers.items())
        self.reply = b""

    def act(self, type, **fields):
        body = "command=" + quote(json.dumps({"type": type, **fields}))
        self.socket.sendall(f"{self.head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        status = self.replies.readline()
        assert status.startswith(b"HTTP/1.1 200"), status
        head = b"".join(iter(self.replies.readline, b"\r\n"))
        self.reply = self.replies.read(int(re.search(rb"content-length: (\d+)", head)[1]))


def draw_with_graphviz(xs, ys):
    tree = DecisionTreeClassifier(max_depth=3).fit(xs, ys)
    return graphviz.Source(export_graphviz(tree, filled=True)).pipe("svg")


def draw_with_dtreeviz(xs, ys):
    logging.getLogger("matplotlib.font_manager").disabled = True
    with warnings.catch_warnings(action="ignore"):
        tree = DecisionTreeClassifier(max_depth=3).fit(xs, ys)
        return dtreeviz.model(tree, xs, ys, feature_names=[f"x{i}" for i in range(xs.shape[1])]).view().svg()


def clicks(report):
    """Each Apply has a new threshold, so no tree, curve or markup below the root has been seen before."""
    with serving() as server:
        for rows, columns in SIZES:
            xs, ys = made_up(rows, columns)
            student = Student(server).upload(as_csv(xs, ys))
            student.look()
            stopwatch, thresholds = (
                Stopwatch(student),
                iter(np.random.default_rng(0).uniform(-0.5, 0.5, 10**5).round(7).tolist()),
            )

            def apply(stopwatch=stopwatch, thresholds=thresholds):
                stopwatch.act("split", node="r", split={"column": "x0", "threshold": next(thresholds)})

            job = f"Apply a split, {rows:,}×{columns}"
            ours, theirs = race(apply, partial(draw_with_graphviz, xs, ys), seconds=10)
            assert b'id="apply-button"' in gzip.decompress(stopwatch.reply)
            report.ratio(job, ours, "graphviz", theirs, 2)
            if rows == 150:
                report.ratio(job, ours, "dtreeviz", race(partial(draw_with_dtreeviz, xs, ys), seconds=3)[0])
            report.figure(f"  its size on the wire, {rows:,}×{columns}", len(stopwatch.reply) / 1000, "KB")
            (drag,) = race(lambda s=student, t=thresholds: s.look(f"?node=r-1&column=x1&cut={next(t)}"))
            report.figure(f"Try another cut, {rows:,}×{columns}", drag)


def sizes(report):
    with serving() as server:
        student = Student(server).upload((SAMPLES / "iris.csv").read_bytes())
        page, total = student.send("GET", student.path).decode(), student.wire_bytes
        static = re.search(r"/static/\w+", page)[0]
        root = Path(__file__).parents[2] / "static"
        # A server's pages load nothing from the browser edition's folder.
        for file in set(root.rglob("*.*")) - set(root.glob("browser/*")):
            student.send("GET", f"{static}/{file.relative_to(root).as_posix()}")
            total += student.wire_bytes
        report.figure("First page with every static file", total / 1000, "KB")
        student.act("split", node="r")
        report.figure("A click on iris", student.wire_bytes / 1000, "KB")


def reading(report):
    with serving() as server:
        for rows in (10_000, 100_000):
            content, copies = as_csv(*made_up(rows, 20)), itertools.count()

            def first_root(content=content, copies=copies):
                # A new heading makes it a table that the server has not seen.
                Student(server).upload(b"n%d" % next(copies) + content).look()

            def fit(content=content):
                table = pandas.read_csv(io.BytesIO(content))
                DecisionTreeClassifier(max_depth=3).fit(table.iloc[:, :-1], table.iloc[:, -1])

            ours, theirs = race(first_root, fit, seconds=8)
            job = f"Upload to the first drawn root, {rows:,}×20"
            report.ratio(job, ours, "pandas and fit", theirs)
            student = Student(server).upload(content)
            student.act("grow")
            edits = {
                "Change a cell": lambda s=student, c=copies: s.act(
                    "set_cell", "/table", row=5, column="x3", value=next(c)
                ),
                "Delete a row": partial(student.act, "delete_rows", "/table", rows=[7]),
                "Change a cell, then redraw the tree": lambda s=student, c=copies: (
                    s.act("set_cell", "/table", row=5, column="x3", value=next(c)),
                    s.look(),
                ),
            }
            for name, edit in edits.items():
                report.figure(f"{name}, {rows:,}×20", race(edit)[0])
