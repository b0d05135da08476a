"""A sample, read once and ready to start from."""

from dataclasses import replace
from functools import cache

from wakagi.session.apply import Source, start
from wakagi.table.limits import Limits
from wakagi.table.samples import SHORT_NAMES, read_sample

_FOR_BEGINNERS = ("animals",)


@cache
def sample_source(name: str) -> Source:
    name = SHORT_NAMES.get(name, name)
    source = Source.of(read_sample(name), sample=name)
    if name in _FOR_BEGINNERS:
        return replace(source, saved=start(source, Limits()).bench.state.but(detail="beginner"))
    return source
