"""Long lists in a program's text."""

from collections.abc import Iterable

_WIDTH = 96


def wrapped(literals: Iterable[str], indent: int) -> str:
    """Joined by commas, on indented lines of ordinary length if one short line will not do."""
    lines: list[list[str]] = [[]]
    room = _WIDTH - indent
    for literal in literals:
        if lines[-1] and len(literal) > room:
            lines.append([])
            room = _WIDTH - indent
        lines[-1].append(literal)
        room -= len(literal) + 2
    if len(lines) == 1:
        return ", ".join(lines[0])
    return "\n" + ",\n".join(" " * indent + ", ".join(line) for line in lines)
