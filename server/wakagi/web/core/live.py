"""Live updates. One task polls the versions of watched sessions and boards, and wakes their listeners."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Collection

from sqlalchemy.exc import SQLAlchemyError
from starlette.concurrency import run_in_threadpool

GONE = "gone"
POLL_SECONDS = 0.2

logger = logging.getLogger("wakagi")


class Live:
    def __init__(self, versions: Callable[[Collection[str]], dict[str, str]]) -> None:
        self._ask = versions
        self._versions: dict[str, str] = {}
        self.listeners: dict[str, set[asyncio.Event]] = {}
        self._closing = False

    async def listen(self, subject: str, version: str) -> AsyncGenerator[str, None]:
        """Yields the current version, then each new one. Ends when access rights may have changed."""
        moved = asyncio.Event()
        access_revision = version.partition(".")[0]
        self.listeners.setdefault(subject, set()).add(moved)
        # Makes the next poll wake every listener, in case this one read its version just too early.
        self._versions.pop(subject, None)
        try:
            yield version
            while not self._closing and version.partition(".")[0] == access_revision:
                await moved.wait()
                moved.clear()
                if (latest := self._versions.get(subject, version)) != version:
                    yield (version := latest)
        finally:
            self.listeners[subject].discard(moved)
            if not self.listeners[subject]:
                del self.listeners[subject]
                self._versions.pop(subject, None)

    async def run(self) -> None:
        failing = False
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if not (subjects := list(self.listeners)):
                continue
            try:
                versions = await run_in_threadpool(self._ask, subjects)
            except SQLAlchemyError as error:
                if not failing:
                    logger.warning("Live updates are waiting for the database (%s).", type(error).__name__)
                failing = True
                continue
            failing = False
            for subject in subjects:
                version = versions.get(subject, GONE)
                if subject in self.listeners and self._versions.get(subject) != version:
                    self._versions[subject] = version
                    for moved in self.listeners[subject]:
                        moved.set()

    def close(self) -> None:
        """Ends every stream, so that shutdown need not wait for them."""
        self._closing = True
        for listeners in self.listeners.values():
            for moved in listeners:
                moved.set()
