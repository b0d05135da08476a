"""Cards, a worksheet and its answer key, each printed on its own."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.classroom.rejoining import with_hidden_rows
from wakagi.errors import Forbidden, UserError
from wakagi.export import cards
from wakagi.messages import Message
from wakagi.web.cards.options import Options
from wakagi.web.cards.sheets import sheets
from wakagi.web.cards.worksheet import answer_key, questions
from wakagi.web.components.rooms.context import RoomContext, Taught
from wakagi.web.components.subject import Subject, produce
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Viewed

router = APIRouter(route_class=JobRoute)
Asked = Annotated[Options, Query()]


@router.get("/s/{session_id}/worksheet")
async def show_worksheet(request: Request, context: Viewed, asked: Asked) -> Response:
    context.permissions.require_growth()
    has_key = not context.permissions.must_label
    if asked.view == "key" and not has_key:
        raise Forbidden(
            Message("In this room you choose the labels, so only the teacher has the answer key.")
        )
    subject = await run_in_threadpool(Subject.of, context)
    return await _show(request, subject, asked, context=context, classroom=None, has_key=has_key)


@router.get("/r/{room_id}/cards")
async def show_rooms_cards(request: Request, classroom: Taught, asked: Asked) -> Response:
    subject = await run_in_threadpool(_subject_of, classroom)
    # No more rows are set aside, so that the cards are the rows on the students' screens.
    asked = asked.model_copy(update={"test": "no"})
    return await _show(request, subject, asked, context=None, classroom=classroom, has_key=True)


def _subject_of(classroom: RoomContext) -> Subject:
    room, bench = classroom.room.state, classroom.bench()
    if room.activity:
        raise UserError(Message("Cards can be made only for a room in which the class is growing trees."))
    if room.sealed_table:
        bench = with_hidden_rows(bench, classroom.services.blobs.table(room.sealed_table), room.sealed_table)
    return Subject(
        bench.state,
        bench.table,
        bench.limits,
        hides_gains=False,
        columns=list(bench.table.columns),
        language=classroom.labels.language.code,
        sample=bench.state.sample,
        title=classroom.title,
        given_title=classroom.start.title,
    )


async def _show(request: Request, subject: Subject, asked: Options, **arguments: Any) -> Response:
    options = await run_in_threadpool(asked.settled, subject.bench)
    deck = await produce(request, partial(_dealt, options), subject)
    return await run_in_threadpool(partial(_page, request, subject, options, deck, **arguments))


def _dealt(options: Options, subject: Subject) -> cards.Deck:
    return cards.deal(subject.bench, is_whole=options.rows == "all", sets_aside=options.test == "yes")


def _page(
    request: Request, subject: Subject, options: Options, deck: cards.Deck, **arguments: Any
) -> Response:
    own = subject.bench
    bench, labels = own.but(deck.state, deck.table), Labels(own.state.sample)
    if options.view == "cards":
        parts = sheets(bench, labels)
    elif options.view == "questions":
        parts = questions(bench, labels, gives_cuts=options.thresholds == "given")
    else:
        parts = answer_key(bench, labels, own if deck.is_trees_own and own.state.splits else None)
    return page(
        request,
        f"cards/{options.view}.html",
        title=subject.title,
        options=options,
        own=own,
        bench=bench,
        labels=labels,
        classes=labels.classes(bench),
        target=labels.column(bench.target.name),
        too_many=None if cards.fits_on_cards(own) else cards.too_many_cards().message,
        **arguments | parts,
    )
