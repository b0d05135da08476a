"""The questions on a deck of cards, and their answers."""

from typing import Any, NamedTuple

import numpy as np

from wakagi.export.cards import best_variables
from wakagi.session.studies.evaluation import greedy, predictions
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Array
from wakagi.tree.evaluated_split import EvaluatedSplit
from wakagi.tree.splits import Cut, Split
from wakagi.web.cards.sheets import Card, cards_of
from wakagi.web.components.drawing.canvas import Canvas
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.scores import score_line
from wakagi.web.core.labels import Labels

DEPTH = 2
_GAP = "_" * 8
_PAPER = Canvas(600, 800)


class SortingTask(NamedTuple):
    text: str
    piles: list[str]
    evaluated: EvaluatedSplit
    faults: list[float]  # each pile's cost of mistakes or, for a number target, its summed errors


class MarkedCard(NamedTuple):
    card: Card
    prediction: str
    is_wrong: bool


def _errors(values: Array, piles: Array) -> list[float]:
    """For each pile, how far its values lie from their mean, added up. A beginner can do that by hand."""
    groups = (values[piles == pile] for pile in np.unique(piles))
    return [float(np.abs(group - group.mean()).sum()) for group in groups]


def _wording(cards: Workbench, labels: Labels, split: Split, piles: int, gives_cuts: bool) -> list[str]:
    """The question, then its piles. What the student could choose is left blank unless it is to be given."""
    if gives_cuts or (not isinstance(split, Cut) and all(len(group) == 1 for group in split.groups)):
        return [labels.question(cards, split), *(labels.branch(cards, split, at) for at in range(piles))]
    if cards.table.column(split.column).kind == "number":
        sides = [labels.phrase("< %(value)s", value=_GAP), labels.phrase("≥ %(value)s", value=_GAP)]
        return [labels.column(split.column), *sides]
    return [labels.column(split.column), *[""] * piles]


def questions(cards: Workbench, labels: Labels, *, gives_cuts: bool) -> dict[str, Any]:
    tree, found = cards.tree, []
    target = tree.data.target.take(tree.rows)
    for name in best_variables(cards):
        evaluated = cards.evaluate(tree.root, cards.search(tree.root).by_column[name].split)
        piles = evaluated.node.children
        text, *names = _wording(cards, labels, evaluated.split, len(piles), gives_cuts)
        faults = (
            [pile.cost for pile in piles] if tree.data.class_count else _errors(target, evaluated.branches)
        )
        found.append(SortingTask(text, names, evaluated, faults))
    return {
        "questions": found,
        "has_blanks": any(
            None in cards.table.column(each.evaluated.split.column).cells.values(tree.rows) for each in found
        ),
        "root_fault": tree.root.cost if tree.data.class_count else _errors(target, np.zeros(len(target)))[0],
    }


def _marked(solved: Workbench, labels: Labels, *, test: bool) -> list[MarkedCard]:
    if not (found := predictions(solved, test=test)):
        return []
    return [
        MarkedCard(card, labels.prediction(solved, predicted), card.label not in (None, predicted))
        for card, predicted in zip(
            cards_of(solved, labels, found.rows), found.predictions.tolist(), strict=True
        )
    ]


def answer_key(cards: Workbench, labels: Labels, own: Workbench | None) -> dict[str, Any]:
    """`own` is the session's tree, if it grew from these cards. Otherwise the algorithm's is the answer."""
    solved = own or greedy(cards, depth=DEPTH)
    tree, score = solved.tree, score_line(solved, labels)
    if solved.counts_only and not solved.problem.classes:
        errors = sum(_errors(tree.data.target.take(tree.rows), tree.leaf_of))
        total = labels.phrase("errors add up to %(total)s", total=labels.amount(solved, errors))
        score = f"{labels.leaves(tree.root.leaves)} · {total}"
    return questions(cards, labels, gives_cuts=True) | {
        "is_own": own is not None,
        "drawing": TreeArtist(solved, labels, canvas=_PAPER).draw(),
        "score": score,
        "training": _marked(solved, labels, test=False),
        "test": _marked(solved, labels, test=True),
    }
