"""How wide a label will be, and how to fit it. The server has no font engine, so it estimates."""

import re
from functools import lru_cache

from wcwidth import iter_graphemes, wcswidth

# Inter's widths at weight 650, from the space to the tilde, in hundredths of an em.
_ASCII = (
    "25 33 54 65 66 101 67 34 38 38 55 68 33 47 33 39 67 43 63 65 68 62 65 58 65 65 33 34 68 68 68 56 "
    "101 74 67 74 73 61 59 75 75 28 59 72 57 93 77 77 65 78 66 66 67 74 74 103 73 73 66 38 39 38 49 48 "
    "36 58 63 59 63 60 40 63 62 27 27 58 27 91 62 62 63 63 41 56 36 62 60 85 58 60 57 47 37 47 68 "
)
_EMS = {chr(32 + index): int(width) / 100 for index, width in enumerate(_ASCII.split())}
_EMS |= {"·": 0.35, "≥": 0.75, "…": 1.0, "−": 0.7, "\u00a0": _EMS[" "]}
# Japanese does not start a line with these.
_CLINGING = set("、。，．・）］」』ーぁぃぅぇぉっゃゅょァィゥェォッャュョ？")
_WORDS = re.compile(r"[!-~\u00a0-\u04ff]+ ?|.", re.DOTALL)
_SPACES = re.compile(r"[\t\n\r ]+")
# No box holds more than this, so a longer text need not be measured.
_LONGEST = 400


def _ems(grapheme: str) -> float:
    if grapheme in _EMS:
        return _EMS[grapheme]
    if 0x1F000 <= ord(grapheme[0]) < 0x20000 or "\ufe0f" in grapheme:
        return 1.3
    return 1.0 if wcswidth(grapheme, ambiguous_width=2) != 1 else 0.75


@lru_cache(maxsize=8192)
def _measure(text: str) -> float:
    try:
        return sum(map(_EMS.__getitem__, text))
    except KeyError:
        return sum(map(_ems, iter_graphemes(text)))


def width(text: str, size: float) -> float:
    return _measure(text[:_LONGEST]) * size


def _head(text: str, room: float, size: float) -> str:
    """As much of the text as fits, and at least one character."""
    head = ""
    for grapheme in iter_graphemes(text):
        room -= _ems(grapheme) * size
        if room < 0 and head:
            break
        head += grapheme
    return head


def shorten(text: str, room: float, size: float) -> str:
    return text if width(text, size) <= room else _head(text, room - size, size).rstrip() + "…"


def wrap(text: str, room: float, size: float, most_lines: int) -> list[str]:
    """The text in lines, broken between words or Japanese characters; the last is shortened if need be."""
    text = _SPACES.sub(" ", text[:_LONGEST])
    if width(text, size) <= room:
        return [text]
    lines: list[str] = []
    while len(lines) < most_lines - 1 and width(text, size) > room:
        fitting = len(_head(text, room, size))
        breaks = [
            word.end()
            for word in _WORDS.finditer(text, 0, fitting + 2)
            if word.end() - word[0].endswith(" ") <= fitting
            and text[word.end() : word.end() + 1] not in _CLINGING
        ]
        end = breaks[-1] if breaks else fitting
        lines.append(text[:end].rstrip())
        text = text[end:]
    return [*lines, shorten(text, room, size)] if text or not lines else lines
