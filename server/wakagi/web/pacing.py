"""Where the busiest routes do their work. Brief work stays on the event loop; the rest goes to a thread.

Handing the interpreter lock between threads costs more than a whole click on a small table.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from wakagi import cache
from wakagi.session.commands import Command, SplitNode, Unsplit
from wakagi.web.browser import wants_fragments
from wakagi.web.forms import revision_of
from wakagi.web.services import services_of
from wakagi.web.visit import Visit

# Any Grow screen of such a table is drawn in some ten milliseconds.
_FEW_CELLS, _FEW_LEAVES = 12_000, 64


async def opened(request: Request, session_id: str) -> Visit:
    """SQLite's readers wait for no writer and no network."""
    if services_of(request).database.is_sqlite:
        return Visit.open(request, session_id)
    return await run_in_threadpool(Visit.open, request, session_id)


async def drawn(visit: Visit, draw: Callable[[], Response]) -> Response:
    return draw() if _is_brief(visit) else await run_in_threadpool(draw)


async def acted(visit: Visit, command: Command, draw: Callable[[bool], Response]) -> Response:
    """Runs the command, and draws the reply, given whether anything changed."""
    revision = revision_of(visit.request)
    if not (isinstance(command, SplitNode | Unsplit) and _is_brief(visit)):
        changed = await run_in_threadpool(visit.run, command, revision, log_idle=False)
        return await drawn(visit, partial(draw, changed))
    change = visit.decide(command, revision)
    if not change.matters:
        return draw(False)
    sessions = visit.services.sessions
    if (commit := sessions.advance_at_once(change)) is None:
        await run_in_threadpool(sessions.advance, change)
    visit.adopt(change)
    try:
        return await drawn(visit, partial(draw, True))
    finally:
        # The reply was drawn while the disk was waited for. If the write failed, its error is sent instead.
        if commit:
            await _finished(commit)


async def _finished(work: Future[None]) -> None:
    # Shielded, as a commit that was called off would keep the database's lock.
    return work.result() if work.done() else await asyncio.shield(asyncio.wrap_future(work))


def _is_brief(visit: Visit) -> bool:
    state = visit.session.state
    table = cache.tables.find(state.table)
    is_small = table is not None and len(table.row_ids) * len(table.columns) <= _FEW_CELLS
    # A lesson or a whole page may write as it is drawn, which waits for the database.
    may_write = visit.session.lesson or not wants_fragments(visit.request)
    return is_small and state.leaves <= _FEW_LEAVES and not (state.regions or may_write)
