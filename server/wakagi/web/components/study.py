"""A screen of several views, each of which answers one question. Some must wait for a job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from markupsafe import Markup
from pydantic import BaseModel

from wakagi.classroom.rooms import Permissions
from wakagi.errors import UserError
from wakagi.jobs.job import Job, Pending
from wakagi.messages import Message
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.grow.choice import address


class StudyQuery(BaseModel, frozen=True):
    view: str = ""

    def link(self, **changes: Any) -> str:
        return address(**self.model_dump(exclude_defaults=True) | changes)

    def kept(self) -> dict[str, Any]:
        """What outlives a change of view."""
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


@dataclass(frozen=True)
class Study(Generic[Q]):
    name: str
    folder: str  # of its templates
    query: type[Q]
    views: dict[str, View[Q]]
    controls: Callable[[SessionContext, Q], Markup] = lambda context, query: Markup()

    def stage(self, context: SessionContext, query: Q) -> tuple[Markup, Job[Any] | None]:
        """The markup, and the job that it is waiting for."""
        bench, labels = context.bench, context.labels
        if bench.obstacle:
            return markup(labels.language, "components/obstacle.html", context=context), None
        name = query.view if query.view in self.views else next(iter(self.views))
        shared = {
            "context": context,
            "bench": bench,
            "labels": labels,
            "query": query,
            "classes": labels.classes(bench),
            "beginner": bench.state.is_beginner,
        }
        body, pending, problem = Markup(), None, None
        try:
            self.views[name].check(context.permissions)
            arguments = self.views[name].arguments(context, query)
            body = markup(labels.language, f"{self.folder}/{name}.html", **shared | arguments)
            pending = arguments.get("pending")
        except Pending as waiting:
            pending = waiting.job
        except UserError as refusal:
            problem = labels.say(refusal.message)
        stage = markup(
            labels.language,
            "components/study.html",
            **shared,
            views=[
                (key, labels.say(view.label), address(view=key, **query.kept()))
                for key, view in self.views.items()
            ],
            name=name,
            question=labels.say(self.views[name].question),
            controls=self.controls(context, query),
            body=body,
            # Any other request ends the job, so its reply must bring a new button to start it again.
            job=pending and abs(hash((pending.key, query, bench.state.digest))),
            problem=problem,
        )
        return stage, pending
