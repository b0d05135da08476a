"""Whole classes at once, through the routes that a browser uses. This process is the crowd."""

import asyncio
import json
import random
import re
import time
import zlib
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import uvloop

from tests.benchmarks.clicks import Student
from tests.benchmarks.measure import as_csv, made_up, serving

COLUMNS = ["sepal_length_cm", "sepal_width_cm", "petal_length_cm", "petal_width_cm"]


class Browser:
    """Just enough HTTP/1.1 to cost the crowd's core very little."""

    def __init__(self, port):
        self.port, self.cookie, self.path, self.streams, self.listening = port, "", "", None, None

    def _head(self, method, path, body=b"", htmx=True):
        lines = [f"{method} {path} HTTP/1.1", f"Host: 127.0.0.1:{self.port}", "Accept-Encoding: gzip"]
        lines += [
            f"Cookie: {self.cookie}",
            "Content-Type: application/x-www-form-urlencoded",
            f"Content-Length: {len(body)}",
        ]
        return "\r\n".join(lines + ["HX-Request: true"] * htmx + ["", ""]).encode() + body

    async def send(self, path, htmx=True, **form):
        if self.streams is None or self.streams[0].at_eof():
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        writer.write(self._head("POST" if form else "GET", path, urlencode(form).encode(), htmx))
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        body = await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        assert head[9] in "23", (path, form, head)
        if cookie := re.search(r"set-cookie: (wakagi=[^;]+)", head):
            self.cookie = cookie[1]
        if moved := re.search(r"(?:location|hx-redirect): (\S+)", head):
            self.path = moved[1]
        return body

    async def act(self, type, **fields):
        return await self.send(self.path, command=json.dumps({"type": type, **fields}))

    async def listen(self, heard=lambda: None):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(self._head("GET", self.path + "/live"))
        await reader.readuntil(b"version")

        async def keep_listening():
            try:
                while await reader.read(4096):
                    heard()
            finally:
                writer.close()

        self.listening = asyncio.create_task(keep_listening())

    async def start(self, code=None, name=None):
        await (
            self.send("/j", False, code=code, name=name, device="own")
            if code
            else self.send("/samples", False, sample="iris")
        )
        await self.send(self.path, htmx=False)
        await self.listen()
        return self


async def click_away(browser, seconds, own_share, waits):
    """A click every 2 s, one in three a write: select a node, pick a cut, apply it; start again after two.

    `own_share` of the cuts are the student's own, between two values as a tap gives them; the rest are a
    variable's best.
    """
    draw, due = random.Random(browser.path), time.perf_counter()
    end, due, splits = due + seconds, due + draw.uniform(0, 2), 0
    for turn in range(draw.randrange(3), 10**4):
        if due > end:
            return
        await asyncio.sleep(due - time.perf_counter())
        node, column = ("r", "r-1")[min(splits, 1)], draw.choice(COLUMNS)
        if turn % 3 == 0 or turn < 3:
            split = None
        if turn % 3 == 0:
            await browser.send(f"{browser.path}?node={node}")
        elif turn % 3 == 1:
            is_own = draw.random() < own_share and splits < 2
            column = "petal_length_cm" if node == "r" or is_own else column
            # The second cut lies well inside whatever the root's has left.
            threshold = round(draw.randrange(*((12, 45) if node == "r" else (47, 65))) / 10 + 0.05, 2)
            split = {"column": column, "threshold": threshold} if is_own else None
            await browser.send(f"{browser.path}?node={node}&column={column}" + f"&cut={threshold}" * is_own)
        elif splits < 2:
            await browser.act("split", node=node, split=split)
            splits += 1
        else:
            await browser.act("unsplit", node="r")
            splits = 0
        # From when the click was due, so that a backlog counts against the server.
        waits.append(time.perf_counter() - due)
        due += 2


async def crowd(port, count, code=None):
    browsers = []
    for first in range(0, count, 300):
        names = range(first, min(first + 300, count))
        browsers += await asyncio.gather(*(Browser(port).start(code, str(name)) for name in names))
    return browsers


async def p95_ms(browsers, seconds, own_share):
    waits = []
    await asyncio.gather(*(click_away(browser, seconds, own_share, waits) for browser in browsers))
    return 1000 * np.percentile(waits, 95)


def memory_mb(server):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


def school(report):
    async def run(server, count, own_share, target):
        job = f"{count:,} students, {own_share:.0%} own cuts"
        p95 = await p95_ms(await crowd(server.port, count), 30, own_share)
        report.figure(f"{job}: p95 of a click", p95, under=target)
        report.figure("  the server's memory", memory_mb(server), "MB", under=1000)

    # The last three have no target: they look for the limit.
    for load in (1000, 0, 100), (1000, 0.3, 100), (800, 0.3, None), (1000, 1, None), (1500, 0.3, None):
        with serving() as server:
            uvloop.run(run(server, *load))


def room(report):
    async def run(server):
        teacher = await Browser(server.port).start()
        await teacher.send(teacher.path + "/room", task="")
        page = zlib.decompress(await teacher.send(teacher.path), 31).decode()
        code = "".join(re.search(r"<span>(\w{3})</span><span>(\w{3})", page).groups())
        began = time.perf_counter()
        students = await crowd(server.port, 300, code)
        report.figure("300 students join from one address", time.perf_counter() - began, "s")

        began, draw = time.perf_counter(), random.Random(0)
        cuts = [
            {"column": "petal_length_cm", "threshold": round(draw.uniform(1.2, 4.5), 2)} for _ in students
        ]
        await asyncio.gather(
            *(each.act("split", node="r", split=cut) for each, cut in zip(students, cuts, strict=True))
        )
        report.figure(
            "300 apply their own cuts at once: the last reply", time.perf_counter() - began, "s", under=2
        )
        await asyncio.gather(*(each.act("undo") for each in students))

        # The board's version counts every command, so it says how many of them a drawing includes.
        moved, done, lags = asyncio.Event(), [], []
        await teacher.listen(moved.set)

        async def counted_board():
            return int(
                re.search(
                    rb'data-version="\d+\.\d+\.(\d+)', zlib.decompress(await teacher.send(teacher.path), 31)
                )[1]
            )

        async def watch(base):
            while await moved.wait():
                moved.clear()
                shown = await counted_board() - base
                lags.extend(time.perf_counter() - when for when in done[len(lags) : shown])

        def noting(act):
            async def noted(*arguments, **fields):
                await act(*arguments, **fields)
                done.append(time.perf_counter())

            return noted

        for each in students:
            each.act = noting(each.act)
        watching = asyncio.create_task(watch(await counted_board()))
        await p95_ms(students, 15, 1)
        await asyncio.sleep(1)
        watching.cancel()
        assert len(lags) == len(done)
        report.figure("  with all clicking, the board is behind by at most", max(lags), "s")

    with serving() as server:
        uvloop.run(run(server))


def beside_a_forest(report):
    async def run(server):
        grower, finished = Student(server).upload(as_csv(*made_up(10_000, 20))), False

        def grow_forests():
            for seed in range(100):
                if finished:
                    return seed
                grower.look(f"/forest?view=size&work=1&seed={seed}")
            return 100

        students = await crowd(server.port, 300)
        forests = asyncio.create_task(asyncio.to_thread(grow_forests))
        p95, finished = await p95_ms(students, 15, 0.3), True
        report.figure(f"300 students while {await forests} 10,000-row forests grow: p95", p95, under=100)

    with serving() as server:
        uvloop.run(run(server))


def many_sessions(report):
    async def run(server):
        browser, draw, sizes = Browser(server.port), random.Random(0), []
        for index in range(1, 10_001):
            browser.cookie = ""
            await browser.send("/samples", False, sample="iris")
            await browser.act(
                "split", node="r", split={"column": "petal_length_cm", "threshold": draw.uniform(2, 6)}
            )
            sizes += [memory_mb(server)] * (index % 5000 == 0)
        report.figure("Memory after 10,000 sessions, each with its own cut", sizes[1], "MB", under=1000)
        report.figure("  of which added by the second 5,000", sizes[1] - sizes[0], "MB")

    with serving("--creations-per-minute", "1000000") as server:
        uvloop.run(run(server))
