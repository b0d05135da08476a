"""Finds a text's separator, and gives notices where the table suggests that it was the wrong one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wakagi.messages import Message
from wakagi.table.formats.aligned_text import has_runs, may_be_lined_up
from wakagi.table.kinds.cells import shorten
from wakagi.table.notices import Action, Notice
from wakagi.table.options import ReadOptions, Separator
from wakagi.table.structure.layout import Layout

# The first wins a tie, such as `1,5;2,5`: cells hold commas more often than the other marks.
_OFFERED: tuple[Separator, ...] = ("\t", ";", "|", ",")
_ONE_COLUMN_OF_DECIMALS = re.compile(r"[^,\n]+(?:\n(?:-?\d+(?:,\d+)?)?)++")
_LINE_END = re.compile(r"\r\n?|\n")


def find_separator(sample: str, quote: str) -> Separator | None:
    """The separator under which the rows are most even, if any splits them."""
    fits = {mark: fit for mark in _OFFERED if (fit := _fit(sample, mark, quote))}
    return max(fits, key=fits.__getitem__, default=None)


def _fit(sample: str, separator: str, quote: str) -> float | None:
    """The share of rows with the usual width."""
    lines = [f"{line}\n" for line in sample.split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    try:
        rows = list(csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True))
    except csv.Error:
        return None
    split = [row for row in rows if len(row) > 1]
    if not split or (len(split) == 1 and len(rows) > 3):
        return None
    # A quotation mark left at the edge of a cell was opened or closed at some other separator.
    whole = [row for row in split if not any(cell.endswith(quote) and cell.count(quote) % 2 for cell in row)]
    even = max(Counter(map(len, whole)).values(), default=0)
    return even / len(rows)


def separator_notices(
    layout: Layout, sample: str, separator: Separator | None, *, chosen: bool
) -> Iterator[Notice]:
    if separator in _OFFERED:
        yield from _swallowed_rows(layout, separator)
    if chosen or separator is None:
        return
    if separator == "spaces":
        yield Notice(
            Message("The columns are lined up with spaces, so runs of spaces were used as the separator."),
            action=Action(Message("Do not split at spaces"), ReadOptions(separator="\t")),
        )
        return
    width = len(layout.columns)
    if width == 2 and _ONE_COLUMN_OF_DECIMALS.fullmatch(sample):
        yield Notice(
            Message("The header has no comma, so the commas under it may be decimal marks."),
            action=Action(Message("Read with a decimal comma"), ReadOptions(separator=";", decimal=",")),
        )
        return
    # Some other mark in every row, the header included, is probably the real separator.
    rows = [" ".join(cells) for cells in islice(zip(*layout.columns, strict=True), 20)]
    rows += [" ".join(layout.headings)] * any(layout.headings)
    for mark in (*_OFFERED, "，", "、"):
        if mark != separator and all(mark in row for row in rows) and (width == 1 or mark in ("\t", ";")):
            yield _unsplit(mark)
            return
    cells = "\n".join(rows)
    if (width == 1 and may_be_lined_up(sample)) or (width == 2 and has_runs(sample) and has_runs(cells)):
        yield Notice(
            Message("The columns may be lined up with spaces, but the text was not split there."),
            action=Action(Message("Split at spaces"), ReadOptions(separator="spaces")),
        )


def _unsplit(mark: str) -> Notice:
    for separator in _OFFERED:
        if separator == mark:
            return Notice(
                Message(
                    "Every line holds “%(mark)s”, which may be the separator.", mark=mark.replace("\t", "⇥")
                ),
                action=Action(Message("Split there"), ReadOptions(separator=separator)),
            )
    return Notice(
        Message(
            "Every line holds “%(mark)s”. If it separates the columns, replace it with commas.", mark=mark
        )
    )


def _swallowed_rows(layout: Layout, separator: str) -> Iterator[Notice]:
    """A notice if two stray quotation marks have made one cell of all the rows between them."""
    for texts in layout.columns if len(layout.columns) > 1 else ():
        if b"\n" in texts.blob or b"\r" in texts.blob:
            for text in texts:
                breaks = len(_LINE_END.findall(text))
                if breaks and text.count(separator) == breaks * (len(layout.columns) - 1):
                    yield Notice(
                        Message(
                            "A cell seems to hold whole rows: “%(text)s”. Look for a stray quotation mark.",
                            text=shorten(" ".join(text.split())),
                        )
                    )
                    return
