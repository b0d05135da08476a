"""The text for a session's columns, classes and questions, in the reader's language."""

from wakagi.charts.figures import exact, measure, whole
from wakagi.i18n import language
from wakagi.messages import Message, Value
from wakagi.session.workbench import ADVISORY, Stop, Workbench
from wakagi.store.records import Session
from wakagi.tree.fitted import Node
from wakagi.tree.rules import Criterion
from wakagi.tree.splits import Cut, Split

NBSP = "\u00a0"
_LISTED = 12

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
    "constant": Message("nothing varies"),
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

    def rows(self, count: int) -> str:
        return self.counted("%(count)s row", "%(count)s rows", count)

    def leaves(self, count: int) -> str:
        return self.counted("%(count)s leaf", "%(count)s leaves", count)

    def column_count(self, count: int) -> str:
        return self.counted("%(count)s column", "%(count)s columns", count)

    def title(self, given: str) -> str:
        return given or self.sample.title or self.phrase("My table")

    def name_of(self, session: Session) -> str:
        """What its owner knows a session by."""
        return " · ".join(filter(None, (self.title(session.title), session.name)))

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
        return self.phrase("little help") if is_jargon else self.say(STOPS[stop])

    def gain(self, criterion: Criterion) -> str:
        return self.say(GAINS[criterion])

    def classes(self, bench: Workbench) -> list[str]:
        return [self.sample.value(str(bench.state.target), label) for label in bench.problem.classes or ()]

    def prediction(self, bench: Workbench, prediction: float) -> str:
        if classes := bench.problem.classes:
            return self.sample.value(str(bench.state.target), classes[int(prediction)])
        return measure(prediction, bench.tree.root.impurity**0.5 / 10)

    def question(self, split: Split) -> str:
        name = self.column(split.column)
        question = f"{name} <{NBSP}{exact(split.threshold)}" if isinstance(split, Cut) else name
        return question if question.endswith(("?", "？")) else self.phrase("%(question)s?", question=question)

    def group(self, column: str, group: tuple[str | None, ...], *, in_full: bool = False) -> str:
        most = len(group) if in_full else _LISTED
        listed = self.language.comma.join(self.value(column, text) for text in group[:most])
        return listed if len(group) <= most else f"{listed} +{whole(len(group) - most)}"

    def side(self, threshold: float, branch: int) -> str:
        value = exact(threshold)
        answer = (
            self.phrase("≥ %(value)s", value=value) if branch else self.phrase("< %(value)s", value=value)
        )
        return answer.replace(" ", NBSP)

    def branch(self, bench: Workbench, split: Split, branch: int, node: Node | None = None) -> str:
        """Blanks are mentioned only where one can arrive. `node` is where the split is, if not the root."""
        if not isinstance(split, Cut):
            return self.group(split.column, split.groups[branch])
        answer = self.side(split.threshold, branch)
        if branch == split.blank_branch and _blank_arrives(bench, split.column, node):
            return self.phrase("%(answer)s or blank", answer=answer)
        return answer

    def condition(self, bench: Workbench, split: Split, branch: int, node: Node | None = None) -> str:
        name, answer = self.column(split.column), self.branch(bench, split, branch, node)
        if isinstance(split, Cut):
            return self.phrase("%(name)s %(answer)s", name=name, answer=answer)
        return self.phrase("%(name)s: %(answer)s", name=name, answer=answer)

    def conditions(self, bench: Workbench, node: Node) -> list[str]:
        """The answers that lead to the node."""
        return [self.condition(bench, split, branch, at) for at, split, branch in bench.tree.way_to(node)]


def _blank_arrives(bench: Workbench, column: str, node: Node | None) -> bool:
    return bool(bench.table.column(column).cells.blanks) and all(
        branch == split.blank_branch
        for _, split, branch in (bench.tree.way_to(node) if node else ())
        if isinstance(split, Cut) and split.column == column
    )
