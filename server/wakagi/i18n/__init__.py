"""The reader's language. English is the source, and each other language is one `.po` file in this folder."""

import io
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from babel import Locale, negotiate_locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, get_decimal_symbol
from babel.support import NullTranslations, Translations

from wakagi.messages import Message, Value
from wakagi.table.kinds.numbers import DecimalMark, format_number, parse_number

FOLDER = Path(__file__).parent
CODES = ["en", *sorted(path.stem for path in FOLDER.glob("*.[pm]o"))]


@dataclass(frozen=True)
class SampleText:
    """What the screens call a sample, its columns and its values."""

    title: str = ""
    about: str = ""
    note: str = ""  # a caution about its figures, printed with them
    columns: dict[str, str] = field(default_factory=dict)
    # By column, as “yes” means “survived” in one column only.
    values: dict[str, dict[str, str]] = field(default_factory=dict)

    def column(self, name: str) -> str:
        return self.columns.get(name, name)

    def value(self, column: str, text: str) -> str:
        return self.values[column].get(text, text) if column in self.values else text

    def original(self, column: str, shown: str) -> str:
        """The value that is shown as this text."""
        labels = self.values.get(column, {})
        return next((value for value, label in labels.items() if label == shown.strip()), shown)

    def translated(self, name: str, translations: NullTranslations) -> "SampleText":
        def each(context: str, texts: dict[str, str]) -> dict[str, str]:
            return {key: str(translations.pgettext(context, text)) for key, text in texts.items() if text}

        return SampleText(
            **each(f"sample {name}", {"title": self.title, "about": self.about, "note": self.note}),
            columns=each(f"sample {name}", self.columns),
            values={
                column: each(f"sample {name}, column {column}", it) for column, it in self.values.items()
            },
        )


OWN_TABLE = SampleText()
SAMPLE_TEXTS = {
    name: SampleText(**texts)
    for name, texts in tomllib.loads((FOLDER / "samples.toml").read_text("utf-8")).items()
}


def compiled(code: str) -> bytes:
    """The language's catalogue. Only the browser edition compiles it ahead, so no step can be forgotten."""
    if (ahead := FOLDER / f"{code}.mo").exists():
        return ahead.read_bytes()
    with (FOLDER / f"{code}.po").open("rb") as source:
        write_mo(file := io.BytesIO(), read_po(source))
    return file.getvalue()


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.locale = Locale.parse(code)
        self.decimal: DecimalMark = "," if get_decimal_symbol(self.locale) == "," else "."
        translations = NullTranslations() if code == CODES[0] else Translations(io.BytesIO(compiled(code)))
        self.translations = translations
        self.comma = str(translations.pgettext("list separator", ", "))
        self.samples = {name: text.translated(name, translations) for name, text in SAMPLE_TEXTS.items()}

    def sample(self, name: str | None) -> SampleText:
        return self.samples.get(name or "", OWN_TABLE)

    def typed_number(self, text: str) -> float | None:
        """Either decimal mark will do. Only the likes of 1,459 are read as this language writes them."""
        # A Japanese keyboard writes 。 and 、 for the keys of the decimal marks.
        return parse_number(text.replace("。", ".").replace("、", ","), self.decimal)

    def spell(self, value: Value, sample: SampleText = OWN_TABLE) -> str:
        """A slot's value as text."""
        if isinstance(value, list):
            return self.comma.join(self.spell(each, sample) for each in value)
        if isinstance(value, float):
            return format_number(value, self.decimal)
        return format_decimal(value, locale=self.locale) if isinstance(value, int) else sample.column(value)

    def say(self, message: Message, sample: SampleText = OWN_TABLE) -> str:
        """The message in this language. A slot that holds the name of a sample's column is translated too."""
        if message.plural:
            text = self.translations.ngettext(message.text, message.plural, message.count)
        else:
            text = self.translations.gettext(message.text)
        return text % {name: self.spell(value, sample) for name, value in message.values.items()}


_load = cache(Language)
_current = ContextVar("language", default=CODES[0])


def language() -> Language:
    """The language of the request that is being served."""
    return _load(_current.get())


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _current.set(code)
    try:
        yield
    finally:
        _current.reset(token)


def preferred(accept_language: str) -> str:
    """The best of ours in an Accept-Language header, which browsers write in order of preference."""
    asked = [part.partition(";")[0].strip().lower().replace("-", "_") for part in accept_language.split(",")]
    return negotiate_locale(asked, CODES, aliases={}) or CODES[0]
