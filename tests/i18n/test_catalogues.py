import re
import tomllib
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from wakagi.i18n import FOLDER, language, preferred
from wakagi.table.samples import LESSON_SAMPLES, SAMPLES, read_sample

ROOT = Path(__file__).parents[2]
KEYWORDS = {"Message": None, "phrase": None, "_": None, "counted": (1, 2)}


def english_sentences():
    sources = [("python", path) for path in (ROOT / "server").rglob("*.py")]
    sources += [("jinja2", path) for path in (ROOT / "templates").rglob("*.*")]
    found = {}
    for method, path in sorted(sources):
        for _, text, *_ in extract_from_file(method, path, KEYWORDS, options={"silent": "false"}):
            found[text if isinstance(text, str) else text[0]] = path
    return found


def slots(text):
    return set(re.findall(r"%\(\w+\)s", text))


def test_every_sentence_has_a_japanese_one_with_the_same_slots_and_none_is_left_over():
    english, japanese = english_sentences(), language("ja").catalogue
    assert len(english) > 200
    assert [text for text in english if not japanese.get(text)] == []
    assert [text for text in japanese if text and text not in english] == []
    assert [text for text in english if slots(text) != slots(japanese[text])] == []


def test_no_sentence_is_translated_twice():
    keys = []
    for path in (FOLDER / "ja").glob("*.po"):
        with path.open("rb") as file:
            keys += [entry.id for entry in read_po(file) if entry.id]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("name", SAMPLES + LESSON_SAMPLES)
def test_a_samples_headings_are_all_japanese_and_name_real_columns_and_values(name):
    table, text = read_sample(name), language("ja").samples[name]
    names = {column.name for column in table.columns}
    assert names - set(text.columns) <= {"x1", "x2", "a", "b"}
    assert set(text.columns) <= names | {"day"}
    assert all(
        set(labels) <= set(table.column(name).cells.categories) for name, labels in text.values.items()
    )
    assert (
        set(tomllib.loads((FOLDER / "en/samples.toml").read_text("utf-8"))[name].get("columns", {})) <= names
    )


@pytest.mark.parametrize(
    ("header", "code"),
    [("ja-JP,ja;q=0.9,en;q=0.8", "ja"), ("de,en;q=0.8,ja;q=0.5", "en"), ("fr", "en"), ("", "en")],
)
def test_the_browsers_language_picks(header, code):
    assert preferred(header) == code
