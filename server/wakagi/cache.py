"""A least-recently-used cache bounded in bytes, shared by the threads of one process."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

# The key, the entry and the cache's own bookkeeping.
_OVERHEAD = 600
_LARGE_BYTES = 10 << 20


class Cache:
    """A key is hashed in Python, so each use hashes it as seldom as it can."""

    def __init__(self, megabytes: int) -> None:
        self._capacity = self._free = megabytes << 20
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> Any:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
        return entry[0]

    def keep(self, key: Hashable, value: T, nbytes: int) -> T:
        # The largest table must still fit beside what is made from it, or each click would rebuild it.
        entry = (value, min(nbytes + _OVERHEAD, self._capacity * 2 // 5))
        with self._lock:
            # Equal keys have equal values, so the first may stay.
            if self._entries.setdefault(key, entry) is entry:
                self._free -= entry[1]
            while self._free < 0:
                self._free += self._entries.popitem(last=False)[1][1]
        return value

    def get(self, key: Hashable, make: Callable[[], T], nbytes: Callable[[T], int]) -> T:
        found: T | None = self.find(key)
        if found is None:
            found = make()
            self.keep(key, found, nbytes(found))
        return found

    def get_reluctantly(self, key: Hashable, make: Callable[[], T], nbytes: Callable[[T], int]) -> T:
        """Keeps a value only when it is asked for again, where most are large and are wanted once."""
        seen = hash(key)
        if self.find(seen):
            return self.get(key, make, nbytes)
        self.keep(seen, True, 0)
        return make()

    def lacks(self, nbytes: int) -> bool:
        return nbytes > self._free

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._free = self._capacity


# Keyed by content, so an entry is never out of date and students with the same tree share it.
tables = Cache(160)
derived = Cache(192)


def make_room(stored_bytes: int) -> None:
    """Before a large table is built. What is derived from a table keeps its arrays alive, so both go."""
    if stored_bytes > _LARGE_BYTES and tables.lacks(3 * stored_bytes):
        tables.clear()
        derived.clear()
        # A refusal's traceback can hold a table in a cycle.
        gc.collect()
