"""Practice: the questions of homework, with no room. Nothing is stored, as the address holds the answers."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, TypeAdapter

from wakagi.classroom.homework.dealing import deck_for
from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.homework.records import FEWEST_ROWS, USUAL_ROWS, Homework
from wakagi.web.components.screen import at_address
from wakagi.web.core.identity import redirect, wants_fragments
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.session_context import SessionContext, Viewed
from wakagi.web.homework.answers import PostedAnswer, TypedAnswer, UnreadableAnswer, news_of, try_of
from wakagi.web.homework.sheet import ExerciseQuery, sheet_stage
from wakagi.web.homework.sources import SAMPLES, ClassCriterion, source_of

router = APIRouter()

_TRIED: TypeAdapter[list[TypedAnswer]] = TypeAdapter(Annotated[list[TypedAnswer], Field(max_length=10)])


class PracticeQuery(ExerciseQuery, frozen=True):
    seed: int | None = Field(None, ge=0)
    tried: str = "[]"  # as JSON
    sample: str = SAMPLES[0]
    criterion: ClassCriterion | None = None


Asked = Annotated[PracticeQuery, Query()]


def _practise(
    request: Request, query: PracticeQuery, tree: SessionContext | None, typed: TypedAnswer | None
) -> Response:
    if tree:
        # The solutions would give away the best split of a small table.
        tree.permissions.require_gains()
    if query.seed is None:
        return redirect(request, request.scope["path"] + query.link(seed=secrets.randbelow(10**6)))
    bench = source_of(request, tree, query.sample, query.criterion)
    # Some rows are left out of a small table, so that there are others to draw.
    rows = max(FEWEST_ROWS, min(USUAL_ROWS, bench.tree.root.rows * 3 // 4))
    hand = deck_for(bench, Homework(rows=rows)).deal(query.seed)
    exercise, tried, refusal = Exercise(hand.sheet, hand.start.bench), [], None
    for each in _TRIED.validate_json(query.tried) + ([typed] if typed else []):
        try:
            if made := try_of(exercise, each):
                exercise = exercise.answered(exercise.question(each.question), made)
                tried.append(each)
        except UnreadableAnswer as refused:
            # An earlier answer may not fit a table that has since been edited.
            refusal = refused if each is typed else None
    query = query.model_copy(update={"tried": _TRIED.dump_json(tried, exclude_defaults=True).decode()})
    stage = sheet_stage("homework/practice.html", exercise, query, refusal, tree=tree, samples=SAMPLES)
    if not wants_fragments(request):
        return page(request, "homework/practice_page.html", stage=stage, tree=tree)
    news = typed and news_of(exercise, typed, refusal)
    reply = fragment("homework/practice_update.html", 422 if refusal else 200, stage=stage, news=news)
    return at_address(request, reply, query.link())


@router.get("/practice")
def practise_on_sample(request: Request, query: Asked) -> Response:
    return _practise(request, query, None, None)


@router.post("/practice")
def answer_on_sample(request: Request, query: Asked, typed: PostedAnswer) -> Response:
    return _practise(request, query, None, typed)


@router.get("/s/{session_id}/practice")
def practise_on_tree(context: Viewed, query: Asked) -> Response:
    return _practise(context.request, query, context, None)


@router.post("/s/{session_id}/practice")
def answer_on_tree(context: Viewed, query: Asked, typed: PostedAnswer) -> Response:
    return _practise(context.request, query, context, typed)
