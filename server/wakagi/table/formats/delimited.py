"""Text to records of cells, at commas, semicolons or tabs."""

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
_SEPARATORS: dict[str, Separator] = {",": ",", ";": ";", "\t": "\t"}
_DECLARATION = re.compile(rb'"?sep=([,;\t])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SPACED_QUOTE = {mark: re.compile(f'(?m)(?:^|{mark}) +"') for mark in _SEPARATORS}
_LOOSE_CELL = {mark: re.compile(f' *"((?:[^"]|"")*+)" *(?={mark}|$)|[^{mark}]*') for mark in _SEPARATORS}
_SHEET_WIDTH = 16_384  # a spreadsheet may pad each line out to its last column


def sample_of(data: bytes) -> str:
    """The first whole lines."""
    text = data[: 4 * SAMPLE].decode(errors="ignore")
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\n")
    return text if len(text) <= SAMPLE else text[:SAMPLE].rsplit("\n", 1)[0]


def take_declaration(data: bytes) -> tuple[bytes, Separator | None]:
    """Excel's `sep=;` line. It is left as an empty line, so that line numbers still match the file."""
    match = _DECLARATION.match(data)
    return (data[match.end() :], _SEPARATORS[match[1].decode()]) if match else (data, None)


def lines_of(data: bytes, progress: Callable[[float], None] = lambda share: None) -> Iterator[str]:
    """With their line ends, whichever kind those are."""
    stream = io.BytesIO(data)
    with io.TextIOWrapper(stream, "utf-8", newline="") as text:
        while block := text.readlines(1 << 18):
            yield from block
            progress(stream.tell() / len(data))


def split_records(
    data: bytes, separator: str, limits: Limits, progress: Callable[[float], None] = lambda share: None
) -> Iterator[Record]:
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for last_line in lines_of(data, progress):
            if len(last_line) > _SHEET_WIDTH:
                check_width(last_line.count(separator), limits)
            yield last_line

    spaced_quotes = bool(_SPACED_QUOTE[separator].search(sample_of(data)))
    reader = csv.reader(lines(), delimiter=separator, strict=True, skipinitialspace=spaced_quotes)
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except csv.Error as error:
            if reader.line_num > line:
                raise unclosed_quote(line) from None
            if "field limit" in str(error):
                raise limits.long_cell(line) from None
            yield line, _loosely_quoted(last_line, separator, line)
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


def _loosely_quoted(text: str, separator: str, line: int) -> list[str]:
    """A line with a space after a closing quote, or with a cell that only begins with a quotation."""
    text, cells, position = text.rstrip("\r\n"), [], 0
    while position <= len(text):
        match = _LOOSE_CELL[separator].match(text, position)
        assert match
        if match[1] is None and match[0].lstrip().startswith('"') and match[0].count('"') % 2:
            raise unclosed_quote(line)
        cells.append(match[0] if match[1] is None else match[1].replace('""', '"'))
        position = match.end() + 1
    return cells
