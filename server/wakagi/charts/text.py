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
# Japanese may break between any two letters, but not after an opening bracket or within a word for a side.
_WORDS = re.compile(
    r"[「『（“]?(?:未満|以上|以下|以降|または|まで|から|[!-~\u00a0-\u04ff’”]+ ?|.)", re.DOTALL
)
# Where a Japanese phrase most likely ends: after its hiragana, or beside a bracket or a space.
_PHRASE_END = re.compile(r"(?<=[ぁ-ん])[^ぁ-ん]|(?<=[ 、」）]).|[「（]|または")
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


def _tail(text: str, room: float, size: float) -> str:
    tail = ""
    for grapheme in reversed(list(iter_graphemes(text[-_LONGEST:]))):
        room -= _ems(grapheme) * size
        if room < 0:
            break
        tail = grapheme + tail
    return tail


def shorten(text: str, room: float, size: float) -> str:
    """Leaves out the middle, as long names tend to differ at the end."""
    if width(text, size) <= room:
        return text
    head = _head(text, (room - size) / 2, size).rstrip()
    return f"{head}…{_tail(text, room - size - width(head, size), size).lstrip()}"


@lru_cache(maxsize=4096)
def _longest_word(text: str) -> float:
    return max((_measure(word.rstrip(" ")) for word in _WORDS.findall(text)), default=0)


def longest_word(text: str, size: float) -> float:
    return _longest_word(text[:_LONGEST]) * size


def wrap(text: str, room: float, size: float, most_lines: int) -> list[str]:
    """The text in lines, broken between words or Japanese characters; the last is shortened if need be."""
    kept = text if len(text) <= _LONGEST else text[: _LONGEST // 2] + "…" + text[1 - _LONGEST // 2 :]
    return list(_wrapped(kept, room, size, most_lines))


def wrap_evenly(text: str, room: float, size: float, most_lines: int) -> list[str]:
    """In as few lines, but without a short last one."""
    lines = wrap(text, room, size, most_lines)
    if not 1 < len(lines) < most_lines:
        return lines
    even = max(width(text, size) / len(lines) + size, longest_word(text, size) + 1)
    shorter = wrap(text, min(room, even), size, most_lines)
    return shorter if len(shorter) == len(lines) else lines


@lru_cache(maxsize=4096)
def _wrapped(text: str, room: float, size: float, most_lines: int) -> tuple[str, ...]:
    text = _SPACES.sub(" ", text)
    lines: list[str] = []
    while len(lines) < most_lines - 1 and width(text, size) > room:
        fitting = len(_head(text, room, size))
        breaks = [
            word.end()
            for word in _WORDS.finditer(text, 0, fitting + 2)
            if word.end() - word[0].endswith(" ") <= fitting
            and text[word.end() : word.end() + 1] not in _CLINGING
        ]
        phrases = [at for at in breaks if 2 * at >= fitting and _PHRASE_END.match(text, at)]
        end = (phrases or breaks or [fitting])[-1]
        lines.append(text[:end].rstrip())
        text = text[end:]
    return (*lines, shorten(text, room, size)) if text or not lines else tuple(lines)
