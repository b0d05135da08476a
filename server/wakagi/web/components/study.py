"""A screen of several views, each of which answers one question. Some must wait for a job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from markupsafe import Markup
from pydantic import BaseModel

from wakagi.classroom.rooms import Allowance
from wakagi.jobs.job import Task
from wakagi.jobs.pending import Pending
from wakagi.messages import Message, Refusal
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import Visit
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
    # It raises `Pending` if there is nothing to draw yet, or gives the task as "pending" if there is some.
    context: Callable[[Visit, Q], dict[str, Any]]
    # Refuses a student to whom the room does not show this.
    check: Callable[[Allowance], None] = lambda allowed: None


@dataclass(frozen=True)
class Study(Generic[Q]):
    name: str
    folder: str  # of its templates
    query: type[Q]
    views: dict[str, View[Q]]
    controls: Callable[[Visit, Q], Markup] = lambda visit, query: Markup()

    def stage(self, visit: Visit, query: Q) -> tuple[Markup, Task[Any] | None]:
        """The markup, and the task that it is waiting for."""
        bench, words = visit.bench, visit.words
        if bench.obstacle:
            return markup(words.language, "components/obstacle.html", visit=visit), None
        name = query.view if query.view in self.views else next(iter(self.views))
        shared = {
            "visit": visit,
            "bench": bench,
            "words": words,
            "query": query,
            "classes": words.classes(bench),
            "beginner": bench.state.is_beginner,
        }
        body, pending, problem = Markup(), None, None
        try:
            self.views[name].check(visit.allowed)
            context = self.views[name].context(visit, query)
            body = markup(words.language, f"{self.folder}/{name}.html", **shared | context)
            pending = context.get("pending")
        except Pending as waiting:
            pending = waiting.task
        except Refusal as refusal:
            problem = words.say(refusal.message)
        stage = markup(
            words.language,
            "components/study.html",
            **shared,
            views=[
                (key, words.say(view.label), address(view=key, **query.kept()))
                for key, view in self.views.items()
            ],
            name=name,
            question=words.say(self.views[name].question),
            controls=self.controls(visit, query),
            body=body,
            # Any other request ends the job, so its reply must bring a new button to start it again.
            job=pending and abs(hash((pending.key, query, bench.state.digest))),
            problem=problem,
        )
        return stage, pending
