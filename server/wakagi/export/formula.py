"""A tree as one spreadsheet formula, in the functions that Excel, LibreOffice and Google Sheets share."""

import re
from datetime import date, timedelta
from itertools import accumulate

import numpy as np

from wakagi.errors import UserError
from wakagi.export.conditions import Condition, OneOf, Range, branches
from wakagi.export.named_tree import NamedTree
from wakagi.messages import Message
from wakagi.session.problem import plain_number
from wakagi.table.kinds.cells import Cells
from wakagi.table.kinds.dates import DAY
from wakagi.tree.fitted import Node

# Excel's limits.
LONGEST, DEEPEST, _MOST_ARGUMENTS = 8192, 64, 255
_SHORTEST_BRANCH = len('IF(A2="",1,)')
# Stands for the row's number. No text of a table holds this character.
_ROW = "\0"
_UNPRINTABLE = "\x01-\x1f\x7f-\x9f\ufffe\uffff"
# A literal holds at most 255 UTF-16 units, and in a workbook's XML, _x000A_ would be a line break.
_PIECES = re.compile(f"([{_UNPRINTABLE}])|((?:(?!(?<=_)x[0-9A-Fa-f]{{4}}_)[^{_UNPRINTABLE}]){{1,120}}|x)")
_FIRST_DAY = (date(1900, 3, 1) - date(1970, 1, 1)).total_seconds()


def is_held_as_text(cells: Cells) -> bool:
    """Categories and levels are, and so are dates if one of them is too early for Excel."""
    if cells.kind == "date":
        return bool((cells.numbers < _FIRST_DAY).any())
    return cells.kind in ("category", "ordered")


def _text(text: str) -> str:
    pieces = _PIECES.findall(text)
    return "&".join(
        f"UNICHAR({ord(char)})" if char else '"' + piece.replace('"', '""') + '"' for char, piece in pieces
    )


def _any(tests: list[str]) -> str:
    if len(tests) > _MOST_ARGUMENTS:
        return _any([_any(tests[:_MOST_ARGUMENTS]), *tests[_MOST_ARGUMENTS:]])
    return tests[0] if len(tests) == 1 else f"OR({','.join(tests)})"


def _depth(formula: str) -> int:
    brackets = re.findall("[()]", re.sub('"[^"]*"', "", formula))
    return max(accumulate(1 if bracket == "(" else -1 for bracket in brackets), default=0)


def _too_large() -> UserError:
    return UserError(
        Message(
            "This tree is too deep or too large for a spreadsheet formula, which may have %(depth)s levels "
            "and %(length)s characters. Prune the tree, or export it as SQL or Python.",
            depth=DEEPEST,
            length=LONGEST,
        )
    )


class Formula:
    """Reads the tree's columns from A onwards. Raises `UserError` if a spreadsheet could not run it."""

    def __init__(self, tree: NamedTree) -> None:
        # Imported late, as the browser edition starts slowly enough.
        from xlsxwriter.utility import xl_col_to_name

        self._tree = tree
        self._cells = {column.name: xl_col_to_name(at) + _ROW for at, column in enumerate(tree.columns)}
        if (tree.bench.tree.root.leaves - 1) * _SHORTEST_BRANCH > LONGEST:
            raise _too_large()
        self._formula = "=" + self._below(tree.bench.tree.root)
        self.length = len(self.for_row(tree.bench.table.rows + 1).encode("utf-16-le")) // 2
        if self.length > LONGEST or _depth(self._formula) > DEEPEST:
            raise _too_large()

    def for_row(self, number: int) -> str:
        return self._formula.replace(_ROW, str(number))

    def result(self, leaf: Node) -> str | float:
        """The prediction in the form that the target's own cells have, so that the two can be compared."""
        prediction, cells = self._tree.prediction(leaf), self._tree.bench.target.cells
        if cells.kind == "time":
            return (cells.number_of(prediction) or 0) / DAY
        return float(prediction) if cells.kind == "number" else prediction

    def _below(self, node: Node) -> str:
        if node.split is None:
            result = self.result(node)
            return _text(result) if isinstance(result, str) else plain_number(result)
        *others, (_, last) = branches(self._tree.bench, node)
        tests = "".join(f"IF({self._test(condition)},{self._below(child)}," for condition, child in others)
        return tests + self._below(last) + ")" * len(others)

    def _test(self, condition: Condition) -> str:
        cell = self._cells[condition.column]
        if isinstance(condition, OneOf):
            values = self._tree.matching(condition)
            # = would ignore case.
            return _any([f'{cell}=""' if v is None else f"EXACT({cell},{_text(str(v))})" for v in values])
        # A blank would compare as 0.
        is_text = is_held_as_text(self._tree.cells(condition.column))
        filled, below = f"{'ISTEXT' if is_text else 'ISNUMBER'}({cell})", self._comparison(cell, condition)
        return f"OR(NOT({filled}),{below})" if condition.blank else f"AND({filled},{below})"

    def _comparison(self, cell: str, condition: Range) -> str:
        cells, limit = self._tree.cells(condition.column), condition.limit
        if cells.kind == "number":
            self._check_digits(condition, cells)
            return f"{cell}<{plain_number(limit)}"
        if is_held_as_text(cells):
            return f"{cell}<{_text(self._tree.shortest_date(condition.column, limit))}"
        # Times are fractions of a day, which are equal only once rounded to seconds.
        if cells.kind == "time":
            return f"ROUND(N({cell})*{DAY},0)<{round(limit)}"
        days, seconds = divmod(round(max(limit, _FIRST_DAY)), DAY)
        day = date(1970, 1, 1) + timedelta(days)
        start = f"DATE({day.year},{day.month},{day.day})"
        return f"ROUND((N({cell})-{start})*{DAY},0)<{seconds}" if seconds else f"{cell}<{start}"

    def _check_digits(self, condition: Range, cells: Cells) -> None:
        limit = condition.limit
        if np.any((cells.numbers < limit) & (cells.numbers > limit - abs(limit) * 1e-14)):
            raise UserError(
                Message(
                    "The tree separates values of “%(name)s” that a spreadsheet, with its 15 digits, takes "
                    "to be equal. Export it as SQL or Python.",
                    name=condition.column,
                )
            )
