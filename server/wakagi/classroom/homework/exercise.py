"""A student's sheet with its rows: the right answers, and the marking of theirs."""

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np

from wakagi.classroom.checking import UNREADABLE, Slips, gain_slips, impurity_slips, read_number, slip_in
from wakagi.classroom.homework.asking import leaf_of
from wakagi.classroom.homework.candidates import candidates_of
from wakagi.classroom.homework.records import Question, Sheet, Try
from wakagi.classroom.slips import Slip
from wakagi.errors import Conflict, NotFound, UserError
from wakagi.messages import Message
from wakagi.session.commands import SplitRequest
from wakagi.session.problem import plain_number
from wakagi.session.splitting import resolve
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array
from wakagi.tree.fitted import Node
from wakagi.tree.rules import TIE
from wakagi.tree.splits import Cut, Split

Given: TypeAlias = float | str | SplitRequest
# A number is right within this, or for regression within this share of itself.
TOLERANCE = 0.005


class Exercise:
    def __init__(self, sheet: Sheet, rows: Workbench) -> None:
        """`rows` is any workbench on the student's table."""
        self.sheet = sheet
        self.bench = bench = Workbench(sheet.state, rows.table, rows.limits)
        self.tree, self.root, self.classes = bench.tree, bench.tree.root, bench.problem.classes
        self.criterion = bench.rules.criterion
        self.variables = [bench.table.column(name) for name in self.tree.data.names]

    @property
    def split(self) -> Split:
        """The split whose gain is asked for."""
        assert self.root.split
        return self.root.split

    @property
    def takes_threshold(self) -> bool:
        """Whether the best split is typed. If not, it is picked from the candidates."""
        return all(column.kind == "number" for column in self.variables)

    @cached_property
    def candidates(self) -> dict[Split, float]:
        return candidates_of(self.bench.search(self.root))

    @property
    def best(self) -> Split:
        return max(self.candidates, key=self.candidates.__getitem__)

    @cached_property
    def leaf(self) -> Node:
        """Where the new row ends."""
        return leaf_of(self.tree, self.sheet.new_row)

    @property
    def predictions(self) -> Array:
        return self.tree.predictions(self.tree.leaf_of)

    @property
    def score(self) -> float:
        """The tree's accuracy on the rows, or its RMSE."""
        loss = self.tree.loss / self.root.rows
        return 1 - loss if self.classes else loss**0.5

    def question(self, name: str) -> Question:
        for question in self.sheet.questions:
            if question == name:
                return question
        raise NotFound(Message("There is no such question."))

    def open_question(self, name: str) -> Question:
        if not self.sheet.is_open(question := self.question(name)):
            raise Conflict(Message("This question is finished, so it takes no more answers."))
        return question

    def answered(self, question: Question, made: Try) -> "Exercise":
        return Exercise(self.sheet.with_try(question, made), self.bench)

    def marked(self, question: Question, given: Given) -> Try:
        """Raises `UserError` if the answer cannot be read, which costs no try."""
        if question == "best_split":
            return self._marked_split(given)
        if isinstance(given, SplitRequest):
            raise UserError(UNREADABLE)
        typed = given.strip() if isinstance(given, str) else plain_number(given)
        if question == "predict" and self.classes:
            return self._marked_class(given if given in self.classes else typed, self.classes)
        exact, slips = self.key(question)
        value = read_number(given, exact) if isinstance(given, str) else given
        if value is None or not math.isfinite(value):
            raise UserError(UNREADABLE)
        if self.classes:
            # An accuracy of 80 can only be a percentage, unless it is the number of rows that are right.
            if question == "accuracy" and self.root.rows < value <= 100:
                value /= 100
            slip = slip_in(value, exact, slips, 0, TOLERANCE)
        else:
            # A mean of zero may be worked out as a tiny number.
            slip = slip_in(value, exact, slips, TOLERANCE, 0 if exact else TIE * self.root.impurity**0.5)
        if question == "predict" and slip == "other":
            slip = "no_leaf"
        return Try(answer=value, typed=typed, slip=slip)

    def key(self, question: Question) -> tuple[float, Slips]:
        """The right number, and what the usual slips would give."""
        root, loss = self.root, self.tree.loss
        if question == "impurity":
            return root.impurity, impurity_slips(root, self.criterion)
        if question == "gain":
            return root.gain, gain_slips(root, self.criterion)
        if question == "predict":
            mean = self.leaf.prediction if abs(self.leaf.prediction) > TIE * root.impurity**0.5 else 0
            return mean, [(node.prediction, "other_leaf") for node in self.tree.leaf_nodes]
        if self.classes:
            return self.score, [(1 - self.score, "error_rate"), (root.rows - loss, "count"), (loss, "count")]
        return self.score, [
            (self.score**2, "no_root"),
            (loss, "sum_of_squares"),
            (math.sqrt(loss / (root.rows - 1)), "one_fewer"),
            (float(np.abs(self.tree.data.target - self.predictions).mean()), "no_squares"),
        ]

    def _marked_class(self, label: float | str, classes: tuple[str, ...]) -> Try:
        if label not in classes:
            raise UserError(Message("Choose one of the classes."))
        index, slip = classes.index(str(label)), None
        if index != self.leaf.prediction:
            elsewhere = any(node.prediction == index for node in self.tree.leaf_nodes)
            slip = "other_leaf" if elsewhere else "no_leaf"
        return Try(answer=index, slip=slip)

    def _marked_split(self, given: Given) -> Try:
        if not isinstance(given, SplitRequest):
            raise UserError(Message("Choose a variable, and say where to split it."))
        numbers = {column.name: column.cells.numbers for column in self.variables if column.kind == "number"}
        if isinstance(given.threshold, str) and given.column in numbers:
            threshold = read_number(given.threshold, float(numbers[given.column].mean()))
            if threshold is None:
                raise UserError(Message("Type the threshold as a number."))
            given = given.but(threshold=threshold)
        split = resolve(self.bench, self.root, given)
        return Try(answer=split, slip=None if self._parts_as_best(split) else self._slip_of(split))

    def _parts_as_best(self, split: Split) -> bool:
        theirs, best = (self.bench.evaluate(self.root, each).branches for each in (split, self.best))
        return len({*zip(theirs.tolist(), best.tolist(), strict=True)}) == 2

    def _slip_of(self, split: Split) -> Slip:
        if split.column == self.best.column:
            if isinstance(split, Cut):
                just_above = Cut(split.column, math.nextafter(split.threshold, math.inf), 0)
                if self.bench.evaluate(self.root, just_above).fewest_rows and self._parts_as_best(just_above):
                    return "on_a_value"
            return "other_cut"
        own_best = self.bench.search(self.root).by_column[split.column].gain
        gain = self.bench.evaluate(self.root, split).node.gain
        return "other_variable" if gain >= own_best - TIE * self.root.impurity else "weak_split"
