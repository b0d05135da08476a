"""Bedtimes, among which 0:30 comes after 23:00."""

from wakagi.table.kinds import vocabulary
from wakagi.table.kinds.dates import DAY, HOUR, MINUTE, format_time, read_times
from wakagi.table.texts import Texts, pack

_BEDTIME = vocabulary.pattern("bedtime")
_EVENING, _MORNING = 20 * HOUR, 6 * HOUR


def past_midnight(heading: str, texts: Texts) -> Texts | None:
    """The texts with 24:30 for 0:30, if they are bedtimes on both sides of midnight."""
    if not _BEDTIME.search(heading):
        return None
    seconds = read_times(texts)
    # With no time in the evening, they may be lengths of sleep.
    if not ((seconds >= _EVENING).any() and (seconds < _MORNING).any()):
        return None
    pairs = zip(texts, seconds.tolist(), strict=True)
    return Texts(pack([format_time(at + DAY, MINUTE) if at < _MORNING else text for text, at in pairs]))
