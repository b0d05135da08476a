"""Splits text into records of cells at commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Callable, Iterator

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.limits import Limits
from wakagi.table.options import Separator

Record = tuple[int, list[str]]  # the line that it starts on, and its cells

SAMPLE = 16_384
_SEPARATORS: dict[str, Separator] = {",": ",", ";": ";", "\t": "\t", "|": "|"}
_DECLARATION = re.compile(rb'"?sep=([,;\t|])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)
_DIALECTS = [(mark, quote) for mark in _SEPARATORS for quote in "\"'"]
_SPACED_QUOTE = {(mark, q): re.compile(f"(?m)(?:^|[{mark}]) +{q}") for mark, q in _DIALECTS}
_LOOSE_CELL = {
    (mark, q): re.compile(f" *{q}((?>[^{q}]|{q}{q}|(?<=\\w)'(?=\\w))*+){q} *(?=[{mark}]|$)|[^{mark}]*")
    for mark, q in _DIALECTS
}
_OPENING_QUOTE = re.compile(r"""(?m)(?:^|[,;\t|]) ?(["'])""")
_SINGLY_QUOTED = re.compile(r"(?m)(?:^|[,;\t|]) ?'(?>[^'\n]|''|(?<=\w)'(?=\w))*+'(?= ?(?:[,;\t|]|$))")
_SHEET_WIDTH = 16_384  # a spreadsheet may pad each line out to its last column

# The reader's own limit would refuse a whole file for one long cell. `Limits` bounds the cells instead.
csv.field_size_limit(2**31 - 1)


def sample_of(data: bytes) -> str:
    """The first whole lines."""
    text = data[: 4 * SAMPLE].decode(errors="ignore")
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\n")
    return text if len(text) <= SAMPLE else text[:SAMPLE].rsplit("\n", 1)[0]


def quote_of(sample: str) -> str:
    """The quotation mark: single if no cell opens with a double one, and all that open with it close too."""
    opened = _OPENING_QUOTE.findall(sample)
    closed = len(_SINGLY_QUOTED.findall(sample))
    return "'" if '"' not in opened and len(opened) == closed > 1 else '"'


def take_declaration(data: bytes) -> tuple[bytes, Separator | None]:
    """The text without Excel's `sep=;`, and that separator. The line stays, so that line numbers match."""
    match = _DECLARATION.match(data)
    return (data[match.end() :], _SEPARATORS[match[1].decode()]) if match else (data, None)


def lines_of(data: bytes, progress: Callable[[float], None] = lambda share: None) -> Iterator[str]:
    """The text's lines, with their line ends of any kind."""
    stream = io.BytesIO(data)
    with io.TextIOWrapper(stream, "utf-8", newline="") as text:
        while block := text.readlines(1 << 18):
            yield from block
            progress(stream.tell() / len(data))


def split_records(
    data: bytes,
    separator: str,
    limits: Limits,
    progress: Callable[[float], None] = lambda share: None,
    quote: str = '"',
) -> Iterator[Record]:
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for last_line in lines_of(data, progress):
            if len(last_line) > _SHEET_WIDTH:
                check_width("".join(last_line.split(quote)[::2]).count(separator), limits)
            yield last_line

    spaced_quotes = bool(_SPACED_QUOTE[separator, quote].search(sample_of(data)))
    reader = csv.reader(
        lines(), delimiter=separator, quotechar=quote, strict=True, skipinitialspace=spaced_quotes
    )
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except csv.Error:
            if reader.line_num > line:
                raise unclosed_quote(line) from None
            yield line, _loosely_quoted(last_line, separator, quote, line)
            line += 1


def check_width(separators: int, limits: Limits) -> None:
    """Refuses an endless line before it is split into cells."""
    if separators > max(_SHEET_WIDTH, limits.cell_characters, limits.columns) * 8:
        limits.check_shape(0, separators)


def unclosed_quote(line: int) -> UserError:
    return UserError(
        Message(
            "A quotation mark on line %(line)s is not closed where its cell ends. Close it or remove it.",
            line=line,
        )
    )


def _loosely_quoted(text: str, separator: str, quote: str, line: int) -> list[str]:
    """The cells of a line that `csv` refuses, as with a space or more text after a closing quote."""
    text, cells, position = text.rstrip("\r\n"), [], 0
    while position <= len(text):
        match = _LOOSE_CELL[separator, quote].match(text, position)
        assert match
        if match[1] is None and match[0].lstrip().startswith(quote) and match[0].count(quote) % 2:
            raise unclosed_quote(line)
        cells.append(match[0] if match[1] is None else match[1].replace(2 * quote, quote))
        position = match.end() + 1
    return cells
