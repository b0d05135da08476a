"""The text for a session's columns, classes and questions, in the reader's language."""

import math
import re
from datetime import datetime

from babel.dates import format_date, format_time, get_timezone_gmt

from wakagi.charts.figures import brief, date, exact, measure, percent, whole
from wakagi.classroom.animals import animal_of
from wakagi.i18n import language
from wakagi.messages import Message, Value
from wakagi.session.rounding import rounded
from wakagi.session.workbench import ADVISORY, Stop, Workbench
from wakagi.store.records import Session
from wakagi.table.model import Column
from wakagi.table.texts import Rows
from wakagi.tree.fitted import Node
from wakagi.tree.rules import Criterion
from wakagi.tree.splits import Cut, Split

NBSP = "\u00a0"
_LISTED = 12
# A heading that is a question already, perhaps with a unit or a tick-all option after it.
_ASKS = re.compile("[?？]")
_NUMBER_SIDES = (Message("< %(value)s"), Message("≥ %(value)s"))
_LEVEL_SIDES = (Message("up to “%(value)s”"), Message("from “%(value)s”"))
_CLOCK_SIDES = (Message("before %(value)s"), Message("from %(value)s"))

IMPURITIES: dict[Criterion, Message] = {
    "gini": Message("Gini"),
    "entropy": Message("entropy"),
    "gain_ratio": Message("entropy"),
    "error": Message("error rate"),
    "variance": Message("variance"),
}
CRITERIA: dict[Criterion, Message] = {
    "gini": Message("Gini impurity"),
    "entropy": Message("Entropy"),
    "gain_ratio": Message("Gain ratio"),
    "error": Message("Misclassification error"),
    "variance": Message("Variance"),
}
GAINS: dict[Criterion, Message] = {
    "gini": Message("Gini gain"),
    "entropy": Message("information gain"),
    "gain_ratio": Message("information gain"),
    "error": Message("drop in error rate"),
    "variance": Message("drop in variance"),
}
STOPS: dict[Stop, Message] = {
    "empty": Message("empty"),
    "pure": Message("pure"),
    "depth": Message("depth limit"),
    "rows": Message("too few rows"),
    "leaf_rows": Message("leaves too small"),
    "constant": Message("all values equal"),
    "no_gain": Message("no gain"),
    "min_gain": Message("gain too small"),
}


class Labels:
    """`sample` names the sample whose headings and values are to be translated, if the table is one."""

    def __init__(self, sample: str | None = None) -> None:
        self.language = language()
        self.sample = self.language.sample(sample)
        self.column = self.sample.column

    def say(self, message: Message) -> str:
        return self.language.say(message, self.sample)

    def phrase(self, text: str, /, **values: Value) -> str:
        """A translated sentence, for values that are already in the reader's language."""
        return self.language.say(Message(text, **values))

    def counted(self, singular: str, plural: str, count: int, /, **values: Value) -> str:
        return self.language.say(Message.counted(singular, plural, count, **values))

    @property
    def no_and_yes(self) -> tuple[str, str]:
        """What the columns of tick boxes say."""
        return self.phrase("no"), self.phrase("yes")

    def rows(self, count: int) -> str:
        return self.counted("%(count)s row", "%(count)s rows", count)

    def leaves(self, count: int) -> str:
        return self.counted("%(count)s leaf", "%(count)s leaves", count)

    def column_count(self, count: int) -> str:
        return self.counted("%(count)s column", "%(count)s columns", count)

    def title(self, given: str, target: str | None = None) -> str:
        """The default follows the target, so that it never names a column that has become private."""
        default = self.phrase("Predicting %(target)s", target=target[:60]) if target else None
        return given or self.sample.title or default or self.phrase("Untitled table")

    def name_of(self, session: Session) -> str:
        """What its owner knows a session by."""
        return " · ".join(filter(None, (self.title(session.title, session.state.target), session.name)))

    def animal(self, student: Session) -> str:
        return animal_of(student.seat)

    def value(self, column: str, text: str | None) -> str:
        return self.phrase("(blank)") if text is None else self.sample.value(column, text)

    def impurity(self, criterion: Criterion) -> str:
        return self.say(IMPURITIES[criterion])

    def columns(self, names: list[str]) -> str:
        return self.language.comma.join(map(self.column, names))

    def criterion(self, criterion: Criterion, *, short: bool = False) -> str:
        shorter = {"gini": Message("Gini"), "error": Message("Error rate")} if short else {}
        return self.say(shorter.get(criterion, CRITERIA[criterion]))

    def stop(self, bench: Workbench, stop: Stop) -> str:
        is_jargon = stop in ADVISORY and bench.state.is_beginner
        return self.phrase("no useful split") if is_jargon else self.say(STOPS[stop])

    def gain(self, criterion: Criterion) -> str:
        return self.say(GAINS[criterion])

    def classes(self, bench: Workbench) -> list[str]:
        return [self.sample.value(str(bench.state.target), label) for label in bench.problem.classes or ()]

    def number(self, column: Column, number: float) -> str:
        """One of a column's `numbers`, or a threshold, in the column's own form."""
        cells = column.cells
        if cells.kind == "date":
            return date(number, cells.step)
        return exact(number) if cells.kind == "number" else self.value(column.name, cells.text_of(number))

    def cells(self, column: Column, rows: Rows) -> list[str | None]:
        """These rows' values, with None for a blank."""
        if not column.cells.has_thresholds:
            texts = column.cells.values(rows)
            return [None if text is None else self.value(column.name, str(text)) for text in texts]
        numbers = column.cells.numbers[rows].tolist()
        return [None if math.isnan(number) else self.number(column, number) for number in numbers]

    def prediction(self, bench: Workbench, prediction: float) -> str:
        if classes := bench.problem.classes:
            return self.sample.value(str(bench.state.target), classes[int(prediction)])
        return self.amount(bench, prediction, bench.tree.root.impurity**0.5 / 10)

    def amount(self, bench: Workbench, amount: float, spread: float = 0.0) -> str:
        """A mean or an error, in the form of a number or time target."""
        cells = bench.target.cells
        if cells.kind != "time":
            return measure(amount, spread)
        return cells.text_of(rounded(amount / cells.step, 0) * cells.step or amount)

    def actual(self, bench: Workbench, value: float) -> str:
        """One row's value of a number or time target."""
        return brief(self.number(bench.target, value))

    def score(self, bench: Workbench, score: float) -> str:
        """A share of the rows, or a typical error."""
        return percent(score) if bench.problem.classes else self.amount(bench, score)

    def question(self, bench: Workbench, split: Split) -> str:
        name = question = self.column(split.column)
        if isinstance(split, Cut):
            column = bench.table.column(split.column)
            if column.kind == "number":
                question = f"{name} <{NBSP}{exact(split.threshold)}"
            else:
                question = self._answered(column, self.side(column, split.threshold, 0))
        return question if _ASKS.search(name) else self.phrase("%(question)s?", question=question)

    def heading(self, bench: Workbench, split: Split) -> str:
        """The question above a split's branches. They name an ordered column's levels, so it need not."""
        is_ordered = bench.table.column(split.column).kind == "ordered"
        return self.column(split.column) if is_ordered else self.question(bench, split)

    def subject(self, column: str) -> str:
        """A heading at the start of a sentence, in quotation marks if it is a question."""
        name = self.column(column)
        return self.phrase("“%(value)s”", value=name) if _ASKS.search(name) else name

    def group(self, column: str, group: tuple[str | None, ...], *, in_full: bool = False) -> str:
        most = len(group) if in_full else _LISTED
        listed = self.language.comma.join(self.value(column, text) for text in group[:most])
        return listed if len(group) <= most else f"{listed} +{whole(len(group) - most)}"

    def side(self, column: Column, threshold: float, branch: int) -> str:
        """The values that a cut sends down a branch."""
        if column.kind == "ordered":
            levels = column.cells.sides(threshold)[branch]
            level = self.value(column.name, levels[0 if branch else -1])
            return level if len(levels) == 1 else self.phrase(_LEVEL_SIDES[branch].text, value=level)
        value = self.number(column, threshold)
        if column.kind == "number":
            return self.phrase(_NUMBER_SIDES[branch].text, value=value).replace(" ", NBSP)
        return self.phrase(_CLOCK_SIDES[branch].text, value=value)

    def branch(self, bench: Workbench, split: Split, branch: int, node: Node | None = None) -> str:
        """Blanks are mentioned only where one can arrive. `node` is where the split is, if not the root."""
        if not isinstance(split, Cut):
            return self.group(split.column, split.groups[branch])
        answer = self.side(bench.table.column(split.column), split.threshold, branch)
        if branch == split.blank_branch and _blank_arrives(bench, split.column, node):
            return self.phrase("%(answer)s or blank", answer=answer)
        return answer

    def condition(self, bench: Workbench, split: Split, branch: int, node: Node | None = None) -> str:
        return self._answered(bench.table.column(split.column), self.branch(bench, split, branch, node))

    def _answered(self, column: Column, answer: str) -> str:
        name = self.column(column.name)
        if _ASKS.search(name):
            return f"{name} {answer}"
        if column.kind in ("category", "ordered"):
            return self.phrase("%(name)s: %(answer)s", name=name, answer=answer)
        return self.phrase("%(name)s %(answer)s", name=name, answer=answer)

    def conditions(self, bench: Workbench, node: Node) -> list[str]:
        """The answers that lead to the node."""
        return [self.condition(bench, split, branch, at) for at, split, branch in bench.tree.way_to(node)]


def moment(when: datetime) -> str:
    """A date and time at its own offset from UTC, which is named."""
    locale = language().locale
    return Labels().phrase(
        "%(date)s, %(time)s (%(zone)s)",
        date=format_date(when.date(), "full", locale),
        time=format_time(when.time(), "short", locale=locale),
        zone=get_timezone_gmt(when, locale=locale),
    )


def _blank_arrives(bench: Workbench, column: str, node: Node | None) -> bool:
    return bool(bench.table.column(column).cells.blanks) and all(
        branch == split.blank_branch
        for _, split, branch in (bench.tree.way_to(node) if node else ())
        if isinstance(split, Cut) and split.column == column
    )
