"""No text can keep a pattern, the table reader or an edit busy for much longer than its length warrants.

Each search runs in a child process, since a pattern that backtracks cannot always be interrupted.
"""

import ast
import importlib
import random
import re
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import pytest

import wakagi
from wakagi.errors import UserError
from wakagi.table.edits.apply import AddColumn, SetCell, SetCells, SetColumn, empty_table
from wakagi.table.edits.new import make_edit
from wakagi.table.reading import read_table

PACKAGE = Path(wakagi.__file__).parent
SCANNING = {"search", "findall", "finditer", "sub", "subn", "split"}
METHODS = SCANNING | {"match", "fullmatch"}
CHARACTERS = [*"aA10 \t\n\r.,;-_\"'(<|#/\\%=", "あ", "Ａ", "\u3000", "\u200b", "\u0301\u0316", "\ufdfa"]


def seconds(action, text):
    start = time.process_time()
    action(text)
    return time.process_time() - start


def grows_too_fast(action, text_of, length):
    """On 16 times the text, linear work takes 16 times as long, and quadratic work 256 times."""
    short, long = text_of(length // 16), text_of(length)
    return all(
        (taken := seconds(action, long)) > 0.05 and taken > 80 * seconds(action, short) for _ in range(3)
    )


def calls_in(tree):
    return [
        node for node in ast.walk(tree) if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    ]


def every_pattern():
    """With the ways that it is used: many a pattern is linear from one place, but not from every place."""
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in sorted(PACKAGE.rglob("*.py"))
    }
    for name, tree in modules.items():
        if not any(isinstance(n, ast.alias) and n.name in ("re", "pattern") for n in ast.walk(tree)):
            continue
        names = vars(importlib.import_module(name))
        uses = [
            (ast.unparse(node.value).partition("[")[0], node.attr)
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and node.attr in METHODS
        ]
        # One that is never used under its own name is passed around under another.
        indirect = {method for owner, method in uses if owner not in names and method != "split"}
        for key, value in names.items():
            for each in value.values() if isinstance(value, dict) else [getattr(value, "__self__", value)]:
                if isinstance(each, re.Pattern):
                    methods = {method for owner, method in uses if owner == key} or indirect or {"search"}
                    yield from ((f"{name}.{key}", each, method) for method in sorted(methods))
        for call in (node for function in functions_in(tree) for node in calls_in(function)):
            if ast.unparse(call.func.value) == "re" and call.func.attr in METHODS | {"compile"}:
                flags = re.MULTILINE if "MULTILINE" in ast.unparse(call) else 0
                yield f"{name}:{call.lineno}", re.compile(written(call.args[0]), flags), call.func.attr


def functions_in(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]


def written(node):
    """A pattern written in place, with a comma for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "," for part in node.values)
    return ast.literal_eval(node)


def slow_text(pattern, method):
    """Tries runs of common characters and of the pattern's own words, between various beginnings and ends."""
    is_bytes = isinstance(pattern.pattern, bytes)
    source = pattern.pattern.decode("latin-1") if is_bytes else pattern.pattern
    literal = re.sub(r"\\[A-Za-z]|\(\?(?:P<\w+>|<?[=!]|[a-z]*:|>)|\{[\d,]*\}", "|", source)
    words = list(dict.fromkeys(re.findall(r"[^\\|()\[\]*+?^$]+", literal)))
    words = words[:: len(words) // 15 + 1]
    units = [*CHARACTERS, *words, *(first + second for first in ["a", "1", *words] for second in " ,")]

    def action(text):
        data = text.encode() if is_bytes else text
        return getattr(pattern, method if method in ("match", "fullmatch") else "findall")(data)

    def text_of(start, unit, end, length):
        return start + unit * (length // len(unit)) + end

    for parts in product(["", "1", *words[:4]], units, ["", "!", "\n!"]):
        if seconds(action, text_of(*parts, 1000)) > 0.0003 and grows_too_fast(
            action, partial(text_of, *parts), 16_000
        ):
            return text_of(*parts, 12)
    return None


def slow_patterns():
    for place, pattern, method in every_pattern():
        print(place, file=sys.stderr, flush=True)
        if text := slow_text(pattern, method):
            yield f"{place} ({method}) on {text!r}"


def read_and_edit(text):
    with suppress(UserError):
        read_table(text).notices  # noqa: B018
    table, _ = make_edit(empty_table(["a", "b"], 1), SetColumn(column="b", kind="number"))
    cell = max(text.split("\n"), key=len)[:10_000]
    for edit in (
        SetCell(row=0, column="a", value=cell),
        SetCell(row=0, column="b", value=cell),
        SetCells(row=-1, column="a", text=text),
        AddColumn(name=cell),
    ):
        with suppress(UserError):
            make_edit(table, edit)[0].notices  # noqa: B018


def slow_tables():
    chance = random.Random(0)
    shapes = [
        "x,y\n1,{0}\n2,b\n",
        "{0}\ty\n1\ta\n2\tb\n",
        "x;y\n1;2\n3;4\n5;{0}\n",
        "x  y\n1  {0}\n2  b\n",
        "{0}",
    ]
    units = CHARACTERS + ["".join(chance.sample([*CHARACTERS, "欠測", "name", "1,5"], 2)) for _ in range(40)]

    def text_of(shape, start, unit, end, length):
        return shape.format(start + unit * (length // len(unit)) + end)

    for unit in units * 2:
        parts = chance.choice(shapes), chance.choice(["", "A", "1", "("]), unit, chance.choice(["", "!", ")"])
        print(ascii(parts), file=sys.stderr, flush=True)
        if grows_too_fast(read_and_edit, partial(text_of, *parts), 9_900):
            yield ascii(parts)


@pytest.mark.parametrize("search", ["slow_tables", pytest.param("slow_patterns", marks=pytest.mark.thorough)])
def test_long_runs_take_linear_time(search):
    try:
        child = subprocess.run([sys.executable, __file__, search], capture_output=True, timeout=300)
    except subprocess.TimeoutExpired as hang:
        pytest.fail(f"Stuck at {hang.stderr.splitlines()[-1]}")
    assert child.returncode == 0, child.stderr[-2000:]
    assert child.stdout.decode().splitlines() == []


def test_the_search_finds_a_quadratic_pattern():
    assert slow_text(re.compile(r".*(?:欠測|不明).*"), "fullmatch")


def test_the_search_reaches_constants_and_patterns_in_tables():
    places = {place for place, _, _ in every_pattern()}
    assert {"wakagi.table.kinds.spellings._GENOTYPE", "wakagi.table.kinds.numbers._FORMS"} <= places


if __name__ == "__main__":
    for finding in {"slow_patterns": slow_patterns, "slow_tables": slow_tables}[sys.argv[1]]():
        print(ascii(finding), flush=True)
