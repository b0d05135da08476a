"""What the exports of Google Forms, Microsoft Forms, SurveyMonkey and Qualtrics hold besides the answers."""

from collections.abc import Sequence

from wakagi.table.column import tidy_name
from wakagi.table.kinds.vocabulary import pattern
from wakagi.table.texts import Texts, pack

# SurveyMonkey puts these under a question that has a single column.
ANSWER_LABELS = frozenset(["Response", "Open-Ended Response"])

_SERVICES = ("google", "microsoft", "surveymonkey", "qualtrics")
# For each service: two headings that identify its export, and the headings that it adds.
_FIRST_SIGN, _SECOND_SIGN, _ADDED = (
    {service: pattern(f"{service}_{part}") for service in _SERVICES}
    for part in ("first_sign", "second_sign", "added")
)


def added_columns(headings: Sequence[str]) -> list[int]:
    """The positions of the columns that the service added: times, addresses, and each question's points."""
    keys = ["".join(heading.lower().replace("_", "").split()) for heading in headings]
    for service in _SERVICES:
        if any(map(_FIRST_SIGN[service].fullmatch, keys)) and any(map(_SECOND_SIGN[service].fullmatch, keys)):
            return [position for position, key in enumerate(keys) if _ADDED[service].fullmatch(key)]
    return []


def is_second_header(first: list[str], second: list[str]) -> bool:
    """Whether the second row qualifies the first, as in SurveyMonkey, where no data row lacks its id."""
    labels = sum(text in ANSWER_LABELS for text in second)
    if not first[0] or not ANSWER_LABELS.isdisjoint(first) or (second[0] and (all(second) or labels < 2)):
        return False
    unnamed = [lower for upper, lower in zip(first, second, strict=True) if not upper]
    return labels > 0 or (bool(added_columns(first)) and all(unnamed))


def ticked(heading: str, texts: Texts, no_and_yes: tuple[str, str]) -> Texts:
    """The column as yes and no if it is one tick box's, and so holds the box's label or nothing."""
    label = next(filter(None, texts), "")
    if not heading.endswith(f" {tidy_name(label)}") or set(texts) - {"", label}:
        return texts
    return Texts(pack([no_and_yes[bool(text)] for text in texts]))
