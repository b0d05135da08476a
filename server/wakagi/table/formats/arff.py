"""Weka's ARFF files, which declare each column's name and kind above the data."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats.delimited import Record, check_width, lines_of, unclosed_quote
from wakagi.table.kinds.cells import shorten
from wakagi.table.kinds.inference import Declared
from wakagi.table.limits import Limits

_START = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(\{{|\w++)(.*)", re.IGNORECASE)
# A value, then what ends it: a comma, a tab, a comment or the end of the line.
_VALUE = re.compile(rf"""[ \t]*+({_QUOTED}|(?!['"])(?>[^,\t%]|(?<=\S)%)*+) *+(?:\t*+,|\t++|(%|$))""")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_SPARSE_ENTRY = re.compile(rf"[\s,]*+(\d{{1,9}})\s++({_QUOTED}|[^,}}]++)")
_KINDS = {
    "numeric": Declared(kind="number"),
    "real": Declared(kind="number"),
    "integer": Declared(kind="number"),
    "{": Declared(kind="category"),
    "string": Declared(),
    "date": Declared(),
}


class Attribute(NamedTuple):
    name: str
    declared: Declared
    default: str  # what a sparse row means by leaving it out


def is_arff(data: bytes) -> bool:
    return bool(_START.match(data))


def read_arff(
    data: bytes, limits: Limits, progress: Callable[[float], None]
) -> tuple[list[Declared], Iterator[Record]]:
    """What is declared of each column, and the records. The first has the names, on the line of `@data`."""
    stripped = enumerate(map(str.strip, lines_of(data, progress)), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes: list[Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            attributes.append(_attribute(line, number))
            limits.check_shape(0, len(attributes))
    else:
        attributes = []
    if not attributes:
        raise UserError(Message("This ARFF file needs @attribute lines, and then a line that says @data."))

    def records(first: int) -> Iterator[Record]:
        yield first, [attribute.name for attribute in attributes]
        for number, line in lines:
            check_width(line.count(","), limits)
            cells = _sparse_row(line, attributes, number) if line.startswith("{") else _values(line, number)
            # A row may end with its weight, in braces.
            yield number, cells[:-1] if len(cells) > len(attributes) and cells[-1].startswith("{") else cells

    # Weka predicts the last attribute.
    *others, last = (attribute.declared for attribute in attributes)
    return [*others, replace(last, target=last.kind is not None)], records(number)


def _attribute(line: str, number: int) -> Attribute:
    match = _ATTRIBUTE.match(line)
    if not match or match[2].lower() not in _KINDS:
        message = Message(
            "The attribute on line %(line)s is not numeric, nominal, a string or a date: “%(text)s”.",
            line=number,
            text=shorten(line),
        )
        raise UserError(message)
    declared = _KINDS[match[2].lower()]
    default = (
        _values(match[3].rsplit("}", 1)[0], number)[0]
        if match[2] == "{"
        else "0" * (declared.kind == "number")
    )
    return Attribute(_unquoted(match[1]), declared, default)


def _values(text: str, line: int) -> list[str]:
    if not any(mark in text for mark in "'\"%\t"):
        return text.replace(", ", ",").split(",")
    values, position = [], 0
    while match := _VALUE.match(text, position):
        values.append(_unquoted(match[1].strip()))
        if match[2] is not None:
            return values
        position = match.end()
    raise unclosed_quote(line)


def _sparse_row(text: str, attributes: list[Attribute], line: int) -> list[str]:
    """A row such as `{0 5, 3 yes}`, which lists only the cells that differ from the default."""
    cells, position = [attribute.default for attribute in attributes], 1
    while (match := _SPARSE_ENTRY.match(text, position)) and int(match[1]) < len(cells):
        cells[int(match[1])], position = _unquoted(match[2].strip()), match.end()
    if not text[position:].lstrip().startswith("}"):
        raise UserError(
            Message(
                "Line %(line)s is not a list of attribute numbers and values, as a sparse row must be.",
                line=line,
            )
        )
    return cells


def _unquoted(text: str) -> str:
    if text[:1] not in ("'", '"'):
        return text
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text[1:-1])
