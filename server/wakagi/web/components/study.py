"""A screen of several views, each of which answers one question. Some must wait for a job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fastapi import APIRouter
from markupsafe import Markup
from pydantic import BaseModel
from starlette.datastructures import QueryParams
from starlette.responses import Response

from wakagi.classroom.permissions import Permissions
from wakagi.errors import UserError
from wakagi.jobs.job import Job, Pending
from wakagi.messages import Message
from wakagi.session.commands import Command, Grow, Prune
from wakagi.session.state import digest_of
from wakagi.table.edits.types import SetColumn
from wakagi.web.components.commands import run_command
from wakagi.web.components.scores import score_line
from wakagi.web.components.screen import show
from wakagi.web.core import urls
from wakagi.web.core.forms import Posted
from wakagi.web.core.rendering import markup
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.session_context import Owned, SessionContext, Viewed
from wakagi.web.core.streaming import stream_job


class StudyQuery(BaseModel, frozen=True):
    view: str = ""

    def link(self, **changes: Any) -> str:
        return urls.query(**self.model_dump(exclude_defaults=True) | changes)

    def kept(self) -> dict[str, Any]:
        """The settings: the parts of the query that outlast a change of view, or of screen."""
        return {}


Q = TypeVar("Q", bound=StudyQuery)


@dataclass(frozen=True)
class View(Generic[Q]):
    label: Message
    question: Message
    # It raises `Pending` if there is nothing to draw yet, or gives the job as "pending" if there is some.
    arguments: Callable[[SessionContext, Q], dict[str, Any]]
    # Refuses a student to whom the room does not show this.
    check: Callable[[Permissions], None] = lambda permissions: None
    # Its template draws panels of its own, rather than filling one under the question.
    has_panels: bool = False

    def is_open_to(self, permissions: Permissions) -> bool:
        try:
            self.check(permissions)
        except UserError:
            return False
        return True


@dataclass(frozen=True)
class Study(Generic[Q]):
    name: str
    folder: str  # of its templates
    query: type[Q]
    views: dict[str, View[Q]]
    controls: Callable[[SessionContext, Q], Markup] = lambda context, query: Markup()
    # The parts of the query that try a change to the tree. Any command ends the trial.
    trials: tuple[str, ...] = ()
    # What every view shows in its place, if the tree is not ready to be studied.
    hindrance: Callable[[SessionContext], Markup] = lambda context: Markup()

    def stage(self, context: SessionContext, query: Q) -> tuple[Markup, Job[Any] | None]:
        """The markup, and the job that it is waiting for."""
        bench, labels = context.bench, context.labels
        if bench.obstacle:
            return markup("components/obstacle.html", context=context), None
        first = next(iter(self.views))
        name = query.view if query.view in self.views else first
        shared = {
            "context": context,
            "bench": bench,
            "labels": labels,
            "query": query,
            "classes": labels.classes(bench),
            "beginner": bench.state.is_beginner,
        }
        hindrance = self.hindrance(context)
        body, pending, problem = Markup(), None, None
        try:
            self.views[name].check(context.permissions)
            if not hindrance:
                arguments = self.views[name].arguments(context, query)
                body = markup(f"{self.folder}/{name}.html", **shared | arguments)
                pending = arguments.get("pending")
        except Pending as waiting:
            pending = waiting.job
        except UserError as refusal:
            problem = labels.say(refusal.message)
        stage = markup(
            "components/study.html",
            **shared,
            views=[
                (key, labels.say(view.label), urls.query(view=key, **query.kept()))
                for key, view in self.views.items()
                if key == name or view.is_open_to(context.permissions)
            ],
            name=name,
            question=labels.say(self.views[name].question),
            controls=self.controls(context, query),
            body=body or hindrance,
            has_panels=self.views[name].has_panels and bool(body),
            settings=urls.query(view=None if name == first else name, **query.kept()),
            # A job runs on for as long as each reply names the same one.
            job=pending and digest_of(repr(pending.key).encode())[:12],
            drawn=pending and digest_of(f"{query.link()} {context.version}".encode())[:12],
            problem=problem,
        )
        return stage, pending

    def show(
        self, context: SessionContext, *, dropped: tuple[str, ...] = (), news: str | None = None
    ) -> Response:
        """The screen or, if the address has `work`, its job's progress and then the screen."""
        request = context.request
        url = request.url.remove_query_params(["work", *dropped])
        stage, job = self.stage(context, self.query.model_validate(dict(QueryParams(url.query))))
        if job and "work" in request.query_params:
            reports = context.services.jobs.compute(job)
            return stream_job(request, reports, lambda _: self._finished(context, url.query), region="job")
        return show(context, self.name, stage, "?" + url.query, news=news)

    def _finished(self, context: SessionContext, query: str) -> str:
        stage, _ = self.stage(context, self.query.model_validate(dict(QueryParams(query))))
        return bytes(show(context, self.name, stage, "?" + query).body).decode()

    def router(self) -> APIRouter:
        router = APIRouter(route_class=JobRoute)
        router.get(f"/s/{{session_id}}/{self.name}")(self.look)
        router.post(f"/s/{{session_id}}/{self.name}")(self.act)
        return router

    def look(self, context: Viewed) -> Response:
        return self.show(context)

    def act(self, context: Owned, form: Posted) -> Response:
        def acted(command: Command) -> Response:
            bench, must_label = context.bench, context.permissions.must_label
            news = None if bench.obstacle else score_line(bench, context.labels, must_label=must_label)
            if isinstance(command, Grow | Prune | SetColumn) and not context.note:
                context.note = Message.counted(
                    "Your tree now has %(count)s leaf. Undo brings back the old tree.",
                    "Your tree now has %(count)s leaves. Undo brings back the old tree.",
                    bench.state.leaves,
                )
            return self.show(context, dropped=self.trials, news=news)

        return run_command(context, form, acted)
