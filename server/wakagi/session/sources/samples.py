"""A sample, read once and ready to start from."""

from functools import cache

from wakagi.session.apply import Source
from wakagi.table.samples import SHORT_NAMES, read_sample


@cache
def sample_source(name: str) -> Source:
    name = SHORT_NAMES.get(name, name)
    return Source.of(read_sample(name), sample=name)
