"""Sentences for people. Any layer may write one; the web layer puts it into the reader's language."""

from typing import TypeAlias

# A list is joined with the language's own comma; a whole number gets thousands separators.
Value: TypeAlias = str | int | list[str]


class Message:
    """An English sentence with `%(name)s` slots. The sentence is also its key in the catalogues."""

    def __init__(self, text: str, /, **values: Value) -> None:
        self.text = text
        self.values = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.text, self.values) == (other.text, other.values)

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text % self.values


def printable(text: str) -> str:
    """Users' text without control characters, for a title, a header or a terminal."""
    return "".join(filter(str.isprintable, text))
