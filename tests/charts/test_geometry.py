import itertools
import random
import re

import numpy as np
import pytest

from wakagi.charts import marks, text
from wakagi.charts.curve import curve_charts
from wakagi.charts.figures import figure, measure, percent
from wakagi.charts.layout import Box, lay_out
from wakagi.charts.scales import Scale
from wakagi.tree.node_search import Curve


@pytest.mark.parametrize("seed", range(20))
def test_boxes_never_overlap_and_children_keep_their_order_under_their_parent(seed):
    draw, boxes = random.Random(seed), []

    def subtree(depth):
        children = [subtree(depth + 1) for _ in range(draw.choice([0, 2, 2, 3]) if depth < 5 else 0)]
        boxes.append(Box(draw.randint(60, 250), draw.randint(40, 120), 30, children))
        return boxes[-1]

    width, height = lay_out(subtree(0), gap=10, margin=5)
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or a.y + a.height <= b.y or b.y + b.height <= a.y
    for box in boxes:
        assert 0 <= box.x - box.width / 2 < box.x + box.width / 2 <= width
        assert box.y + box.height <= height
        xs = [child.x for child in box.children]
        assert xs == sorted(xs)
        assert not xs or box.x == pytest.approx((xs[0] + xs[-1]) / 2, abs=1)


@pytest.mark.parametrize(
    "label", ["一週間あたりの家庭学習時間（塾・予備校を除く）の合計", "a rather long name of words", "W" * 25]
)
def test_wrapping_keeps_every_character_within_the_room(label):
    lines = text.wrap(label, 120, 14, 9)
    assert "".join(lines).replace(" ", "") == label.replace(" ", "")
    assert max(text.width(line, 14) for line in lines) <= 120


@pytest.mark.parametrize(
    "start", ["How far do you agree with this statement? " * 20, "よく使うアプリ（複数選択可）" * 4]
)
def test_names_that_differ_only_at_the_end_show_the_end(start):
    lines = text.wrap(start + "Q12", 120, 14, 2)
    assert lines[-1].endswith("Q12")
    assert max(text.width(line, 14) for line in lines) <= 120


@pytest.mark.parametrize("room", range(30, 130, 7))
def test_the_word_for_a_side_is_never_broken(room):
    assert any("未満" in line for line in text.wrap("2,764.5\u00a0未満または空欄", room, 13, 9))


def test_thinning_a_long_curve_keeps_its_highest_point():
    gains = np.full(100_000, 0.1)
    gains[54_321], gains[-1] = 0.4, -1
    (chart,) = curve_charts(
        [Curve(np.arange(100_000), np.linspace(0, 1, 100_000), gains)], np.arange(100_000) % 3, 0.4
    )
    assert min(map(int, re.findall(r"V(\d+)", chart.line))) == chart.gain(0.4)
    assert len(chart.line) < 8000


@pytest.mark.parametrize("seed", range(5))
def test_charts_drawn_together_put_each_gain_and_each_row_where_it_belongs(seed):
    draw = np.random.default_rng(seed)
    target, curves = draw.integers(0, 4, 60), []
    for size in 60, 2, 41:
        gains = np.append(draw.uniform(0, 0.5, size - 1), -1)
        values = np.sort(draw.choice(100, size, replace=False)) + draw.uniform(0, 0.5, size)
        curves.append(Curve(draw.permutation(60)[:size], values, gains))
    for curve, chart in zip(curves, curve_charts(curves, target, 0.5), strict=True):
        least, most = curve.values[[0, -1]]
        xs = [round(72 + 504 * (value - least) / (most - least)) for value in curve.values]
        ys = [round(112 - 200 * max(gain, 0)) for gain in curve.gains]
        assert chart.line == "M72 112" + "".join(f"H{x}V{y}" for x, y in zip(xs, ys, strict=True))
        dots = [(colour, int(x)) for colour, path in chart.strip.classes for x in re.findall(r"M(\d+)", path)]
        assert sorted(dots) == sorted((f"c{target[row]}", x) for row, x in zip(curve.rows, xs, strict=True))


def test_fifty_classes_all_look_different():
    assert len({(marks.colour(label), marks.shape(label)) for label in range(50)}) == 50


def test_numbers_are_never_rounded_into_a_falsehood():
    assert list(map(figure, (0, 1 / 3, 0.00042, 1e-18, 78.56))) == [
        "0",
        "0.333",
        "0.00042",
        "1e-18",
        "78.560",
    ]
    assert (measure(98.6), measure(10000000001, 0.1), measure(-0.5)) == ("98.6", "10,000,000,001", "−0.5")
    assert list(map(percent, (1, 0.99999, 0.9467))) == ["100%", ">99.9%", "94.7%"]


@pytest.mark.parametrize(
    ("least", "most"), [(4.3, 7.9), (0.3, 0.30000000000000004), (-1e308, 1.7e308), (0, 5e-324)]
)
def test_any_range_gets_distinct_ticks_on_the_axis(least, most):
    ticks = Scale(least, most, 0, 100).ticks(6)
    assert len({label for _, label in ticks}) == len(ticks) > 0
    assert all(0 <= position <= 100 for position, _ in ticks)


@pytest.mark.parametrize(
    ("counts", "spans"),
    [
        ([1, 0, 2], [(0, 40), (40, 80)]),
        ([299, 1], [(0, 120), (119, 1)]),
        ([1, 1, 998], [(0, 1), (1, 1), (2, 118)]),
    ],
)
def test_a_bar_fills_its_width_and_shows_the_rarest_class(counts, spans):
    assert [part[1:] for part in marks.bar(counts, 120)] == spans
