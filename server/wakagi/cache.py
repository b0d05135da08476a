"""A least-recently-used cache bounded in bytes, shared by the threads of one process."""

import gc
import threading
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

# The key, the entry and the cache's own bookkeeping.
_OVERHEAD = 600
_LARGE_BYTES = 10 << 20


class Cache:
    def __init__(self, megabytes: int) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(
            megabytes << 20, getsizeof=itemgetter(1)
        )
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None,))[0]

    def keep(self, key: Hashable, value: T, nbytes: int) -> T:
        with self._lock:
            # The largest table must still fit beside what is made from it, or each click would rebuild it.
            self._entries[key] = value, min(nbytes + _OVERHEAD, int(self._entries.maxsize) * 2 // 5)
        return value

    def get(self, key: Hashable, make: Callable[[], T], nbytes: Callable[[T], int]) -> T:
        found: T | None = self.find(key)
        if found is None:
            found = make()
            self.keep(key, found, nbytes(found))
        return found

    def lacks(self, nbytes: int) -> bool:
        return nbytes > self._entries.maxsize - self._entries.currsize

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


# Keyed by content, so an entry is never out of date and students with the same tree share it.
tables = Cache(160)
derived = Cache(192)
# Apart from the rest, so that a job's result is still there when its request tries again.
job_results = Cache(48)


def make_room(stored_bytes: int) -> None:
    """Empties the caches if a large table would not fit. Derived values keep tables alive, so both go."""
    if stored_bytes > _LARGE_BYTES and tables.lacks(3 * stored_bytes):
        tables.clear()
        derived.clear()
        # A refusal's traceback can hold a table in a cycle.
        gc.collect()
