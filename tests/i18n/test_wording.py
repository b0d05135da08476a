"""Terms that were replaced by the textbook's, or by plainer words, stay out of the screens and the docs."""

import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from wakagi.i18n import FOLDER

ROOT = Path(__file__).parents[2]
RETIRED = {
    "hidden piles": "cross-validation",
    "cross-validated": "cross-validation",
    "shuffle number": "random seed",
    "draw other rows": "pick different test rows",
    "where does it predict what": "map of predictions",
    "that is wrong: it is": "Wrong. Actual:",
    "putting (it |each )?back": "bootstrap sample",
    "left-out rows": "out-of-bag rows",
    "typical miss": "typical error",
    "sealed (test )?(set|row)": "hidden test set",
    "leaf budget": "limit on leaves",
    "隠した組": "交差検証",
    "くじの番号|乱数の種": "乱数のシード",
    "封印": "非公開",
    "開封": "公開",
    "退出": "この端末の記録を消す",
    "個体": "データ or 行",
    "ジニ係数": "ジニ不純度",
    "ブラウザ(?!ー)": "ブラウザー",
}


@pytest.fixture(scope="module")
def texts():
    """Every sentence of the screens in both languages, and every doc, by where to find it."""
    with (FOLDER / "ja.po").open("rb") as file:
        sentences = {str(entry.id): f"{entry.id} {entry.string}" for entry in read_po(file) if entry.id}
    docs = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
    return sentences | {path.name: " ".join(path.read_text(encoding="utf-8").split()) for path in docs}


@pytest.mark.parametrize("term", RETIRED)
def test_a_retired_term_is_in_no_sentence_and_no_doc(texts, term):
    places = [place for place, text in texts.items() if re.search(term, text, re.IGNORECASE)]
    assert places == [], f"Write “{RETIRED[term]}” instead."
