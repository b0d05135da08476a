"""The Table screen: edits, and reading the same file another way."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Json
from starlette.concurrency import run_in_threadpool

from wakagi.errors import UserError
from wakagi.jobs.queue import Done
from wakagi.messages import Message
from wakagi.session.apply import ChoiceNeeded, reread
from wakagi.session.commands import Command
from wakagi.session.sources.uploads import Read
from wakagi.table.edits.apply import AddColumn, SetCell, SetCells
from wakagi.table.reading import ReadOptions
from wakagi.web.components.commands import choice_dialog, replacement_for, run_command
from wakagi.web.components.screen import show
from wakagi.web.components.upload import QUICK_BYTES, Upload
from wakagi.web.core.forms import Posted, revision_of
from wakagi.web.core.routing import JobRoute, result_of, with_jobs
from wakagi.web.core.session_context import Owned, OwnedOutright, SessionContext, Viewed
from wakagi.web.core.streaming import stream_job
from wakagi.web.sheet.column_dialog import column_dialog
from wakagi.web.sheet.views import SheetQuery, sheet_stage

router = APIRouter(route_class=JobRoute)
# In a pasted block: a separator, a quoted cell or a plain one.
_PIECE = re.compile(r'[\t\r\n]|"(?:[^"]|"")*+"|[^\t\r\n]+')


def _show(context: SessionContext, **changes: Any) -> Response:
    query = SheetQuery.model_validate(dict(context.request.query_params) | changes)
    return show(context, "table", *sheet_stage(context, query))


def _untranslated(context: SessionContext, command: Command) -> Command:
    """A sample's values are typed as they are shown, but stored in their original spelling."""
    sample = context.labels.sample
    if isinstance(command, SetCell) and isinstance(command.value, str):
        return command.model_copy(update={"value": sample.original(command.column, command.value)})
    if not (isinstance(command, SetCells) and sample.values):
        return command
    table = context.bench.table
    names = [column.name for column in table.columns[table.position(command.column) :]]
    pieces, place, is_heading = [], 0, command.row == -1
    for piece in _PIECE.findall(command.text):
        if piece == "\t":
            place += 1
        elif piece in "\r\n":
            place, is_heading = 0, False
        elif place < len(names) and not is_heading:
            shown = piece.strip('"')
            piece = piece.replace(shown, sample.original(names[place], shown))
        pieces.append(piece)
    return command.model_copy(update={"text": "".join(pieces)})


@router.get("/s/{session_id}/table")
def look(context: Viewed) -> Response:
    return _show(context)


@router.get("/s/{session_id}/table/column")
def show_column(context: Owned, name: str) -> Response:
    return column_dialog(context, name)


@router.post("/s/{session_id}/table")
def act(context: Owned, form: Posted) -> Response:
    return run_command(context, form, partial(_acted, context), partial(_untranslated, context))


def _acted(context: SessionContext, command: Command) -> Response:
    if isinstance(command, AddColumn) and command.at is None:
        return _show(context, column=len(context.columns))
    return _show(context)


class ReadingForm(ReadOptions):
    remedy: Json[ReadOptions] | None = None  # the options of a notice's button
    regrow: bool | None = None


@router.post("/s/{session_id}/reading")
async def read_again(
    request: Request, context: OwnedOutright, form: Annotated[ReadingForm, Form()]
) -> Response:
    change = form.remedy or ReadOptions(**form.model_dump(exclude={"remedy", "regrow"}))

    def begin() -> Upload:
        context.check_revision(revision_of(request))
        state, reading = context.bench.state, context.bench.table.reading
        if state.upload is None or reading is None:
            raise UserError(
                Message("This table did not come from a file, so there is nothing to read again.")
            )
        # What was said of one sheet's layout does not hold for another.
        # What was said about one sheet does not hold for another.
        kept = ReadOptions(no_and_yes=state.read_options.no_and_yes) if change.sheet else state.read_options
        options = kept.updated(change)
        data = context.services.blobs.get(state.upload).data

        async def fetch() -> bytes | str:
            was_pasted = reading.encoding is None and reading.sheet is None
            return data.decode() if was_pasted else data

        return Upload(context.services, fetch, options, len(data) <= QUICK_BYTES and reading.sheet is None)

    def finish(read: Read) -> Response:
        try:
            reading = context.bench.table.reading
            # A table stored before lines had marks gains them by being read again.
            if upload.options != context.bench.state.read_options or not (reading and reading.lines):
                context.store(
                    "reread",
                    reread(context.bench, upload.source(read), replacement_for(context, form.regrow)),
                )
        except ChoiceNeeded as needed:
            return choice_dialog(context, needed, {"remedy": change.model_dump_json()})
        return _show(context)

    async def reports() -> AsyncGenerator[float | Done[Response], None]:
        async with aclosing(upload.reports()) as reading:
            async for report in reading:
                if isinstance(report, Done):
                    read = report.result
                else:
                    yield report
        # Only now, as regrowing the tree may need the reading's place among the jobs.
        yield Done(await with_jobs(request, partial(run_in_threadpool, finish, read)))

    upload = await run_in_threadpool(begin)
    if upload.quick:
        return HTMLResponse((await result_of(request, reports())).body)
    return stream_job(request, reports(), lambda page: bytes(page.body).decode(), region="reading")
