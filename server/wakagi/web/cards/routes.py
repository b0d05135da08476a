"""Cards, a worksheet and its answer key, each printed on its own."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wakagi.export import cards
from wakagi.web.cards.options import Options
from wakagi.web.cards.sheets import sheets
from wakagi.web.cards.worksheet import answer_key, questions
from wakagi.web.components.subject import Subject, made
from wakagi.web.core.rendering import page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import SessionContext, Viewed

router = APIRouter(route_class=JobRoute)


@router.get("/s/{session_id}/worksheet")
async def show_worksheet(request: Request, context: Viewed, asked: Annotated[Options, Query()]) -> Response:
    context.permissions.require_growth()
    subject = await run_in_threadpool(Subject.of, context)
    options = await run_in_threadpool(asked.settled, context.bench)
    deck = await made(request, partial(_dealt, options), subject)
    return await run_in_threadpool(_page, context, options, deck)


def _dealt(options: Options, subject: Subject) -> cards.Deck:
    return cards.deal(subject.bench, is_whole=options.rows == "all", sets_aside=options.test == "yes")


def _page(context: SessionContext, options: Options, deck: cards.Deck) -> Response:
    own, labels = context.bench, context.labels
    bench = own.but(deck.state, deck.table)
    if options.view == "cards":
        parts = sheets(bench, labels)
    elif options.view == "questions":
        parts = questions(bench, labels, gives_cuts=options.thresholds == "given")
    else:
        parts = answer_key(bench, labels, own if deck.is_trees_own and own.state.splits else None)
    return page(
        context.request,
        f"cards/{options.view}.html",
        context=context,
        options=options,
        bench=bench,
        labels=labels,
        classes=labels.classes(bench),
        target=labels.column(bench.target.name),
        too_many=None if cards.fits_on_cards(own) else cards.too_many_cards().message,
        **parts,
    )
