"""Sentences for people. Any layer may write one; the web layer puts it into the reader's language."""

from typing import TypeAlias

# A list is joined with the language's comma. An int gets thousands separators, and a float its decimal mark.
Value: TypeAlias = str | int | float | list[str]


class Message:
    """An English sentence with `%(name)s` slots. The sentence is also its key in the catalogues."""

    plural = ""  # the English for any count but one, if the sentence depends on a count
    count = 0

    def __init__(self, text: str, /, **values: Value) -> None:
        self.text = text
        self.values = values

    @classmethod
    def counted(cls, singular: str, plural: str, count: int, /, **values: Value) -> "Message":
        """A sentence whose form depends on the number in its `count` slot."""
        message = cls(singular, count=count, **values)
        message.plural, message.count = plural, count
        return message

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.text, self.values) == (other.text, other.values)

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return (self.plural if self.plural and self.count != 1 else self.text) % self.values


def printable(text: str) -> str:
    """Users' text without control characters, for a title, a header or a terminal."""
    return "".join(filter(str.isprintable, text))


def one_line(text: str) -> str:
    """Users' text with single spaces, and no line breaks or control characters."""
    return printable(" ".join(text.split()))
