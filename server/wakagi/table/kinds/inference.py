"""From columns of text to typed columns, with each column's decimal mark helped by the others."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from wakagi.table.column import Column
from wakagi.table.kinds.cells import Style
from wakagi.table.kinds.conversion import plainly_words, read_either
from wakagi.table.kinds.numbers import DecimalMark, Marks, survey_marks
from wakagi.table.options import Separator
from wakagi.table.texts import Texts


def infer_columns(
    names: Sequence[str],
    columns: Sequence[Texts],
    *,
    decimal: DecimalMark | None = None,
    separator: Separator | None = None,
    typed: Collection[int] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[list[Column], DecimalMark]:
    """The columns and the file's decimal mark. `typed` holds the positions of a workbook's own numbers."""
    surveys = [_survey(texts) for texts in columns]
    shown = Counter(marks.shown.most_common(1)[0][0] for marks in surveys if marks.shown)
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    commas_open = any("," in marks.open for marks in surveys)
    likely: DecimalMark = "," if separator == ";" and commas_open else "."
    usual = decimal or (shown.most_common(1)[0][0] if shown else likely)

    result = []
    for position, (name, texts, marks) in enumerate(zip(names, columns, surveys, strict=True)):
        if position in typed:
            mark, settled = ".", "," not in marks.open
        elif decimal:
            mark, settled = decimal, True
        elif marks.shown:
            mark, settled = marks.shown.most_common(1)[0][0], len(marks.shown) == 1
        else:
            point_in_csv = separator == "," and usual == "." and "." in marks.open
            mark, settled = usual, len(shown) == 1 or point_in_csv
        cells, mostly_numbers = read_either(texts, Style(decimal="," if mark == "," else "."))
        result.append(
            Column(name, cells, mostly_numbers=mostly_numbers, open_decimal=bool(marks.open) and not settled)
        )
        progress(len(result) / len(columns))
    return result, usual


def _survey(texts: Texts) -> Marks:
    marked = any(mark.encode() in texts.blob for mark in ".,．，")
    return survey_marks(texts if marked and not plainly_words(texts) else ())
