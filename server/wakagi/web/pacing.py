"""Where the busiest routes do their work. Brief work stays on the event loop; the rest goes to a thread.

Handing the interpreter lock between threads costs more than a whole click on a small table.
"""

from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from wakagi import cache
from wakagi.web.browser import wants_fragments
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
    state = visit.session.state
    table = cache.tables.find(state.table)
    is_small = table is not None and len(table.row_ids) * len(table.columns) <= _FEW_CELLS
    # A lesson or a whole page may write as it is drawn, which waits for the database.
    is_brief = is_small and state.leaves <= _FEW_LEAVES and not (state.regions or visit.session.lesson)
    return draw() if is_brief and wants_fragments(visit.request) else await run_in_threadpool(draw)
