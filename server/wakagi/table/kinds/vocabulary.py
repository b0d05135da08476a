"""The words by which answers and headings are recognised, from one file for each language in words/."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from wakagi.table.kinds.normal_forms import normalized

_FILES = sorted(files(__package__).joinpath("words").iterdir(), key=lambda file: file.name)
_LANGUAGES = [tomllib.loads(file.read_text("utf-8")) for file in _FILES if file.name.endswith(".toml")]
_LATIN = re.compile("[a-zß-öø-ÿ]")
_PUNCTUATION = str.maketrans(dict.fromkeys("−‐‑‒–—―", "-") | {"〜": "~", "’": "'"})


def _listed(key: str) -> list[Any]:
    return [entry for language in _LANGUAGES for entry in language.get(key, ())]


def _mapped(key: str) -> dict[str, Any]:
    return {word: value for language in _LANGUAGES for word, value in language.get(key, {}).items()}


def pattern(key: str) -> re.Pattern[str]:
    """What any of the languages has under this key of its `patterns`. Capitals make no difference."""
    choices = "|".join(choice for language in _LANGUAGES for choice in language["patterns"].get(key, ()))
    return re.compile(f"(?i:{choices})")


AT_LEAST, AT_MOST, ABOVE, BELOW, JOINERS = (
    frozenset(_listed(key)) for key in ("at_least", "at_most", "above", "below", "joiners")
)
LOWEST, HIGHEST, COUNTERS, NO_ANSWER = (
    frozenset(_listed(key)) for key in ("lowest", "highest", "counters", "no_answer")
)
SIZES: dict[str, float] = _mapped("sizes")
# Each month's number, by its name and by every abbreviation of three letters or more.
MONTHS = {
    name[:length]: index % 12 + 1
    for index, name in enumerate(_listed("months"))
    for length in range(3, len(name) + 1)
}
_SPELLED: dict[str, str] = _mapped("spelled")


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first. Latin letters match only as whole words."""

    def whole(word: str) -> str:
        before, after = (bool(_LATIN.match(letter)) for letter in (word[0], word[-1]))
        return f"(?<!{_LATIN.pattern})" * before + re.escape(word) + f"(?!{_LATIN.pattern})" * after

    return "|".join(map(whole, sorted(words, key=lambda word: (-len(word), word))))


def stem(unit: str) -> str:
    """The same text for a unit's singular and its plural."""
    return _PLURAL.sub("", unit.lower())


_PLURAL = pattern("plural_ending")
UNITS = frozenset(map(stem, [*SIZES, *_listed("units")]))
_RESPELLED = re.compile(any_of(_SPELLED))
_WORDS = re.compile(f"{_LATIN.pattern}+|{any_of(unit for unit in UNITS if not _LATIN.match(unit))}")


def plain(text: str) -> str:
    """The text in the form that the word lists use."""
    lower = " ".join(normalized("NFKC", text).translate(_PUNCTUATION).lower().split()).rstrip(".。")
    return _RESPELLED.sub(lambda match: _SPELLED[match[0]], lower)


def units_in(sentence: str) -> set[str]:
    """The stem of each unit that the sentence names."""
    return set(map(stem, _WORDS.findall(plain(sentence)))) & UNITS


# For each scale, the place of each of its answers.
SCALES = [
    {plain(answer): place for place, answers in enumerate(scale) for answer in answers.split("|")}
    for scale in _listed("scales")
]
