import asyncio
import multiprocessing
import os
import time
from contextlib import aclosing

import pytest

from wakagi.messages import Busy, TooLarge
from wakagi.web import jobs
from wakagi.web.errors import explain
from wakagi.web.jobs import Done, Jobs


def niceness(progress):
    return os.nice(0)


def stuck(progress):
    time.sleep(600)


def crashing(progress):
    os.abort()


def faulty(progress):
    raise KeyError("a cell".upper())


def panicking(progress):
    raise BaseException("a cell".upper())


def quitting(progress):
    os._exit(1)


def greedy(progress):
    return len(bytearray(2 << 30))


def stream(pool, work):
    async def prepare():
        return work

    return aclosing(pool.stream(prepare))


async def finish(pool, work):
    async with stream(pool, work) as reports:
        return [report.result async for report in reports if isinstance(report, Done)]


async def no_children_left():
    for _ in range(200):
        if not multiprocessing.active_children():
            return True
        await asyncio.sleep(0.05)
    return False


@pytest.mark.parametrize(("work", "words"), [(stuck, "seconds"), (crashing, "memory"), (greedy, "memory")])
def test_a_job_that_sticks_crashes_or_overeats_is_refused_and_frees_its_place(monkeypatch, work, words):
    async def scenario():
        pool = Jobs(1)
        assert await finish(pool, niceness) > [os.nice(0)]
        with monkeypatch.context() as patch, pytest.raises(TooLarge, match=words):
            patch.setattr(jobs, "LONGEST_SECONDS", 0.5 if work is stuck else 60)
            await finish(pool, work)
        assert (len(await finish(pool, niceness)), pool.count, await no_children_left()) == (1, 0, True)

    asyncio.run(scenario())


def test_too_many_at_once_are_refused_and_leaving_ends_the_process(monkeypatch):
    async def scenario():
        monkeypatch.setattr(jobs, "MOST_WAITING", 0)
        pool = Jobs(1)
        async with stream(pool, stuck) as reports:
            await anext(reports), await anext(reports)
            assert len(multiprocessing.active_children()) == 1
            with pytest.raises(Busy):
                await finish(pool, niceness)
        assert (pool.count, await no_children_left()) == (0, True)

    asyncio.run(scenario())


@pytest.mark.parametrize(
    ("work", "logged"), [(faulty, "KeyError"), (panicking, "in panicking"), (quitting, "code 1")]
)
def test_a_fault_in_a_job_is_the_servers_and_is_logged_without_its_text(caplog, capfd, work, logged):
    with pytest.raises(RuntimeError) as raised:
        asyncio.run(finish(Jobs(1), work))
    assert explain(None, raised.value)[0] == 500
    assert logged in caplog.text
    assert "A CELL" not in caplog.text + capfd.readouterr().err
