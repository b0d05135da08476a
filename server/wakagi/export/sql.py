"""A tree and its table in the SQL that SQLite and PostgreSQL share."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import count

from wakagi.export.conditions import Condition, OneOf, Range, decision_list
from wakagi.export.named_tree import NamedTree, Value
from wakagi.session.problem import plain_number

_NAME_BYTES = 63  # PostgreSQL ignores the rest of a name
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
_ROWS_PER_INSERT = 500


def literal(value: Value) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else plain_number(value)


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _key(name: str) -> bytes:
    """Equal for names that either database takes for one. SQLite ignores the case of ASCII letters."""
    return name.encode()[:_NAME_BYTES].decode(errors="ignore").encode().lower()


def _numbered(name: str, number: int) -> str:
    """Short enough to keep its number. The end is kept, as that is where a question's options differ."""
    name = f"{name} ({number})"
    if len(whole := name.encode()) <= _NAME_BYTES:
        return name
    return whole[:24].decode(errors="ignore") + "…" + whole[-36:].decode(errors="ignore")


def _distinct(wanted: list[str]) -> list[str]:
    used, reserved, names = set(map(_key, _SYSTEM_COLUMNS)), set(map(_key, wanted)), []
    for name in wanted:
        if _key(name) in used:
            others = (_numbered(name, number) for number in count(2))
            name = next(other for other in others if _key(other) not in used | reserved)
        used.add(_key(name))
        names.append(name)
    return names


class Sql:
    """The parts of the query, and of the script that makes its table. `test_heading` marks test rows."""

    def __init__(self, tree: NamedTree, test_heading: str) -> None:
        self._tree = tree
        self._has_test_rows = bool(len(tree.bench.test_rows))
        wanted = [tree.name(column.name) for column in tree.columns] + [test_heading] * self._has_test_rows
        self._names = _distinct(wanted)
        self._name_of = dict(zip((column.name for column in tree.columns), self._names, strict=False))
        self.renamed = [
            (identifier(old), identifier(new))
            for old, new in zip(wanted, self._names, strict=True)
            if old != new
        ]
        self.kinds = {column.kind for column in tree.asked}

    @cached_property
    def selected(self) -> str:
        """The table's own columns, of which none may be taken for the prediction."""
        _, *names = _distinct(["prediction", *self._names])
        if names == self._names:
            return "data.*"
        pairs = zip(map(identifier, self._names), map(identifier, names), strict=True)
        return ", ".join(f"data.{old}" + f" AS {new}" * (old != new) for old, new in pairs)

    def cases(self) -> list[tuple[list[str], str]]:
        """Each leaf's tests and prediction. SQLite cannot parse a deep nest of CASEs."""
        test = cache(self._test)
        return [
            (list(map(test, conditions)), literal(self._tree.prediction(leaf)))
            for conditions, leaf in decision_list(self._tree.bench)
        ]

    def _test(self, condition: Condition) -> str:
        # Without the table's name, SQLite takes a missing column for a text.
        column = "data." + identifier(self._name_of[condition.column])
        if isinstance(condition, OneOf):
            values = self._tree.matching(condition)
            texts = [literal(value) for value in values if value is not None]
            tests = [f"{column} IN ({', '.join(texts)})"] * bool(texts)
            blank = None in values
        else:
            tests, blank = [self._below(column, condition)], condition.blank
        tests += [f"{column} IS NULL"] * blank
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def _below(self, column: str, condition: Range) -> str:
        kind, text = self._tree.cells(condition.column).kind, f"CAST({column} AS TEXT)"
        if kind == "number":
            return f"{column} < {literal(condition.limit)}"
        if kind == "date":
            limit = self._tree.shortest_date(condition.column, condition.limit)
            moment = f"REPLACE({text}, 'T', ' ')" if " " in limit else column
            return f"{moment} < {literal(limit)}"
        # As text, 9:05 comes after 10:05, and the databases share no function that reads a time.
        minutes, second = divmod(round(condition.limit), 60)
        digits = f"CAST(REPLACE({text}, ':', '') AS BIGINT)"
        scale = f"CASE WHEN {text} LIKE '%:%:%' THEN 1 ELSE 100 END"
        return f"{digits} * {scale} < {minutes // 60}{minutes % 60:02}{second:02}"

    def definitions(self) -> list[str]:
        types = ["DOUBLE PRECISION" if column.kind == "number" else "TEXT" for column in self._tree.columns]
        types += ["INTEGER"] * self._has_test_rows
        return [f"{identifier(name)} {kind}" for name, kind in zip(self._names, types, strict=True)]

    def inserts(self) -> Iterator[list[str]]:
        """The table's rows, in blocks."""
        columns = [self._tree.values(column) for column in self._tree.columns]
        columns += [self._tree.bench.is_test.astype(int).tolist()] * self._has_test_rows
        for start in range(0, self._tree.bench.table.rows, _ROWS_PER_INSERT):
            block = (column[start : start + _ROWS_PER_INSERT] for column in columns)
            yield [f"({', '.join(map(literal, row))})" for row in zip(*block, strict=True)]
