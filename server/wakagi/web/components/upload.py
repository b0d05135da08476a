"""From an upload to a table: at once if it is small, otherwise as a job."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath

from fastapi import Request, UploadFile
from pydantic import BaseModel, Json, field_validator
from starlette.concurrency import run_in_threadpool

from wakagi.cache import make_room
from wakagi.errors import UserError
from wakagi.jobs.queue import Done
from wakagi.jobs.runner import Work
from wakagi.messages import Message, printable
from wakagi.session.apply import Blob, Source
from wakagi.session.sources.packed import is_packed, read_packed
from wakagi.session.sources.uploads import Read, read_upload
from wakagi.session.state import Task
from wakagi.table.reading import ReadOptions, is_workbook
from wakagi.table.storage import load_table
from wakagi.web.core.access.quotas import count_creation
from wakagi.web.core.identity import is_api
from wakagi.web.core.labels import Labels
from wakagi.web.core.services import Services, services_of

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
        if isinstance(self.content, bytes) and is_packed(self.content):
            return partial(read_packed, self.content, self.services.limits)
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


class NewSession(BaseModel):
    file: UploadFile | None = None
    text: str | None = None
    sample: str | None = None
    target: str | None = None
    task: Task | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    sheet: str | None = None
    marks: Json[dict[str, str]] | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _empty_is_absent(cls, value: object) -> object:
        """A browser sends every field of a form, filled or not."""
        untouched = getattr(value, "filename", None) == "" and not getattr(value, "size", 0)
        return None if untouched or value == "" else value

    def title_for(self, read: Read) -> str:
        if read.title is not None:
            return read.title
        name = PureWindowsPath(self.file.filename or "").stem if self.file else ""
        return printable(name)[:80]

    async def upload(self, request: Request) -> Upload:
        options = ReadOptions.model_validate(self.model_dump(include=set(ReadOptions.model_fields)))
        if not is_api(request):
            options = options.updated(ReadOptions(no_and_yes=Labels().no_and_yes))
        file, text = self.file, self.text or ""
        if file is None and not text:
            raise UserError(Message("There is no table here yet. Paste one, or choose a file."))

        await run_in_threadpool(count_creation, request)

        async def fetch() -> bytes | str:
            if file is None:
                return text
            await file.seek(0)
            return await file.read()

        quick = len(text) <= QUICK_BYTES
        if file:
            # A small compressed file may hold a large table.
            start = await file.read(QUICK_BYTES + 1)
            quick = len(start) <= QUICK_BYTES and not (is_workbook(start) or is_packed(start))
        return Upload(services_of(request), fetch, options, quick)
