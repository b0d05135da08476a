"""Takes a student through a lesson: notices when a step is done, marks the answer, and moves on."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from jinja2 import Environment, StrictUndefined, Template, UndefinedError
from markupsafe import Markup
from starlette.datastructures import QueryParams

from wakagi.errors import UserError
from wakagi.lessons import lessons
from wakagi.lessons.facts import Facts, begin
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.web.core.identity import secrets_of
from wakagi.web.core.rendering import FILTERS, markup
from wakagi.web.core.session_context import SessionContext

DOING, ASKING, ANSWERED = range(3)
# What an expression raises when the student's tree lacks what it asks about.
_LACKING = (UserError, LookupError, UndefinedError, TypeError)

# Lessons give plain text, which the page's template escapes.
_jinja = Environment(undefined=StrictUndefined)
_jinja.filters |= FILTERS


@cache
def _expression(source: str) -> Callable[..., Any]:
    return _jinja.compile_expression(source, undefined_to_none=False)


@cache
def _template(source: str) -> Template:
    return _jinja.from_string(source)


class Tutor:
    def __init__(self, context: SessionContext, query: str = "") -> None:
        """`query` is that of the address that the student is looking at."""
        session = context.session
        if session.lesson not in lessons() or session.lesson is None:
            raise UserError(Message("This tree is not part of a lesson."))
        self.context = context
        self.seen = dict(QueryParams(query.lstrip("?")))
        self.lesson = lessons()[session.lesson]
        self.index = min(session.lesson_step, len(self.lesson.steps) - 1)
        self.step = self.lesson.steps[self.index]
        self.is_over = session.lesson_step >= len(self.lesson.steps)

    @cached_property
    def _start(self) -> Workbench:
        return begin(self.lesson.start_for(self.index), self.context.services.limits).bench

    @cached_property
    def _known(self) -> dict[str, Any]:
        """`data` has the student's own rows and settings, so that a lesson quotes what is on the screen."""
        mine, labels = self.context.bench, self.context.labels
        data = mine.but(mine.state.but(splits=self._start.state.splits, passed_over={}))
        return {
            "start": Facts(self._start),
            "data": Facts(data, self.seen),
            "mine": Facts(mine),
            "name": labels.column,
            "question": labels.question,
        }

    @cached_property
    def is_on_track(self) -> bool:
        """Whether the step's question still makes sense for the student's table and settings."""
        mine, start, step = self.context.bench, self._start, self.step

        def outline(bench: Workbench) -> object:
            columns = [(column.name, column.kind, column.use) for column in bench.table.columns]
            return bench.state.sample, bench.state.target, bench.state.task, columns

        if outline(mine) != outline(start) or mine.table.rows > 2 * start.table.rows or mine.obstacle:
            return False
        if mine.rules.criterion not in (self.lesson.criteria or (start.rules.criterion,)):
            return False
        if self.context.session.lesson_phase == DOING:
            return True
        try:
            for text in step.texts():
                self.say(text)
            distinct = len({self.say(answer.text) for answer in step.answers}) == len(step.answers)
            return distinct and sum(map(self.is_right, range(len(step.answers)))) == 1
        except _LACKING:
            return False

    def say(self, text: str) -> str:
        return _template(self.lesson.say(text)).render(self._known)

    def is_right(self, answer: int) -> bool:
        return bool(_expression(self.step.answers[answer].right)(**self._known))

    def _progress(self, step: int, phase: int) -> None:
        context = self.context
        context.services.sessions.note(context.session.id, lesson_step=step, lesson_phase=phase)
        context.session = replace(
            context.session,
            lesson_step=step,
            lesson_phase=phase,
            metadata_revision=context.session.metadata_revision + 1,
        )

    def notice(self, screen: str) -> None:
        """Called with whatever the student is looking at."""
        context = self.context
        if self.is_over or context.session.lesson_phase != DOING or context.permissions.paused:
            return
        if not self.is_on_track:
            return

        def brought_a_table() -> bool:
            owned = context.services.sessions.owned_by(secrets_of(context.request))
            return any(each.state.sample is None and not each.lesson and not each.room for each in owned)

        seen = {"screen": screen, "view": None, "node": None, "column": None, "cut": None} | self.seen
        try:
            done = _expression(self.step.done)(seen=seen, brought_a_table=brought_a_table, **self._known)
            if not done:
                return
        except _LACKING:
            return
        self._progress(self.index, ASKING)

    def answer(self, chosen: int) -> bool:
        if (
            self.context.session.lesson_phase == DOING
            or self.is_over
            or not self.is_on_track
            or not 0 <= chosen < len(self.step.answers)
        ):
            raise UserError(Message("That is not the question now."))
        if right := self.is_right(chosen):
            self._progress(self.index, ANSWERED)
        return right

    def go_to(self, index: int, *, afresh: bool = False) -> bool:
        """Enters a step, and says whether it brought a new table, which can be undone."""
        context, steps = self.context, self.lesson.steps
        has_new_table = index < len(steps) and (afresh or steps[index].start is not None)
        if has_new_table:
            context.store("lesson", begin(self.lesson.start_for(index), context.services.limits))
        self._progress(index, DOING)
        return has_new_table

    def panel(self, wrong: int | None = None) -> Markup:
        phase = self.context.session.lesson_phase
        return markup(
            "components/lesson.html",
            tutor=self,
            context=self.context,
            phase=phase,
            wrong=wrong,
        )


def lesson_panel(context: SessionContext, screen: str, query: str) -> Markup:
    if not context.owner or context.session.lesson not in lessons() or context.permissions.paused:
        return Markup()
    tutor = Tutor(context, query)
    tutor.notice(screen)
    return tutor.panel()
