"""A tree and its table in R. Users' text appears only inside string literals."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from wakagi.export.conditions import Condition, OneOf, decision_list
from wakagi.export.named_tree import NamedTree, Value
from wakagi.export.wrapping import wrapped
from wakagi.session.problem import plain_number

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# The script's functions that turn these kinds into numbers.
_READERS = {"date": "days", "time": "minutes"}


def _escaped(char: str) -> str:
    is_invisible = unicodedata.category(char) in ("Cc", "Cf", "Zl", "Zp")
    return _ESCAPES.get(char) or (f"\\U{{{ord(char):x}}}" if is_invisible else char)


def literal(value: Value) -> str:
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    return "NA" if value is None else plain_number(value)


def vector(values: Iterable[Value], indent: int = 2) -> str:
    return f"c({wrapped(map(cache(literal), values), indent)})"


def cases(tree: NamedTree) -> list[tuple[list[str], str]]:
    """Each leaf's tests and prediction. R cannot parse a nest of more than fifty braces."""

    @cache
    def test(condition: Condition) -> str:
        column, cells = f"rows[[{literal(tree.name(condition.column))}]]", tree.cells(condition.column)
        if isinstance(condition, OneOf):
            return f"{column} %in% {vector(tree.matching(condition), 6)}"
        limit = literal(condition.limit)
        if read := _READERS.get(cells.kind):
            column, limit = f"{read}({column})", f"{read}({literal(cells.text_of(condition.limit))})"
        return f"below({column}, {limit}{', blank = TRUE' * condition.blank})"

    return [
        (list(map(test, conditions)), literal(tree.prediction(leaf)))
        for conditions, leaf in decision_list(tree.bench)
    ]
