"""The SQL exports, run in both databases."""

import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest
from sqlalchemy import NullPool, create_engine


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def engine(request, new_database):
    url = "sqlite://" if request.param == "sqlite" else new_database(request.param)
    return create_engine(url, poolclass=NullPool)


@pytest.fixture
def cursor(engine):
    """The driver's own, which leaves a query's % signs alone."""
    with closing(engine.raw_connection()) as connection:
        cursor = connection.cursor()
        cursor.execute("DROP TABLE IF EXISTS data")
        yield cursor


def load(cursor, case):
    script = case.export("sql_table").text
    cursor.executescript(script) if isinstance(cursor, sqlite3.Cursor) else cursor.execute(script)


def predictions(cursor, query):
    rows = cursor.execute(query).fetchall()
    (at,) = [at for at, column in enumerate(cursor.description) if column[0] == "prediction"]
    return [float(row[at]) if isinstance(row[at], Decimal) else row[at] for row in rows]


def test_the_query_predicts_the_table_and_new_rows_as_the_app_does(cursor, case):
    load(cursor, case)
    mark = "?" if isinstance(cursor, sqlite3.Cursor) else "%s"
    rows = [[*row.values(), *[0] * any(case.test_rows)] for row in case.new]
    cursor.executemany(f"INSERT INTO data VALUES ({', '.join([mark] * len(rows[0]))})", rows)
    assert predictions(cursor, case.export("sql").text) == case.expected(case.own + case.new)


@pytest.mark.parametrize("name", ["kinds", "texts"])
def test_the_script_holds_the_table_and_its_test_rows(cursor, cases, name):
    load(cursor, case := cases[name])
    rows = [(*row.values(), is_test) for row, is_test in zip(case.own, case.test_rows, strict=True)]
    assert cursor.execute("SELECT * FROM data").fetchall() == rows


def test_the_script_ends_with_the_query(cases):
    assert cases["kinds"].export("sql_table").text.endswith(cases["kinds"].export("sql").text[:-1] + ";\n")


def test_the_query_runs_on_the_databases_own_dates_and_times(cursor, cases):
    case, mark = cases["kinds"], "?" if isinstance(cursor, sqlite3.Cursor) else "%s"
    types = {"day": "DATE", "sent": "TIMESTAMP", "lap": "TIME", "score": "FLOAT", "sleep": "FLOAT"}
    names = [column["name"] for column in case.columns]
    definitions = ", ".join(f'"{name}" {types.get(name, "TEXT")}' for name in names)
    cursor.execute(f"CREATE TABLE data ({definitions})")
    rows = [list(row.values()) for row in case.new]
    cursor.executemany(f"INSERT INTO data VALUES ({', '.join([mark] * len(names))})", rows)
    assert predictions(cursor, case.export("sql").text) == case.expected(case.new)


def test_the_query_reads_the_spellings_that_the_app_merged(cases):
    case, shelves = cases["spellings"], ["good", "GOOD", "Good ", "Ｇood", "bad", " Bad", "medium"]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE data (shelf)").executemany("INSERT INTO data VALUES (?)", zip(shelves))
        assert predictions(database.cursor(), case.export("sql").text) == ["high"] * 4 + ["low"] * 2 + [
            "fair"
        ]


def test_a_missing_column_is_an_error(cases):
    with (
        closing(sqlite3.connect(":memory:")) as database,
        pytest.raises(sqlite3.Error, match="no such column"),
    ):
        database.execute("CREATE TABLE data (other)").execute(cases["chain"].export("sql").text)
