"""The drawing and marking of exercises, against brute force."""

from dataclasses import asdict
from random import Random

import numpy as np
import pytest

from tests import by_hand
from wakagi.classroom.checking import read_number
from wakagi.classroom.homework.dealing import PLENTY, deck_for
from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.homework.records import Homework
from wakagi.errors import UserError
from wakagi.session.apply import Source, start
from wakagi.session.commands import SplitRequest
from wakagi.session.sources.samples import sample_source
from wakagi.table.limits import Limits
from wakagi.table.reading import read_table


def deck_of(table, criterion="gini", **homework):
    bench = start(Source.of(read_table(table)) if "\n" in table else sample_source(table), Limits()).bench
    state = bench.state.but(settings=bench.state.settings.but(criterion=criterion))
    return deck_for(bench.but(state), Homework(**homework))


def dealt(deck, seed):
    """An exercise, and what a student is shown of it."""
    hand = deck.deal(seed)
    table = hand.start.bench.table
    rows = list(zip(*(column.cells.values(np.arange(table.rows)) for column in table.columns), strict=True))
    tree = {path: asdict(split) for path, split in hand.sheet.state.splits.items()}
    new_row = [rows[row][at] for at, row in enumerate(hand.sheet.new_row)]
    return Exercise(hand.sheet, hand.start.bench), rows, [it.name for it in table.columns], tree, new_row


@pytest.mark.parametrize(
    ("table", "criterion", "count"),
    [
        ("penguins", "gini", 300),
        ("iris", "entropy", 300),
        ("cars", "variance", 340),
        ("wine", "error", 20),
        ("titanic", "gini", 30),
        ("play_tennis", "entropy", 30),
    ],
)
def test_marks_agree_with_brute_force(table, criterion, count):
    deck = deck_of(table, criterion)
    for seed in range(count):
        exercise, rows, columns, tree, new_row = dealt(deck, seed)
        random = Random(seed)
        ranked = by_hand.ranked(rows, columns, criterion)
        (best, most), (_, next_most) = ranked[:2]
        assert most > next_most + 1e-6
        assert most < by_hand.impurity(rows, criterion) * (1 - 1e-6)
        assert by_hand.gain(rows, columns, tree["r"], criterion) < most
        assert exercise.marked("best_split", SplitRequest(**best)).slip is None
        assert exercise.marked("best_split", SplitRequest(**random.choice(ranked[1:])[0])).slip
        answers = by_hand.answers(rows, columns, tree, new_row, criterion)
        if criterion != "variance":
            right = [it for it in exercise.classes if exercise.marked("predict", it).slip is None]
            assert right == [answers.pop("predict")]
        for question in answers.keys() - {"best_split"}:
            margin = random.choice((-0.005, 0.005)) * (answers[question] if criterion == "variance" else 1)
            assert exercise.marked(question, answers[question] + 0.98 * margin).slip is None
            assert exercise.marked(question, answers[question] + 1.02 * margin).slip


def test_the_usual_slips_are_named():
    exercise, rows, columns, tree, _ = dealt(deck_of("penguins"), 3)
    before, gain = by_hand.impurity(rows, "gini"), by_hand.gain(rows, columns, tree["r"], "gini")
    children = sum(by_hand.impurity(side, "gini") for side in by_hand.sides(rows, columns, tree["r"]))
    accuracy, best = by_hand.score(rows, columns, tree, "gini"), by_hand.ranked(rows, columns, "gini")[0][0]
    at = columns.index(best["column"])
    last_left = max(row[at] for row in rows if row[at] < best["threshold"])
    other = next(it for it, _ in by_hand.ranked(rows, columns, "gini") if it["column"] != best["column"])
    slips = {
        "no_one_minus": ("impurity", 1 - before),
        "impurity_after": ("gain", before - gain),
        "equal_weights": ("gain", before - children / 2),
        "no_weights": ("gain", before - children),
        "on_a_value": ("best_split", SplitRequest(column=best["column"], threshold=last_left)),
        "other_variable": ("best_split", SplitRequest(**other)),
        "error_rate": ("accuracy", 1 - accuracy),
        "count": ("accuracy", round(10 * accuracy)),
    }
    assert [exercise.marked(*answer).slip for answer in slips.values()] == list(slips)


def test_any_threshold_that_parts_the_rows_alike_is_right():
    exercise, rows, columns, *_ = dealt(deck_of("penguins"), 1)
    best = by_hand.ranked(rows, columns, "gini")[0][0]
    first_right = min(row[columns.index(best["column"])] for row in by_hand.sides(rows, columns, best)[1])
    typed = SplitRequest(column=best["column"], threshold=str(first_right).replace(".", ","))
    assert exercise.marked("best_split", typed).slip is None


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *((it, 0.48) for it in ("0.48", " .48 ", "12/25", "48%", "48 %", "0,48", "0,480", "4.8e-1")),
        *((it, 0.48) for it in ("０．４８", "１２／２５", "４８％", "０。４８", "4,8 / 10")),
        ("½", 0.5),
        ("−0.5", -0.5),
        ("1,485", 1.485),
        ("1.485", 1.485),
        *((it, None) for it in ("", "abc", "1/0", "1/2/3", "nan", "1e999", "0.5²", "$5", "0.4.8", "9" * 41)),
    ],
)
def test_a_number_is_read_as_people_type_it(typed, value):
    assert read_number(typed, 1) == pytest.approx(value)


def test_a_comma_may_also_part_thousands():
    assert read_number("1,485", 1500) == 1485


def test_no_rows_are_dealt_twice_until_the_supply_runs_out():
    deck, taken = deck_of("play_tennis", rows=13), set()
    assert 1 < len(deck.supply) < PLENTY
    for seed in range(len(deck.supply)):
        taken.add(deck.deal(seed, taken).digest)
    assert taken == set(deck.supply)
    assert deck.deal(0, taken).digest in taken


def test_rows_with_blanks_are_never_dealt():
    random = Random(0)
    lines = [f"{row if row % 3 else ''},{random.randint(1, 99)},{random.choice('AB')}" for row in range(30)]
    deck = deck_of("a,b,y\n" + "\n".join(random.sample(lines, 30)))
    assert not [row for seed in range(20) for row in dealt(deck, seed)[1] if None in row]


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("xor", "too small"),
        ("x,y\n" + "\n".join(f"{row * 7 % 40}.5,{'AB'[row * 7 % 40 < 20]}" for row in range(40)), "perfect"),
        (
            "x,y\n" + "\n".join(f"{'abcdefgh'[row % 8]},{'AB'[row % 3 > 0]}" for row in range(40)),
            "categories",
        ),
    ],
    ids=["small", "perfect", "categories"],
)
def test_an_unfit_table_is_refused_with_the_reason(table, reason):
    with pytest.raises(UserError, match=reason):
        deck_of(table)
