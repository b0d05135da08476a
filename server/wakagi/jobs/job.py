"""A piece of long work, described so that it can run here or in another process."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wakagi.cache import derived

T = TypeVar("T")


def _size_of(result: Any) -> int:
    return int(result.nbytes)


@dataclass(frozen=True)
class Task(Generic[T]):
    """Work whose result is cached under `key`, and has an `nbytes`."""

    key: Hashable
    work: Callable[[Callable[[float], None]], T]
    quick: bool  # cheaper to do than to hand to another process

    def result(self) -> T:
        """From the cache, or else worked out in this process."""
        made: T = derived.get(self.key, lambda: self.work(lambda _: None), _size_of)
        return made

    def keep(self, result: T) -> None:
        derived.keep(self.key, result, _size_of(result))
