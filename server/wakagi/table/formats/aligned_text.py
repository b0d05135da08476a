"""Reads Markdown tables and columns lined up with spaces, with or without a code fence around them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from wakagi.table.formats.delimited import Record, check_width, lines_of, unclosed_quote
from wakagi.table.kinds.numbers import parse_number
from wakagi.table.limits import Limits
from wakagi.table.options import Separator

_FENCE = re.compile(rb"(?<![^\r\n])(?:```|~~~)[\w+-]* *(?![^\r\n])")
_WORD = re.compile(r'"[^"]*"(?!\S)|\S+')
_PHRASE = re.compile(r'"[^"]*"(?!\S)|\S+(?: \S+)*')  # single spaces stay inside the cell
_RUN = re.compile(r"\S(?: {2,}|\u3000)\S")
_BAR = re.compile(r"(?<!\\)\|")


def without_fence(data: bytes) -> bytes:
    """The text with a code fence's lines emptied, so that line numbers still match."""
    return _FENCE.sub(b"", data, count=2) if b"```" in data[:4096] or b"~~~" in data[:4096] else data


def is_markdown(sample: str) -> bool:
    lines = _filled_lines(sample)
    barred = [line for line in lines if "|" in line]
    return 2 * len(barred) > len(lines) and any(_is_rule(line) for line in barred[:3])


def markdown_records(data: bytes, limits: Limits, progress: Callable[[float], None]) -> Iterator[Record]:
    for number, line in enumerate(lines_of(data, progress), 1):
        check_width(line.count("|"), limits)
        if not _is_rule(line):
            cells = _BAR.split(line.strip().removeprefix("|").removesuffix("|"))
            yield number, [cell.strip().replace("\\|", "|") for cell in cells]


def is_lined_up(sample: str, separator: Separator | None) -> bool:
    """Whether spaces clearly make the columns, where `separator` leaves only one or two."""
    lines = _filled_lines(sample)
    if len(lines) < 2 or " " not in sample.replace("\u3000", " "):
        return False
    pattern = _cell_pattern(lines)
    rows = [pattern.findall(line) for line in lines]
    width, agreeing = Counter(map(len, rows)).most_common(1)[0]
    body = [row for row in rows if len(row) == width]
    runs = has_runs(sample)
    if width < 2 or agreeing < (0.6 if runs else 0.8) * (len(rows) - 1):
        return False
    numeric = sum(parse_number(cell) is not None for cell in body[-1])
    if separator == "\t":
        tabbed = Counter(line.strip().count("\t") + 1 for line in lines).most_common(1)[0][0]
        if tabbed > 1:
            return tabbed == 2 and width > 2 and numeric >= 2 and len(rows[0]) != 2 and (runs or numeric > 2)
    elif separator:
        # A separator may be there only as a decimal comma or within quotes.
        bare = [cell for row in body[:20] for cell in row if separator in cell and not cell.startswith('"')]
        if any(cell.endswith(separator) or parse_number(cell) is None for cell in bare):
            return False
        if any(f'"{separator}' in line for line in lines):
            return False
    return runs or numeric >= 2 or (len(rows[0]) == width and (numeric > 0 or width > 2))


def may_be_lined_up(sample: str) -> bool:
    lines = _filled_lines(sample)
    return 2 * sum(len(line.split()) > 1 for line in lines) > len(lines)


def has_runs(sample: str) -> bool:
    lines = _filled_lines(sample)
    return 2 * sum(bool(_RUN.search(line)) for line in lines) > len(lines)


def spaced_records(
    data: bytes, sample: str, limits: Limits, progress: Callable[[float], None]
) -> Iterator[Record]:
    lines = _filled_lines(sample)
    pattern = _cell_pattern(lines)
    spans = _column_spans(lines, pattern)
    for number, line in enumerate(lines_of(data, progress), 1):
        if len(line) > 100_000:
            check_width(len(line.split(maxsplit=1_000_000)), limits)
        if _is_rule(line):
            continue
        cells = line.split() if '"' not in line and pattern is _WORD else pattern.findall(line)
        if line.startswith("#") and len(cells) != len(spans):
            # A comment, unless it is a header as numpy writes one.
            cells = cells[1:] if cells[0] == "#" and len(cells) == len(spans) + 1 else [line.strip()]
        elif 1 < len(cells) < len(spans):
            cells = _place_cells(list(pattern.finditer(line)), spans) or cells
        if '"' in line:
            if any(cell.startswith('"') and cell.count('"') == 1 for cell in cells):
                raise unclosed_quote(number)
            cells = [cell[1:-1] if cell[:1] == cell[-1:] == '"' else cell for cell in cells]
        yield number, cells


def _column_spans(lines: list[str], pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """Where on the line each column lies, judged from the lines that have the usual number of cells."""
    rows = [[match.span() for match in pattern.finditer(line)] for line in lines]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    return [(min(start for start, _ in column), max(end for _, end in column)) for column in columns]


def _place_cells(matches: list[re.Match[str]], spans: list[tuple[int, int]]) -> list[str] | None:
    """The cells of a line with blanks, each in the column that it stands in. None if that is unclear."""
    if any(left[1] >= right[0] for left, right in pairwise(spans)):
        return None
    cells = [""] * len(spans)
    starts, ends = zip(*spans, strict=True)
    for match in matches:
        under = range(bisect_right(ends, match.start()), bisect_left(starts, match.end()))
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = match[0]
    return cells


def _is_rule(line: str) -> bool:
    return ("--" in line or "==" in line or "─" in line or ":-" in line) and not line.strip("-=─|+: \t\r\n")


def _filled_lines(sample: str) -> list[str]:
    return [line for line in sample.split("\n") if line.strip() and not line.startswith("#")][:60]


def _cell_pattern(lines: list[str]) -> re.Pattern[str]:
    """The pattern of one cell: a word, or a phrase such as `New York` if the lines then agree better."""

    def agreement(pattern: re.Pattern[str]) -> int:
        widths = Counter(len(pattern.findall(line)) for line in lines)
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max(_WORD, _PHRASE, key=agreement)
