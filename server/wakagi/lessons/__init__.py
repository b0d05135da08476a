"""Guided lessons. Each is a TOML file in this folder; docs/lessons.md describes the format."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import Field

from wakagi.i18n import language
from wakagi.session.commands import Command
from wakagi.session.state import Record
from wakagi.tree.rules import Criterion


class Start(Record):
    """A sample, whose headings follow the reader's language, and commands to run on it."""

    sample: str
    commands: tuple[Command, ...] = ()


class Answer(Record):
    text: str
    right: str = "false"  # an expression
    says: str | None = None  # if it is wrong


class Hint(Record):
    """A wrong move. The step is not done while it stands."""

    when: str  # an expression
    says: str


class Solution(Record):
    """What doing a step comes to. The steps after it are set up from this."""

    commands: tuple[Command, ...] = ()
    address: str = ""  # of the screen that it ends on, after the session's own


class Step(Record):
    start: Start | None = None
    do: str
    done: str  # an expression
    solution: Solution
    hints: tuple[Hint, ...] = ()
    let: dict[str, str] = Field(default_factory=dict)  # named expressions for the question
    ask: str
    answers: list[Answer] = Field(min_length=2)
    because: str

    def question_texts(self) -> list[str]:
        answers = [text for answer in self.answers for text in (answer.text, answer.says) if text]
        return [self.ask, self.because, *answers]

    def texts(self) -> list[str]:
        return [self.do, *(hint.says for hint in self.hints), *self.question_texts()]


class Lesson(Record):
    """Its texts are in English; `say` translates one."""

    name: str
    title: str
    about: str
    minutes: int
    criteria: tuple[Criterion, ...] = ()  # those that its text suits, if more than the one it starts with
    steps: list[Step] = Field(min_length=1)

    @property
    def context(self) -> str:
        """Keeps this lesson's texts apart from all others in the catalogues."""
        return f"lesson {self.name}"

    def texts(self) -> list[str]:
        return [self.title, self.about, *(text for step in self.steps for text in step.texts())]

    def say(self, text: str) -> str:
        return str(language().translations.pgettext(self.context, text))

    def start_for(self, step: int) -> Start:
        """The last that was given, up to this step."""
        return next(each.start for each in reversed(self.steps[: step + 1]) if each.start)

    def setup_for(self, step: int) -> Start:
        """The table, settings and tree that a student has who did every step before this one."""
        if start := self.steps[step].start:
            return start
        before = self.setup_for(step - 1)
        return before.but(commands=before.commands + self.steps[step - 1].solution.commands)

    def address_for(self, step: int, *, is_done: bool = False) -> str:
        """Where that student is, before or after doing this step."""
        if step >= len(self.steps):
            return ""
        if is_done:
            return self.steps[step].solution.address
        return "" if self.steps[step].start else self.steps[step - 1].solution.address


def read_lesson(path: Path) -> Lesson:
    return Lesson(name=path.stem.partition("-")[2], **tomllib.loads(path.read_text("utf-8")))


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in the order of their files."""
    return {lesson.name: lesson for lesson in map(read_lesson, sorted(Path(__file__).parent.glob("*.toml")))}
