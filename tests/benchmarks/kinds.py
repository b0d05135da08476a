"""Reading a large table whose columns are dates, times and ordered answers as well as numbers."""

import io

import numpy as np
import pandas
from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks.measure import made_up, race
from wakagi.cache import derived
from wakagi.session.apply import Source, start
from wakagi.table.limits import Limits
from wakagi.table.reading import read_table

ROWS = 100_000
SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
BANDS = ["1時間未満", "1〜2時間", "2〜3時間", "3〜4時間", "4時間以上"]
CLOCKS = {"x0": "%Y-%m-%d", "x1": "%Y-%m-%d %H:%M:%S", "x2": "%d/%m/%Y", "x3": "%H:%M"}
LEVELS = {"x4": SCALE, "x5": SCALE, "x6": BANDS, "x7": BANDS}


def survey():
    xs, ys = made_up(ROWS, 20)
    table = pandas.DataFrame(xs.round(6)).add_prefix("x")
    for name, form in CLOCKS.items():
        table[name] = pandas.to_datetime(1.7e9 + table[name] * 3e7, unit="s").dt.strftime(form)
    for name, levels in LEVELS.items():
        table[name] = np.array(levels)[np.digitize(table[name], [-1, -0.3, 0.3, 1])]
    return table.assign(y=[f"c{y}" for y in ys]).to_csv(index=False).encode()


def reading_kinds(report):
    content = survey()

    def read():
        derived.clear()
        bench = start(Source.of(read_table(content)), Limits()).bench
        return bench.search(bench.tree.root).best

    def fit():
        table = pandas.read_csv(io.BytesIO(content))
        for name, form in CLOCKS.items():
            table[name] = pandas.to_datetime(table[name], format=form).astype("int64")
        for name, levels in LEVELS.items():
            table[name] = pandas.Categorical(table[name], levels).codes
        DecisionTreeClassifier(max_depth=3).fit(table.iloc[:, :-1], table.iloc[:, -1])

    kinds = [column.kind for column in read_table(content).columns[:8]]
    assert kinds == ["date"] * 3 + ["time"] + ["ordered"] * 4
    ours, theirs = race(read, fit, seconds=10)
    report.ratio(f"Read dates and ordered columns, {ROWS:,}×20", ours, "pandas and fit", theirs, 1 / 3)
