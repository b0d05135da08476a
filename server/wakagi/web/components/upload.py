"""From an upload to a table: at once if it is small, otherwise as a job."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from starlette.concurrency import run_in_threadpool

from wakagi.cache import make_room
from wakagi.jobs.queue import Done
from wakagi.jobs.runner import Work
from wakagi.session.apply import Blob, Source
from wakagi.session.sources.uploads import Read, read_upload
from wakagi.table.reading import ReadOptions
from wakagi.table.storage import load_table
from wakagi.web.core.services import Services

# Text of this size is read in a few tens of milliseconds, so it need not queue behind jobs.
QUICK_BYTES = 200_000


@dataclass
class Upload:
    services: Services
    fetch: Callable[[], Awaitable[bytes | str]]
    options: ReadOptions
    quick: bool
    content: bytes | str = b""

    async def _prepare(self) -> Work[Read]:
        self.content = await self.fetch()
        make_room(len(self.content))
        return partial(read_upload, self.content, self.options, self.services.limits)

    async def reports(self) -> AsyncGenerator[float | Done[Read], None]:
        if self.quick:
            yield Done(await run_in_threadpool(await self._prepare(), lambda _: None))
        else:
            async with aclosing(self.services.jobs.stream(self._prepare)) as reports:
                async for report in reports:
                    yield report

    def source(self, read: Read) -> Source:
        make_room(len(read.stored.data))
        if read.state:
            return Source(load_table(read.stored.data), read.stored, saved=read.state)
        upload = self.content.encode(errors="replace") if isinstance(self.content, str) else self.content
        return Source(load_table(read.stored.data), read.stored, Blob.of(upload), options=self.options)
