import asyncio
import os
import sys
import time
from functools import partial

import psutil
import pytest

from tests.server import eventually
from wakagi.errors import TooLarge, UserError
from wakagi.jobs import processes
from wakagi.jobs.processes import ProcessRunner
from wakagi.messages import Message
from wakagi.web.core.errors import explain


def process_id(progress):
    return os.getpid()


def imported(progress):
    return set(sys.modules)


def refusing(progress):
    raise UserError(Message("No."))


def stuck(progress):
    time.sleep(600)


def endless(progress):
    while True:
        progress(0.5)
        time.sleep(0.01)


def crashing(progress):
    os.abort()


def faulty(progress):
    raise KeyError("a cell".upper())


def panicking(progress):
    raise BaseException("a cell".upper())


def quitting(progress):
    os._exit(1)


def denied(progress):
    return bytearray(1 << 60)


def greedy(megabytes, progress):
    held = b"x" * (megabytes << 20)
    time.sleep(600)
    return len(held)


def hoarding(megabytes, progress):
    hoarding.held = b"x" * (megabytes << 20)


@pytest.fixture(scope="module")
def runner():
    runner = ProcessRunner(1)
    yield runner
    runner.close()


def run(runner, work):
    return asyncio.run(runner.run(work, lambda _: None))


def abandon(runner, work):
    """Cancels the work once its process has reported."""

    async def scenario():
        shares = []
        running = asyncio.create_task(runner.run(work, shares.append))
        while not shares:
            await asyncio.sleep(0.01)
        running.cancel()

    asyncio.run(asyncio.wait_for(scenario(), 60))


def test_no_process_starts_until_a_job_needs_it():
    before = psutil.Process().children()
    ProcessRunner(2)
    assert psutil.Process().children() == before


def test_one_process_does_job_after_job_even_after_a_refusal(runner):
    first = run(runner, process_id)
    with pytest.raises(UserError, match="No"):
        run(runner, refusing)
    assert run(runner, process_id) == first != os.getpid()


def test_a_job_has_a_lower_priority_than_the_server(runner):
    assert psutil.Process(run(runner, process_id)).nice() > psutil.Process().nice()


def test_the_packages_that_work_comes_from_are_imported_ahead(runner):
    assert {"wakagi.session.studies.forests", "wakagi.session.sources.uploads", "wakagi.export"} <= run(
        runner, imported
    )


def test_abandoned_work_that_reports_progress_stops_and_leaves_its_process(runner, monkeypatch):
    monkeypatch.setattr(processes, "STOP_SECONDS", 60)
    first = run(runner, process_id)
    abandon(runner, endless)
    assert run(runner, process_id) == first


def test_abandoned_work_that_is_stuck_is_killed(runner, monkeypatch):
    monkeypatch.setattr(processes, "STOP_SECONDS", 0.1)
    first = run(runner, process_id)
    abandon(runner, stuck)
    assert run(runner, process_id) != first
    assert not psutil.pid_exists(first)


def test_a_job_is_killed_at_the_time_limit(runner, monkeypatch):
    first = run(runner, process_id)
    monkeypatch.setattr(processes, "LONGEST_SECONDS", 0.2)
    with pytest.raises(TooLarge, match="seconds"):
        run(runner, stuck)
    assert not psutil.pid_exists(first)


@pytest.mark.parametrize("work", [denied, crashing, partial(greedy, processes.MEMORY_MB)])
def test_a_job_that_needs_too_much_memory_is_refused(runner, work):
    with pytest.raises(TooLarge, match="memory"):
        run(runner, work)


def test_a_process_that_keeps_much_memory_is_replaced(runner):
    first = run(runner, process_id)
    run(runner, partial(hoarding, processes.IDLE_MEMORY_MB))
    assert not psutil.pid_exists(first)


def test_a_process_that_died_while_idle_costs_no_job(runner):
    first = psutil.Process(run(runner, process_id))
    first.kill()
    assert eventually(lambda: first.status() == psutil.STATUS_ZOMBIE and first.num_threads() == 1)
    assert run(runner, process_id) != first.pid


@pytest.mark.parametrize(
    ("work", "logged"), [(faulty, "KeyError"), (panicking, "in panicking"), (quitting, "code 1")]
)
def test_a_fault_in_a_job_is_the_servers_and_is_logged_without_its_text(runner, caplog, capfd, work, logged):
    with pytest.raises(RuntimeError) as raised:
        run(runner, work)
    assert explain(None, raised.value)[0] == 500
    assert logged in caplog.text
    assert "A CELL" not in caplog.text + capfd.readouterr().err


def test_closing_ends_the_processes():
    runner = ProcessRunner(1, warm=True)
    first = run(runner, process_id)
    runner.close()
    assert not psutil.pid_exists(first)
