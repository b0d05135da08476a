"""English and Japanese: the catalogues, and the names that a sample's headings go by."""

import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from babel.messages.pofile import read_po

from wakagi.messages import Message, Value

FOLDER = Path(__file__).parent
CODES = ("en", "ja")


@dataclass(frozen=True)
class SampleText:
    title: str = ""
    about: str = ""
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


OWN_TABLE = SampleText()


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.comma = "、" if code == "ja" else ", "
        self.catalogue: dict[str, str] = {}
        for path in sorted((FOLDER / code).glob("*.po")):
            with path.open("rb") as file:
                for entry in read_po(file):
                    key, text = (
                        part if isinstance(part, str) else part[0] for part in (entry.id, entry.string or "")
                    )
                    self.catalogue[key] = text
        samples = tomllib.loads((FOLDER / code / "samples.toml").read_text("utf-8"))
        self.samples = {name: SampleText(**texts) for name, texts in samples.items()}

    def gettext(self, text: str) -> str:
        return self.catalogue.get(text) or text

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        # Japanese has one form.
        return self.catalogue.get(singular) or (singular if count == 1 else plural)

    def sample(self, name: str | None) -> SampleText:
        return self.samples.get(name or "", OWN_TABLE)

    def spell(self, value: Value, sample: SampleText = OWN_TABLE) -> str:
        if isinstance(value, list):
            return self.comma.join(self.spell(each, sample) for each in value)
        return f"{value:,}" if isinstance(value, int) else sample.column(value)

    def say(self, message: Message, sample: SampleText = OWN_TABLE) -> str:
        spelled = {name: self.spell(value, sample) for name, value in message.values.items()}
        return self.gettext(message.text) % spelled


@cache
def language(code: str) -> Language:
    return Language(code)


@lru_cache(maxsize=256)
def preferred(accept_language: str) -> str:
    """The best of ours in an Accept-Language header, which browsers write in order of preference."""
    asked = (part.strip()[:2].lower() for part in accept_language.split(","))
    return next((code for code in asked if code in CODES), CODES[0])
