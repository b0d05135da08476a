"""The story, which comes before the lessons: its penguins, and the trees that a reader's two lines make."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.apply import Outcome, Source, apply, start
from wakagi.session.commands import Configure, Grow, ShowRegions, SplitNode, SplitRequest
from wakagi.session.sources.samples import sample_source
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.table.limits import Limits
from wakagi.table.model import Table
from wakagi.tree.arrays import Floats, Ints
from wakagi.tree.fitted import Node, Tree
from wakagi.tree.splits import ROOT, Cut

NAME, STEPS, MINUTES = "story", 9, 10
TITLE = Message("What is a decision tree?")
ABOUT = Message("Start here. Tell penguins apart by dragging a line, and end with a tree of your own.")
# The values of a session's `lesson_phase`.
READING, IN_WORKBENCH = 0, 1

SAMPLE, FLIPPER, BILL, SPECIES = "penguins", "flipper_length_mm", "bill_length_mm", "species"
ADELIE, CHINSTRAP, GENTOO = range(3)
_OF_EACH_SPECIES = 60  # half are test rows
# A draw in which the tied lines and the overfitting are plain to see. In many draws they are not.
_SEED = 683


class Penguin(NamedTuple):
    flipper: float
    species: int


@cache
def _shuffled(limits: Limits) -> tuple[Workbench, list[Ints]]:
    """The whole sample, and each species' measured rows in a random order."""
    whole = start(sample_source(SAMPLE), limits).bench
    data = whole.problem.data
    rows = np.random.default_rng(_SEED).permutation(np.flatnonzero(~np.isnan(data.values[data.index[BILL]])))
    return whole, [rows[data.target[rows] == species] for species in (ADELIE, CHINSTRAP, GENTOO)]


@cache
def beginning(limits: Limits) -> Outcome:
    """The story's table, with its test rows held out before any split is chosen."""
    whole, by_species = _shuffled(limits)
    rows = np.sort(np.concatenate([own[:_OF_EACH_SPECIES] for own in by_species]))
    table = Table.of([whole.table.column(name) for name in (FLIPPER, BILL, SPECIES)]).in_use(rows)
    outcome = start(Source.of(table, SAMPLE), limits)
    settings = Configure(settings={"test_share": 0.5, "seed": _SEED, "max_depth": 12})
    bench = apply(apply(outcome.bench, settings).bench, ShowRegions(columns=(FLIPPER, BILL))).bench
    return replace(outcome, bench=bench)


@cache
def visitors(limits: Limits) -> list[Penguin]:
    """Penguins that are neither training nor test rows: two plain cases, then two hard ones."""
    whole, by_species = _shuffled(limits)
    data = whole.problem.data
    adelies, gentoos = (
        [Penguin(value, species) for value in data.values[data.index[FLIPPER], rows].tolist()]
        for species in (ADELIE, GENTOO)
        for rows in [by_species[species][_OF_EACH_SPECIES:]]
    )
    return [gentoos[0], adelies[0], max(adelies), min(gentoos)]


def _with_cut(bench: Workbench, path: str, column: str, threshold: float) -> Workbench:
    return apply(bench, SplitNode(node=path, split=SplitRequest(column=column, threshold=threshold))).bench


@dataclass(frozen=True)
class Story:
    """A reader's choices. The lines start in poor places, so that there is something to improve."""

    start: Workbench
    first: float = 213.5  # the line across flipper length
    second: float = 39.0  # the line across bill length
    questions: int = 0  # in the reader's tree; those after the second are the algorithm's

    @classmethod
    def of(cls, state: State, limits: Limits) -> "Story":
        """The choices that a session holds. Splits that were chosen on other rows are not taken."""
        story = cls(beginning(limits).bench)
        root, own = state.splits.get(ROOT), story.start.state
        same_rows = (state.table, state.test_rows, state.target) == (own.table, own.test_rows, own.target)
        if same_rows and isinstance(root, Cut) and root.column == FLIPPER:
            with suppress(UserError):
                story = story.with_first(root.threshold)
                below = state.splits.get(story.mixed.path)
                if isinstance(below, Cut) and below.column == BILL:
                    story = replace(story, second=below.threshold, questions=len(state.splits))
        return story

    def with_first(self, threshold: float) -> "Story":
        """Moving a line removes the questions that the algorithm grew under it."""
        if not self.first_places[0] <= threshold <= self.first_places[-1]:
            raise UserError(Message("That line has no penguins on one side. Move it towards the middle."))
        return replace(self, first=threshold, questions=min(max(self.questions, 1), 2))

    def with_second(self, threshold: float) -> "Story":
        return replace(self, second=threshold, questions=2)

    def values(self, column: str) -> Floats:
        """By row of the table."""
        data = self.start.tree.data
        values: Floats = data.values[data.index[column]]
        return values

    @cached_property
    def two_species(self) -> Ints:
        """The training rows that are shown before the third species arrives."""
        tree = self.start.tree
        return tree.rows.compress(tree.data.target[tree.rows] != CHINSTRAP)

    def stump(self, rows: Ints, column: str, threshold: float) -> Tree:
        """The tree that asks these rows one question."""
        splits = {ROOT: Cut(column, threshold, 0)}
        return Tree(self.start.tree.data, rows, self.start.rules.criterion, splits)

    @cached_property
    def first_places(self) -> list[float]:
        """Flippers are measured in whole millimetres, so the line stops halfway between them."""
        flippers = self.values(FLIPPER)[self.two_species]
        return [whole + 0.5 for whole in range(int(flippers.min()), int(flippers.max()))]

    @cached_property
    def one_question(self) -> Workbench:
        return _with_cut(self.start, ROOT, FLIPPER, self.first)

    @cached_property
    def mixed(self) -> Node:
        """The side of the first line with more mistakes, which gets the second question."""
        return max(self.one_question.tree.root.children, key=lambda child: child.loss)

    @cached_property
    def second_places(self) -> list[float]:
        thresholds: list[float] = self.one_question.search(self.mixed).candidates(BILL).thresholds.tolist()
        return thresholds

    @cached_property
    def second_line(self) -> float:
        """The second line, kept among the penguins that reach it."""
        return min(max(self.second, self.second_places[0]), self.second_places[-1])

    @cached_property
    def two_questions(self) -> Workbench:
        return _with_cut(self.one_question, self.mixed.path, BILL, self.second_line)

    def with_questions(self, count: int) -> Workbench:
        if count <= 2:
            return (self.start, self.one_question, self.two_questions)[count]
        return apply(self.two_questions, Grow(max_leaves=count + 1)).bench

    @cached_property
    def bench(self) -> Workbench:
        return self.with_questions(self.questions)

    @cached_property
    def fully_grown(self) -> Workbench:
        return apply(self.two_questions, Grow()).bench

    @cached_property
    def best_two_questions(self) -> Workbench:
        return apply(self.start, Grow(max_leaves=3)).bench

    def tied_lines(self) -> list[Workbench]:
        """Two first lines with equally many mistakes: the one that gains least, then the best of all."""
        root = self.start.tree.root
        places = self.start.search(root).candidates(FLIPPER).thresholds.tolist()
        tried = {place: self.start.evaluate(root, Cut(FLIPPER, place, 0)).node for place in places}
        wrong = {place: sum(child.loss for child in node.children) for place, node in tried.items()}
        ranked = sorted(places, key=lambda place: tried[place].gain)
        tied = [place for place in ranked if wrong[place] == wrong[ranked[-1]]]
        return [_with_cut(self.start, ROOT, FLIPPER, place) for place in (tied[0], tied[-1])]
