"""The sums on the screen, worked again from their own text, and the marking of a student's."""

import html
import math
import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest

from tests.api import Room
from tests.pages import HTMX, holding, text_of
from wakagi.charts.figures import figure

HALF = Fraction(1, 2)


def number(text):
    return Decimal(text.replace(",", "").replace("−", "-"))


def calculate(terms):
    """As a calculator would."""
    terms = re.sub(r"log₂", "*log2", terms.replace(",", "").replace("−", "-").replace("×", "*"))
    terms = re.sub(r"[\d.]+(?:e-?\d+)?(?<!log2)", r"F('\g<0>')", terms.replace("log2", "L"))
    return Fraction(eval(terms.replace("²", "**2"), {"F": Fraction, "L": math.log2}))


def sums_of(page):
    """Each one's last terms, its sign and its result."""
    for markup in re.findall(r'<p class="sum[^"]*">(.*?)</p>', page, re.DOTALL):
        markup = re.sub(r"<mfrac><mn>([^<]*)</mn><mn>([^<]*)</mn></mfrac>", r"(\1/\2)", markup)
        text = " ".join(html.unescape(re.sub(r"<small>.*|<[^>]*>", "", markup)).split())
        if found := re.search(r"([^=≈…]*)([=≈]) (\S+)$", text):
            yield found.groups()


def rounds_to(value, shown):
    if shown == "0":
        return abs(value) < 1e-12
    unit = Fraction(10) ** number(shown).as_tuple().exponent
    return math.floor(value / unit + HALF + Fraction(1, 10**9)) * unit == Fraction(number(shown))


def random_session(api, seed):
    draw = random.Random(seed)
    criterion = ("gini", "entropy", "gain_ratio", "error", "variance")[seed % 5]
    scale = 10 ** draw.randint(-2, 3)
    rows = [
        f"{row % 10 + 0.5},{draw.gauss(0, scale) if criterion == 'variance' else draw.choice('AABC')}"
        for row in range(draw.choice([16, 23, 40]))
    ]
    return api.open(text="x,y\n" + "\n".join(rows)).configure(criterion=criterion)


def test_a_sum_says_equals_just_where_a_calculator_agrees(api, new_browser):
    signs = []
    for seed in range(15):
        session = random_session(api, seed)
        browser = holding(new_browser(), session.key)
        for cut in range(1, 10, 2):
            for terms, sign, result in sums_of(browser.get(f"/s/{session.id}?column=x&cut={cut}").text):
                assert (sign == "=") == rounds_to(calculate(terms), result), (seed, terms, sign, result)
                signs.append(sign)
    assert signs.count("=") > 150
    assert signs.count("≈") > 5


def test_a_value_has_one_spelling_however_it_was_worked_out():
    for value in (0.3675, 0.0625, 0.01, 0.001, 0.00125, 100, 12.0005, 1234.25, 1.235e-7):
        assert len({figure(value * (1 + error)) for error in (-1e-14, 0, 1e-14)}) == 1, value
    assert figure(0.0625) == "0.063"


def test_a_variables_card_and_its_sum_spell_the_gain_alike(api, new_browser):
    for seed in range(20):
        if seed % 5 != 2:
            session = random_session(api, seed)
            page = holding(new_browser(), session.key).get(f"/s/{session.id}").text
            *_, (_, _, result) = sums_of(page)
            assert re.findall(r'aria-valuetext="[^"]*gain ([^"]*)"', page) == [result]
            assert f"<b>{result}</b>" in re.search(r'class="card-head".*?</a>', page, re.DOTALL)[0]


def remarks(browser, session, **typed):
    page = browser.get(f"/s/{session.id}", params={"check": 1, **typed}, headers=HTMX).text
    return re.findall(r'role="status">([^<]*)', page)


@pytest.mark.parametrize(
    ("typed", "remark"),
    [
        *((right, "That is right") for right in ("0.44", "0.444", "0.44444", "4/9", ".444", "4.44e-1")),
        ("0.445", "That is right"),  # 1 − 0.444 − 0.111
        *((wrong, "Not quite. Check") for wrong in ("0.45", "0.43", "0.443", "0.4440", "0.440", "0", "1/2")),
        ("0.4", "too few digits"),
        ("0.56", "left out the “1 −”"),
    ],
)
def test_an_answer_is_right_only_to_the_digits_typed(api, new_browser, typed, remark):
    session = api.open(text="x,y\n" + "\n".join(map(",".join, zip("00000011", "AAAABBBB", strict=True))))
    assert remark in remarks(holding(new_browser(), session.key), session, i0=typed)[0]


@pytest.mark.parametrize(
    ("typed", "remark"),
    [
        ("13.035", "right"),
        ("13.03", "right"),
        ("13.11", "one fewer"),
        ("13.1", "one fewer"),
        ("13", "digits"),
    ],
)
def test_a_named_slip_is_never_right(api, new_browser, typed, remark):
    cars = api.open(sample="cars")
    assert remark in remarks(holding(new_browser(), cars.key), cars, i1=typed)[1]


@pytest.mark.parametrize("seed", range(15))
def test_the_screens_own_sums_are_marked_right_and_near_misses_are_not(api, new_browser, seed):
    session = random_session(api, seed)
    browser, place = holding(new_browser(), session.key), {"column": "x", "cut": 3 + seed % 4}
    sums = list(sums_of(browser.get(f"/s/{session.id}", params=place).text))[:3]
    shown = [number(result) for _, _, result in sums]
    units = [Decimal(1).scaleb(value.as_tuple().exponent) if value else Decimal("0.001") for value in shown]

    def rights(values):
        typed = dict(zip(("i0", "i1", "gain"), (f"{value:f}" for value in values), strict=True))
        return ["That is right" in remark for remark in remarks(browser, session, **place, **typed)]

    worked = [round(Decimal(float(calculate(terms))), 12).normalize() for terms, _, _ in sums]
    assert rights(shown) == [True] * 3
    assert rights(worked) == [True] * 3
    assert rights([value + 3 * unit for value, unit in zip(shown, units, strict=True)]) == [False] * 3


@pytest.mark.parametrize(
    ("sample", "criterion", "cut", "figures"),
    [
        ("cars", "variance", "column=horsepower&cut=100", ("Typical error", "off by about")),
        ("iris", "error", "column=petal_width_cm&cut=1", ("Wrong predictions", " wrong")),
    ],
)
def test_what_ranks_cuts_as_the_gain_does_is_hidden_with_it(
    api, new_browser, sample, criterion, cut, figures
):
    session = api.open(sample=sample).configure(criterion=criterion).do("set_detail", detail="beginner")
    room = Room(session, hide_gains=True)
    student = room.join("1")
    browser = holding(new_browser(), student.key)

    def seen():
        text = text_of(browser.get(f"/s/{student.id}?{cut}"))
        # The whole tree's score is no cut's.
        return [figure in re.sub(r"1 leaf\W+off by about", "", text) for figure in figures]

    assert seen() == [False, False]
    room.do("show_gains")
    assert seen() == [True, True]
