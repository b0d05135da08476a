"""The cards, laid out on sheets of A4."""

from dataclasses import dataclass
from typing import Any

from wakagi.charts import text
from wakagi.errors import TooLarge
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.web.components.rows import brief_texts, row_names
from wakagi.web.core.labels import Labels

# In millimetres, as cards.css has them.
_SHEET_WIDTH, _SHEET_HEIGHT, _PADDING, _GAP = 186, 256, 3, 2
_TEXT, _NAME, _ABOVE_LINE = 3.53, 4.94, 1.2
_LEADING = 1.25
_MOST_ACROSS, _MOST_DOWN = 3, 4
_MEASURED = 300  # characters at a time


@dataclass(frozen=True, slots=True)
class Card:
    number: int
    name: str
    groups: list[tuple[str, str]]  # headings and values
    variables: list[tuple[str, str]]
    answer: str
    label: int | None  # of its class


def cards_of(bench: Workbench, labels: Labels, rows: Ints) -> list[Card]:
    def lines(names: list[str]) -> list[list[tuple[str, str]]]:
        cells = {name: brief_texts(labels, bench.table.column(name), rows) for name in names}
        return [[(labels.column(name), cells[name][at]) for name in names] for at in range(len(rows))]

    data = bench.tree.data
    parts = zip(
        (rows + 1).tolist(),
        row_names(bench, labels, rows),
        lines([column.name for column in bench.table.columns if column.role == "group"]),
        lines(list(data.names)),
        brief_texts(labels, bench.target, rows),
        data.target[rows].tolist() if data.class_count else [None] * len(rows),
        strict=True,
    )
    return [Card(*part) for part in parts]


def _text_height(words: str, room: float, size: float) -> float:
    pieces = (words[at : at + _MEASURED] for at in range(0, len(words), _MEASURED))
    return sum(len(text.wrap(piece, room, size, _MEASURED)) for piece in pieces) * size * _LEADING


def _height(card: Card, target: str, room: float) -> float:
    """A value stands beside its heading if both fit, and otherwise below it."""
    height = 2 * _PADDING + _GAP + _text_height(f"{card.number}   {card.name}", room, _NAME)
    for heading, value in (*card.groups, *card.variables, (target, f"● {card.answer}")):
        if text.width(heading + value, _TEXT) + _GAP <= room:
            height += _ABOVE_LINE + _TEXT * _LEADING
        else:
            height += _ABOVE_LINE + _text_height(heading, room, _TEXT) + _text_height(value, room, _TEXT)
    return height


def _grid(cards: list[Card], target: str) -> tuple[int, int]:
    """The most cards across and down that leave room for every word. All have one size, to be shuffled."""
    grids = []
    for across in range(1, _MOST_ACROSS + 1):
        tallest = max(_height(card, target, _SHEET_WIDTH / across - 2 * _PADDING) for card in cards)
        grids.append((across, min(int(_SHEET_HEIGHT / tallest), _MOST_DOWN)))
    across, down = max(grids, key=lambda grid: grid[0] * grid[1])
    if not down:
        raise TooLarge(Message("One row has more text than fits on a page. Use fewer or shorter columns."))
    return across, down


def sheets(bench: Workbench, labels: Labels) -> dict[str, Any]:
    """Test cards start a sheet of their own, so that they can be kept back."""
    training, test = (cards_of(bench, labels, rows) for rows in (bench.tree.rows, bench.test_rows))
    across, down = _grid(training + test, labels.column(bench.target.name))
    size = across * down
    return {
        "across": across,
        "down": down,
        "sheets": [
            (deck is test, deck[first : first + size])
            for deck in (training, test)
            for first in range(0, len(deck), size)
        ],
    }
