"""What the application needs from whatever does its long work."""

from collections.abc import Callable
from typing import Protocol, TypeAlias, TypeVar

T = TypeVar("T")
# Takes the share of the work that is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]
# A picklable function that reports its progress as it goes.
Work: TypeAlias = Callable[[Progress], T]


class Runner(Protocol):
    async def run(self, work: Work[T], progress: Progress) -> T:
        """Returns the work's result, or raises its refusal. Cancelling the call stops the work.

        `progress` may be called from any thread.
        """

    def close(self) -> None:
        """Frees what the runner holds, when the application shuts down."""
