"""Tick-all answers: several options in one cell, as a form exports them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from wakagi.table.kinds.spellings import label
from wakagi.table.texts import Texts, pack

_MOST_OPTIONS = 40
_MOST_WRITTEN_IN = 3  # with more one-off options than this, they share a column
OTHERS = "…"
# A separator inside brackets is part of the option.
_SPLITTERS = {
    separator: re.compile(rf"(?:[(（][^()（）]{{0,80}}[)）]|[^{separator}])+") for separator in ";,、|\n"
}
_DECIMAL = re.compile(r"-?[\d.]{1,20}(?:,\d{1,20})?")

Answers = dict[str, list[str]]  # the options in each distinct cell


def split_ticks(texts: Texts, no_and_yes: tuple[str, str]) -> dict[str, Texts] | None:
    """A column of yes and no for each option, or None if these are not tick-all answers."""
    for separator in _SPLITTERS:
        if separator.encode() not in texts.blob:
            continue
        # The first rows are enough to rule out free text and decimal commas.
        first = {piece for text in islice(texts, 500) for piece in _pieces(text, separator)}
        if len(first) > 3 * _MOST_OPTIONS:
            continue
        cells = texts.strings()
        counts = Counter(cells)
        answers = {text: _pieces(text, separator) for text in counts if label(text)}
        # Microsoft Forms ends every option with a semicolon.
        terminated = separator == ";" and all(text.rstrip().endswith(";") for text in answers)
        if not terminated:
            answers = _rejoined(answers, separator)
        if (terminated or _combine_freely(answers)) and (options := _options(answers, counts)):
            return {
                name: _yes_or_no(cells, answers, members, no_and_yes) for name, members in options.items()
            }
    return None


def _pieces(text: str, separator: str) -> list[str]:
    return [piece for piece in map(label, _SPLITTERS[separator].findall(text)) if piece]


def _rejoined(answers: Answers, separator: str) -> Answers:
    """Pieces that never occur apart are one option with a comma in it."""
    if separator not in ",、":
        return answers
    alone = Counter(piece for pieces in answers.values() for piece in pieces)
    together = Counter(pair for pieces in answers.values() for pair in pairwise(pieces))
    glue = ", " if separator == "," else separator

    def rejoin(pieces: list[str]) -> list[str]:
        options = pieces[:1]
        for before, piece in pairwise(pieces):
            if together[before, piece] == alone[before] == alone[piece]:
                options[-1] += glue + piece
            else:
                options.append(piece)
        return options

    return {text: rejoin(pieces) for text, pieces in answers.items()}


def _combine_freely(answers: Answers) -> bool:
    """Whether the pieces are options, rather than the halves of "Osaka, Japan", "Yes, often" or "2,5"."""
    lists = [pieces for pieces in answers.values() if pieces]
    several = [pieces for pieces in lists if len(pieces) > 1]
    if any(len(set(pieces)) < len(pieces) for pieces in several):
        return False
    if 2 * sum(bool(_DECIMAL.fullmatch(text.strip())) for text in answers) > len(answers):
        alone = {pieces[0] for pieces in lists if len(pieces) == 1}
        rising = all(a.isdigit() and (len(a), a) < (len(b), b) for p in several for a, b in pairwise(p))
        if not rising or len({pieces[-1] for pieces in several}) < 2:
            return False
        if max(map(len, several)) == 2 and not (len(several) > 2 and all(map(alone.issuperset, several))):
            return False
    # An option can both begin and end an answer. Half of a phrase keeps to its side.
    free = {p for pieces in lists for p in pieces[:-1] or pieces} & {
        p for pieces in lists for p in pieces[1:] or pieces
    }
    joined = sum(bool(free.intersection(pieces)) for pieces in several)
    return any(len(free.intersection(pieces)) > 1 for pieces in several) and 2 * joined > len(several)


def _options(answers: Answers, counts: Counter[str]) -> dict[str, set[str]]:
    """The name of each new column, and the options that it stands for. Empty if few options repeat."""
    ticks: Counter[str] = Counter()
    for text, pieces in answers.items():
        ticks.update(dict.fromkeys(pieces, counts[text]))
    once = {option for option, count in ticks.items() if count == 1}
    shared = once if len(once) > _MOST_WRITTEN_IN else set()
    names = sorted(ticks.keys() - shared, key=lambda name: (len(name) if name.isdigit() else 0, name))
    if not 2 <= len(names) <= _MOST_OPTIONS or 3 * len(shared) > ticks.total():
        return {}
    return {name: {name} for name in names} | ({OTHERS: shared} if shared else {})


def _yes_or_no(
    cells: Sequence[str], answers: Answers, options: set[str], no_and_yes: tuple[str, str]
) -> Texts:
    said = {text: no_and_yes[not options.isdisjoint(pieces)] for text, pieces in answers.items()}
    return Texts(pack([said.get(text, "") for text in cells]))
