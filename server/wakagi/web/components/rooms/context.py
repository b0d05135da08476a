"""The room that a teacher's request addresses."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated

from fastapi import Depends
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from wakagi.cache import derived
from wakagi.classroom.hidden_test_set import HiddenTestSet
from wakagi.classroom.room_commands import ConfigureRoom, Remove, Rename, RoomCommand, apply_to_room
from wakagi.classroom.survey_commands import SurveyCommand
from wakagi.errors import Conflict, Forbidden, NotFound
from wakagi.jobs.job import Job
from wakagi.messages import Message
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.store.records import Room, Session
from wakagi.store.rooms import board_version
from wakagi.web.components.links import Link, public_link
from wakagi.web.components.rooms.opening import check_lesson, open_survey, store_room
from wakagi.web.components.rooms.standings import Standing, Standings, assessments, known
from wakagi.web.components.rooms.survey import run_on_survey
from wakagi.web.core import urls
from wakagi.web.core.identity import public_base, reaches_only_this_computer, secrets_of
from wakagi.web.core.labels import Labels
from wakagi.web.core.routing import result_of
from wakagi.web.core.services import services_of


class RoomContext:
    """The room that a request addresses. Anyone but its teacher is refused."""

    def __init__(self, request: Request, room_id: str) -> None:
        self.request = request
        self.services = services_of(request)
        start = self.services.sessions.find(room_id, secrets_of(request))
        if start is None or start.room is None or not start.is_room:
            raise NotFound(
                Message("There is no room at this link. It may be mistyped, or the room was deleted.")
            )
        if not start.owned:
            raise Forbidden(
                Message(
                    "Only the teacher can open this page. If you are the teacher, open your private resume "
                    "link first."
                )
            )
        self.start = start
        self.room: Room = start.room
        self.labels = Labels(start.state.sample)
        self.path = urls.session(start)
        self._standings: dict[str, Standing] = {}

    @classmethod
    async def open(cls, request: Request, room_id: str) -> "RoomContext":
        return await run_in_threadpool(cls, request, room_id)

    @cached_property
    def students(self) -> list[Session]:
        return self.services.rooms.students(self.room.id)

    @property
    def version(self) -> str:
        return board_version(self.start, self.students)

    @property
    def title(self) -> str:
        return self.labels.title(self.start.title, self.start.state.target)

    @property
    def days_left(self) -> int:
        """Until the code expires."""
        return -(-(self.room.code_expires - int(time.time())) // 86400)

    @property
    def join_link(self) -> Link:
        return public_link(public_base(self.request) + urls.to(f"/j/{self.room.code}"))

    @property
    def is_out_of_reach(self) -> bool:
        """Whether the link to join works on the teacher's computer alone."""
        return reaches_only_this_computer(self.request)

    def student(self, session_id: str) -> Session:
        for student in self.students:
            if student.id == session_id:
                return student
        raise NotFound(Message("That participant is not in this room."))

    def label_of(self, student: Session) -> str:
        return str(student.name) if self.room.state.settings.show_names else self.labels.animal(student)

    def bench(self, state: State | None = None) -> Workbench:
        """The room's starting point, with gains hidden if the room hides them."""
        return self.services.bench(state or self.start.state, hides_gains=self.room.state.hides_gains)

    @cached_property
    def test_set(self) -> HiddenTestSet | None:
        sealed = self.room.state.sealed_table
        if sealed is None:
            return None
        return derived.get(
            ("hidden test set", self.start.state.digest, sealed),
            lambda: HiddenTestSet.of(self.bench(), self.services.blobs.table(sealed), sealed),
            lambda test_set: 2 * test_set.values.nbytes,
        )

    async def assessed(self) -> "RoomContext":
        """Works out every student's standing, without holding a worker for long."""
        jobs = self._assessments()
        while job := await run_in_threadpool(lambda: next(jobs, None)):
            batch = await result_of(self.request, self.services.jobs.compute(job))
            for digest, standing in batch.standings.items():
                self._standings[digest] = known.keep(self._key(digest), standing, standing.nbytes)
        return self

    def _assessments(self) -> Iterator[Job[Standings]]:
        missing = []
        for digest, state in {each.judged.digest: each.judged for each in self.students}.items():
            if standing := known.find(self._key(digest)):
                self._standings[digest] = standing
            else:
                missing.append(state)
        if missing:
            yield from assessments(map(self.bench, missing), self.bench(), self.test_set)

    def _key(self, digest: str) -> tuple[str, str | None]:
        return digest, self.room.state.sealed_table

    def standing(self, student: Session) -> Standing:
        """The figures of a student's tree that counts. Call `assessed` first."""
        return self._standings[student.judged.digest]

    async def run(self, command: RoomCommand) -> "RoomContext":
        """Applies a teacher's command, and returns the updated room."""
        classroom = self
        while True:
            if command.type == "open_sealed" and classroom.room.state.sealed_table:
                # The first pass can be long, so a second takes in what was handed in meanwhile.
                await classroom.assessed()
                classroom = await (await RoomContext.open(self.request, self.room.id)).assessed()
            try:
                await run_in_threadpool(classroom._store, command)
            except Conflict:
                classroom = await RoomContext.open(self.request, self.room.id)
            else:
                return await RoomContext.open(self.request, self.room.id)

    def _store(self, command: RoomCommand) -> None:
        if isinstance(command, Rename):
            self.services.rooms.rename(self.student(command.session).id, command.name)
        elif isinstance(command, Remove):
            self.services.sessions.delete([self.student(command.session).id])
        elif isinstance(command, SurveyCommand):
            run_on_survey(self.services, self.room, command)
        else:
            state, scores = apply_to_room(self.room.state, command), None
            check_lesson(self.start, state)
            if state.opened and not self.room.state.opened:
                marks = ((each, self.standing(each).mark) for each in self.students)
                scores = {each.id: (each.judged, mark.value) for each, mark in marks if mark}
            title = (
                state.settings.title
                if isinstance(command, ConfigureRoom) and "title" in command.settings
                else None
            )
            self.services.rooms.change(
                self.room, state, renew=command.type == "renew_code", title=title, scores=scores
            )

    def for_next_class(self, secret: str, title: str) -> str:
        """Opens a room like this one, with no students. A survey is asked again."""
        state = self.room.state.for_next_class(title)
        if survey := self.room.state.survey:
            return open_survey(self.request, survey, state.settings, secret)
        blobs = [
            self.services.blobs.get(at) for at in (self.start.state.table, self.room.state.sealed_table) if at
        ]
        start = replace(self.start, title=state.settings.title)
        return store_room(self.request, start, state, blobs, secret)


Taught = Annotated[RoomContext, Depends(RoomContext)]
