"""Takes a student through a lesson: notices when a step is done, marks the answer, and moves on."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from jinja2 import Environment, StrictUndefined, Template, UndefinedError
from markupsafe import Markup
from starlette.datastructures import URL, QueryParams

from wakagi.classroom.lesson_record import FirstAnswer, LessonRecord
from wakagi.errors import UserError
from wakagi.lessons import Hint, lessons
from wakagi.lessons.facts import Facts, begin
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.store.records import Session
from wakagi.table.edits.types import SetColumn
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


def _at(session: Session, step: int, phase: int) -> Session:
    return replace(session, lesson_step=step, lesson_phase=phase)


def keep_progress(context: SessionContext, step: int, phase: int, record: LessonRecord) -> None:
    """Stores where the student has got to. Only a room keeps the record, which is for its teacher."""
    session = context.session
    wanted: dict[str, Any] = {"lesson_step": step, "lesson_phase": phase}
    if session.room and record.steps:
        wanted["lesson_record"] = record.model_dump_json()
    if changes := {name: value for name, value in wanted.items() if value != getattr(session, name)}:
        context.services.sessions.note(session.id, **changes, updated=int(time.time()))
        context.session = replace(session, **changes, metadata_revision=session.metadata_revision + 1)


def _seen_at(address: str) -> dict[str, str]:
    """The screen and the query of an address that follows a session's own."""
    url = URL(address)
    return dict(QueryParams(url.query)) | {"screen": url.path.strip("/") or "grow"}


class Tutor:
    def __init__(self, context: SessionContext, address: str = "") -> None:
        """`address` is what the student is looking at, after the session's own."""
        session = context.session
        if session.lesson not in lessons() or session.lesson is None:
            raise UserError(Message("This tree is not part of a lesson."))
        self.context = context
        self.seen = _seen_at(address)
        self.lesson = lessons()[session.lesson]
        self.index = min(session.lesson_step, len(self.lesson.steps) - 1)
        self.step = self.lesson.steps[self.index]
        self.is_over = session.lesson_step >= len(self.lesson.steps)

    @property
    def phase(self) -> int:
        return self.context.session.lesson_phase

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
    def _known_to_question(self) -> dict[str, Any]:
        known = dict(self._known)
        for name, source in self.step.let.items():
            known[name] = _expression(source)(**known)
        return known

    @cached_property
    def _has_the_table(self) -> bool:
        """Whether the student's columns, target and criterion are those that the lesson is about."""
        mine, start = self.context.bench, self._start
        # Whether a column that students take away has gone is for the lesson's own conditions to say.
        solved = (command for step in self.lesson.steps for command in step.solution.commands)
        free = {command.column for command in solved if isinstance(command, SetColumn)}

        def outline(bench: Workbench) -> object:
            columns = [(each.name, each.kind, each.use or each.name in free) for each in bench.table.columns]
            return bench.state.sample, bench.state.target, bench.state.task, columns

        if outline(mine) != outline(start) or mine.table.rows > 2 * start.table.rows or mine.obstacle:
            return False
        return mine.rules.criterion in (self.lesson.criteria or (start.rules.criterion,))

    @cached_property
    def _has_one_answer(self) -> bool:
        step = self.step
        try:
            for text in step.question_texts():
                self.say(text)
            distinct = len({self.say(answer.text) for answer in step.answers}) == len(step.answers)
            return distinct and sum(map(self.is_right, range(len(step.answers)))) == 1
        except _LACKING:
            return False

    @property
    def is_on_track(self) -> bool:
        """Whether the step still makes sense for the student's table, tree and settings."""
        return self._has_the_table and (self.phase == DOING or self._has_one_answer)

    @property
    def hint(self) -> Hint | None:
        """Once a step is done, looking elsewhere is no longer a wrong move."""
        if self.phase == ANSWERED:
            return None
        seen = self.seen if self.phase == DOING else _seen_at(self.step.solution.address)
        return next((hint for hint in self.step.hints if self._holds(hint.when, seen)), None)

    def _holds(self, source: str, seen: dict[str, str]) -> bool:
        unsaid = dict.fromkeys(("view", "node", "column", "cut"))
        try:
            return bool(_expression(source)(seen=unsaid | seen, **self._known))
        except _LACKING:
            return False

    def say(self, text: str) -> str:
        known = self._known if self.phase == DOING else self._known_to_question
        return _template(self.lesson.say(text)).render(known)

    def is_right(self, answer: int) -> bool:
        return bool(_expression(self.step.answers[answer].right)(**self._known_to_question))

    @property
    def record(self) -> LessonRecord:
        return LessonRecord.read(self.context.session.lesson_record)

    def notice(self) -> None:
        """Moves on to the question if the step is done."""
        if self.is_over or self.phase != DOING or not self.is_on_track:
            return
        if not self.hint and self._holds(self.step.done, self.seen):
            keep_progress(self.context, self.index, ASKING, self.record)

    def answer(self, chosen: int) -> bool:
        if (
            self.phase == DOING
            or self.is_over
            or not self.is_on_track
            or not 0 <= chosen < len(self.step.answers)
        ):
            raise UserError(Message("That question cannot be answered at this step."))
        right, text = self.is_right(chosen), self.say(self.step.answers[chosen].text)
        if self.phase == ASKING:
            answer = FirstAnswer(question=self.say(self.step.ask), text=text, is_right=right)
            record = self.record.answered(self.index, answer)
            if right:
                keep_progress(self.context, self.index, ANSWERED, record.done(self.index))
            else:
                keep_progress(self.context, self.index, ASKING, record)
        return right

    def _can_begin(self, index: int) -> bool:
        """Whether what the student has made so far will do for that step."""
        ahead = copy(self.context)
        ahead.session = _at(ahead.session, index, DOING)
        tutor = Tutor(ahead, self.lesson.address_for(index))
        return not tutor.step.start and tutor.is_on_track and not tutor.hint

    def go_to(self, index: int, *, afresh: bool) -> bool:
        """Enters a step, and says whether it set up its own table and tree, which can be undone."""
        context = self.context
        sets_up = index < len(self.lesson.steps) and (afresh or not self._can_begin(index))
        if sets_up:
            outcome = begin(self.lesson.setup_for(index), context.services.limits)
            if outcome.bench.state.text != context.session.state.text:
                context.store("lesson", outcome)
        record = self.record.done(self.index) if self.phase == ANSWERED else self.record
        keep_progress(context, index, DOING, record.left(self.index) if index > self.index else record)
        return sets_up

    def _recorded_slip(self) -> int | None:
        """Recording a wrong first answer redraws the page, which must still say why it was wrong."""
        first = self.record.at(self.index).answer
        if not first or self.phase != ASKING or not self.is_on_track:
            return None
        wrong = (at for at in range(len(self.step.answers)) if not self.is_right(at))
        return next((at for at in wrong if self.say(self.step.answers[at].text) == first.text), None)

    def panel(self, wrong: int | None = None) -> Markup:
        wrong = self._recorded_slip() if wrong is None else wrong
        return markup("components/screen/lesson.html", tutor=self, context=self.context, wrong=wrong)


def lesson_panel(context: SessionContext, screen: str, query: str) -> Markup:
    if not context.owner or context.session.lesson not in lessons() or context.permissions.paused:
        return Markup()
    tutor = Tutor(context, f"/{screen}?{query.lstrip('?')}")
    tutor.notice()
    return tutor.panel()
