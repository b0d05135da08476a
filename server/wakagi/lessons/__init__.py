"""Guided lessons. Each is a TOML file in this folder; docs/lessons.md describes the format."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import Field

from wakagi.session.commands import Command
from wakagi.session.state import Record
from wakagi.tree.rules import Criterion


class Text(Record):
    en: str
    ja: str

    def of(self, code: str) -> str:
        return self.ja if code == "ja" else self.en


class Start(Record):
    """A sample, whose headings follow the reader's language, and commands to run on it."""

    sample: str
    commands: tuple[Command, ...] = ()


class Answer(Text):
    right: str = "false"  # an expression
    says: Text | None = None  # if it is wrong


class Step(Record):
    start: Start | None = None
    do: Text
    done: str  # an expression
    ask: Text
    answers: list[Answer] = Field(min_length=2)
    because: Text


class Lesson(Record):
    title: Text
    about: Text
    minutes: int
    criteria: tuple[Criterion, ...] = ()  # those that its text suits, if more than the one it starts with
    steps: list[Step] = Field(min_length=1)

    def start_for(self, step: int) -> Start:
        """The last that was given, up to this step."""
        return next(each.start for each in reversed(self.steps[: step + 1]) if each.start)


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in the order of their files."""
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {
        path.stem.partition("-")[2]: Lesson.model_validate(tomllib.loads(path.read_text("utf-8")))
        for path in files
    }
