"""Live updates. One task asks the database which watched things have moved, and wakes their listeners."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Collection

from sqlalchemy.exc import SQLAlchemyError
from starlette.concurrency import run_in_threadpool

GONE = "gone"
POLL_SECONDS = 0.2

logger = logging.getLogger("wakagi")


class Live:
    def __init__(self, pulses: Callable[[Collection[str]], dict[str, str]]) -> None:
        self._ask = pulses
        self._pulses: dict[str, str] = {}
        self.listeners: dict[str, set[asyncio.Event]] = {}
        self._closing = False

    async def listen(self, subject: str, pulse: str) -> AsyncGenerator[str, None]:
        """The subject's pulse now, then its latest whenever it moves. Ends when rights may have changed."""
        moved = asyncio.Event()
        epoch = pulse.partition(".")[0]
        self.listeners.setdefault(subject, set()).add(moved)
        # Makes the next poll wake every listener, in case this one read its pulse just too early.
        self._pulses.pop(subject, None)
        try:
            yield pulse
            while not self._closing and pulse.partition(".")[0] == epoch:
                await moved.wait()
                moved.clear()
                if (latest := self._pulses.get(subject, pulse)) != pulse:
                    yield (pulse := latest)
        finally:
            self.listeners[subject].discard(moved)
            if not self.listeners[subject]:
                del self.listeners[subject]
                self._pulses.pop(subject, None)

    async def run(self) -> None:
        failing = False
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if not (subjects := list(self.listeners)):
                continue
            try:
                pulses = await run_in_threadpool(self._ask, subjects)
            except SQLAlchemyError as error:
                if not failing:
                    logger.warning("Live updates are waiting for the database (%s).", type(error).__name__)
                failing = True
                continue
            failing = False
            for subject in subjects:
                pulse = pulses.get(subject, GONE)
                if subject in self.listeners and self._pulses.get(subject) != pulse:
                    self._pulses[subject] = pulse
                    for moved in self.listeners[subject]:
                        moved.set()

    def close(self) -> None:
        """Ends every stream, so that shutdown need not wait for them."""
        self._closing = True
        for listeners in self.listeners.values():
            for moved in listeners:
                moved.set()
