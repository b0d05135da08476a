"""The Many trees screen's routes."""

from typing import Annotated

from fastapi import Query, Request, Response

from wakagi.session.studies.forests import copy_member
from wakagi.web.core.identity import keep_cookie, redirect
from wakagi.web.core.session_context import SessionContext, Viewed
from wakagi.web.ensembles.query import EnsembleQuery
from wakagi.web.ensembles.views import FOREST

router = FOREST.router()


@router.post("/s/{session_id}/forest/copies")
def copy_tree(request: Request, context: Viewed, query: Annotated[EnsembleQuery, Query()]) -> Response:
    context.permissions.require_copies()
    # Not `context.title`, which names the student, as the copy can be shared.
    title = context.labels.title(context.session.title, context.session.state.target)
    title = context.labels.phrase("%(title)s, tree %(number)s", title=title, number=query.number)
    outcome = copy_member(context.bench, query.forest_plan(context.bench), query.number - 1)
    copied = SessionContext.create(request, outcome, title, context.secret_for_copies())
    return keep_cookie(request, redirect(request, copied.path))
