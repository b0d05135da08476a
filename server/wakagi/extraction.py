"""Babel's extractors for the texts of samples, lessons and the glossary."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from babel.support import NullTranslations

from wakagi.i18n import SAMPLE_TEXTS
from wakagi.lessons import read_lesson
from wakagi.lessons.glossary import READING, TERMS

Found = tuple[int, str, str | tuple[str, str], list[str]]  # line, function, context and text, comments


class _Recorder(NullTranslations):
    """Notes what is asked for, so that extraction finds exactly what is translated at run time."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Found] = []

    def pgettext(self, context: str, message: str) -> str:
        self.found.append((1, "pgettext", (context, message), []))
        return message


def sample_texts(*_: Any, **options: Any) -> Iterator[Found]:
    for name, text in SAMPLE_TEXTS.items():
        text.translated(name, recorder := _Recorder())
        yield from recorder.found


def lesson_texts(file: IO[bytes], *_: Any, **options: Any) -> Iterator[Found]:
    lesson = read_lesson(Path(file.name))
    for text in lesson.texts():
        yield 1, "pgettext", (lesson.context, text), []


def glossary_texts(*_: Any, **options: Any) -> Iterator[Found]:
    for word, meaning in TERMS.values():
        yield 1, "gettext", word.text, []
        yield 1, "pgettext", (READING, word.text), ["Never shown. The glossary is sorted by this spelling."]
        yield 1, "gettext", meaning.text, []
