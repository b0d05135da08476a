import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po

from tests.pages import text_of
from wakagi.i18n import CODES, FOLDER, language, preferred, speaking
from wakagi.table.samples import LESSON_SAMPLES, SAMPLES, read_sample

ROOT = Path(__file__).parents[2]
SERVE = "from wakagi.cli import main; main()"


def read(path):
    with path.open("rb") as file:
        return read_po(file)


def forms(part):
    return [part] if isinstance(part, str) else list(part)


@pytest.fixture(scope="module")
def with_dutch(tmp_path_factory):
    """A copy of the project in which the script has started a Dutch catalogue and updated the others."""
    copy = tmp_path_factory.mktemp("project")
    for name in "server", "templates", "static", "scripts":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    # The copy runs in this environment, and installs nothing.
    (copy / "scripts/uv.sh").write_text(
        'cd "$(dirname "$0")/.."\n'
        'uv() { [ "$1" = sync ] || { shift 4; "$PYTHON" -m babel.messages.frontend "$@"; }; }\n'
    )
    subprocess.run(
        [copy / "scripts/translate", "nl"], check=True, env=os.environ | {"PYTHON": sys.executable}
    )
    return copy


@pytest.mark.parametrize("code", CODES[1:])
def test_a_catalogue_holds_the_sentences_that_the_code_has_and_no_others(with_dutch, code):
    kept, extracted = (
        read(folder / f"{code}.po") for folder in (FOLDER, with_dutch / FOLDER.relative_to(ROOT))
    )
    assert len(extracted) > 200
    assert {(entry.context, entry.id) for entry in kept} == {(entry.context, entry.id) for entry in extracted}


@pytest.mark.parametrize("code", CODES[1:])
def test_every_sentence_is_translated_with_the_same_slots(code):
    def slots(text):
        return set(re.findall(r"%\(\w+\)s", text))

    entries = [entry for entry in read(FOLDER / f"{code}.po") if entry.id]
    assert [entry.id for entry in entries if entry.fuzzy or not all(forms(entry.string))] == []
    assert [
        entry.id for entry in entries if slots(forms(entry.id)[-1]) != slots(forms(entry.string)[-1])
    ] == []


@pytest.mark.parametrize("code", CODES[1:])
def test_no_sentence_of_a_template_holds_markup_as_jinja_does_not_escape_it(code):
    entries = [entry for entry in read(FOLDER / f"{code}.po") if "templates/" in str(entry.locations)]
    assert len(entries) > 100
    assert [
        entry.id for entry in entries if re.search('["<&]', "".join(forms(entry.id) + forms(entry.string)))
    ] == []


def test_one_file_adds_a_language_with_its_plurals_numbers_lessons_and_samples(with_dutch, own_server):
    path = with_dutch / FOLDER.relative_to(ROOT) / "nl.po"
    catalogue = read(path)
    catalogue["%(count)s row"].string = ("%(count)s rij", "%(count)s rijen")
    catalogue["%(count)s leaf"].string = ("%(count)s blad", "%(count)s bladeren")
    catalogue.get("survived", "sample titanic, column survived").string = "overleefd"
    catalogue.get("Your first tree", "lesson first-tree").string = "Je eerste boom"
    with path.open("wb") as file:
        write_po(file, catalogue)
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path.insert(0, {str(with_dutch / 'server')!r}); {SERVE}",
    ]
    with own_server(command=command).client(
        follow_redirects=True, headers={"Accept-Language": "nl-BE"}
    ) as client:
        page = text_of(client.post("/samples", data={"sample": "titanic"}))
        assert [
            text for text in ("2.201 rijen", "1 blad", "0,437", "overleefd", "日本語") if text not in page
        ] == []
        assert "Je eerste boom" in client.get("/learn").text


@pytest.mark.parametrize("name", SAMPLES + LESSON_SAMPLES)
def test_a_samples_headings_are_all_japanese_and_name_real_columns_and_values(name):
    with speaking("ja"):
        table, text = read_sample(name), language().samples[name]
    names = {column.name for column in table.columns}
    assert {name for name in names if text.column(name).isascii()} <= {
        "x1",
        "x2",
        "a",
        "b",
        "od280/od315_of_diluted_wines",
    }
    assert set(text.columns) <= names | {"day"}
    assert all(
        set(labels) <= set(table.column(name).cells.categories) for name, labels in text.values.items()
    )


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("ja-JP,ja;q=0.9,en;q=0.8", "ja"),
        ("xx,en;q=0.8,ja;q=0.5", "en"),
        ("xx", "en"),
        ("", "en"),
        ("JA", "ja"),
    ],
)
def test_the_browsers_language_picks(header, code):
    assert preferred(header) == code
